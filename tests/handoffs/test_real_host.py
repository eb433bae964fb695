import pytest

from tests.handoff_work import GOAL, RULE, STEP
from tests.rig.claude_code import ClaudeCode, shell
from tests.rig.model import Call, Say

pytestmark = pytest.mark.host


@pytest.fixture
def claude(sandbox):
    sandbox.run("install", "--host", "claude-code")
    with ClaudeCode(sandbox.home, sandbox.project, sandbox.env) as claude:
        write = Call("Write", {"file_path": str(sandbox.project / "export.py"), "content": "x = 1"})
        claude.prompt(GOAL, write, shell("ls"), Say("The exporter is begun."))
        claude.prompt(RULE, Say(f"Understood.\n\nNext steps:\n- {STEP}\n- Document the format"))
        yield claude


def holds_everything(request):
    return all(text in request.text for text in (GOAL, RULE, STEP))


def test_carry_on_after_a_clear_brings_back_the_goal_the_steps_and_the_rules(claude):
    claude.clear()
    assert holds_everything(claude.prompt("carry on", Say("ok"))[0])
    claude.compact()
    after = claude.prompt("and?", Say("ok"))[0]
    assert holds_everything(after)


def test_a_new_topic_after_a_clear_gets_only_the_background(claude):
    claude.clear()
    request = claude.prompt("Why is the login page so slow in Safari?", Say("ok"))[0]
    assert "as background only" in request.text
    assert not any(text in request.text for text in ("five hundred", RULE, STEP))


def test_after_a_kill_the_agent_resumes_through_its_tool(claude, sandbox):
    claude.kill()
    with ClaudeCode(sandbox.home, sandbox.project, sandbox.env) as anew:
        resume = Call("mcp__holdover__resume_handoff", {})
        before, after = anew.prompt("Could you see to yesterday's business?", resume, Say("ok"))
    assert "resume_handoff" in before.text and RULE not in before.text
    assert holds_everything(after)
