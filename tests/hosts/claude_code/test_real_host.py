import re

import pytest

from tests.known_failure import CURE, WRONG, learn_a_cure
from tests.rig.claude_code import ClaudeCode, overflow, shell, subagent
from tests.rig.model import Say

pytestmark = pytest.mark.host


@pytest.fixture
def claude(sandbox):
    sandbox.run("install", "--host", "claude-code")
    with ClaudeCode(sandbox.home, sandbox.project, sandbox.env) as claude:
        yield claude
    assert "\terror\t" not in sandbox.log()


def test_the_state_is_back_after_every_kind_of_compaction(sandbox, claude):
    rule = "Show me the change before any push."
    claude.prompt(f"Paint the shed. {rule}", shell("git commit --allow-empty -m Paint"), Say("Ok."))
    commit = sandbox.git("rev-parse", "--short", "HEAD").strip()
    claude.compact()
    claude.prompt("Mend the gate", *overflow(), Say("Mended."))
    claude.prompt("Sweep the yard", *overflow(), Say("Swept."))
    claude.prompt("Delegate", subagent("Count the hens"), *overflow(), Say("Nine."), Say("Nine."))

    manual, mid_turn, third, in_subagent = (r.text for r in claude.model.after_compactions)
    for text in (manual, mid_turn, third):
        assert text.count("Restored by Holdover") == 1
        assert f"- {rule}" in text
        assert "Paint the shed" in text
        assert f"git commit: {commit}" in text
    assert re.search(r"current request.{1,60}Mend the gate", mid_turn, re.DOTALL)
    assert re.search(r"current request.{1,60}Sweep the yard", third, re.DOTALL)
    assert "Mend the gate" in third
    assert re.search(r"Your task.{1,90}Count the hens", in_subagent, re.DOTALL)
    assert "Paint the shed" not in in_subagent
    assert sandbox.git("status", "--porcelain", "--ignored") == ""


def test_the_agent_gets_a_cure_with_a_failure_and_can_run_the_show_command(sandbox, claude):
    learn_a_cure(sandbox)
    claude.prompt("Read this log: " + "noise " * 900 + "the-needle " + "noise " * 900)
    claude.prompt("Go on with it", *overflow(), Say("Ok."))
    text = claude.model.after_compactions[0].text
    assert "the-needle" not in text
    command = re.search(r"`(\S+ show) ID`", text)[1]
    message = re.search(r"session began.{1,60}?\[(\w{7})\]", text, re.DOTALL)[1]
    requests = claude.prompt("Look", shell(f"{command} {message}"), shell(WRONG), Say("Ok."))
    assert "the-needle" in requests[1].text
    assert [request.text.count(CURE) for request in requests] == [0, 0, 1]


def test_compaction_goes_ahead_when_the_interpreter_is_gone(sandbox, claude):
    claude.prompt("Paint the shed")
    script = sandbox.data / "bin" / "holdover"
    script.write_text(re.sub(r"python=.*", "python=/gone", script.read_text("utf-8")), "utf-8")
    claude.compact()
    claude.prompt("Go on")
    assert "Paint the shed" not in claude.model.after_compactions[0].text
