"""What the model really receives from Codex, Gemini CLI and OpenCode.

Starting a host costs seconds, so each plays one session, which is checked turn by turn.
"""

import re
import time

import pytest

from holdover import Holdover
from holdover.handoffs.checkout import is_running
from holdover.journal.threads import recent_sessions
from holdover.store.workspace import Workspace
from tests.hosts.checks import doctor_would_notice_if_no_hook_had_run
from tests.known_failure import CURE, WRONG, learn_a_cure
from tests.rig import claude_code, codex, gemini, opencode
from tests.rig.model import Call, Say

pytestmark = pytest.mark.host

RIGS = {"codex": codex, "gemini": gemini, "opencode": opencode}

RESTORED = "Restored by Holdover"
RULE = "Never push without showing me the diff first."
QUESTION = "Why does the invoice exporter retry the ledger service seven times?"
FACT = "The invoice exporter retries seven times because the ledger service drops connections."
NOTE = "Baskets are kept in Redis for a fortnight."
CHILD_TASK = "Count the hens"
COMMIT = "git commit --allow-empty -m 'Add the basket'"
LAW = """\
laws:
  - id: keep-the-ledger
    rule: Leave the ledger alone.
    strength: hard
    rationale: The auditors read it.
    check:
      forbid_command: rm ledger.txt
      forbid_paths: ledger.txt
"""
SKILL = """\
---
name: exporter
description: Debug retries of the invoice exporter against the ledger service.
---
Read the export log first.
"""
WRITES = {
    "codex": lambda path: Call(
        "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch"
    ),
    "gemini": lambda path: Call("write_file", {"file_path": path, "content": "new"}),
    "opencode": lambda path: Call("write", {"filePath": path, "content": "new"}),
}
REMEMBER = {
    "codex": "mcp__holdover.remember",
    "gemini": "mcp_holdover_remember",
    "opencode": "holdover_remember",
}
# A call that starts a subagent, and the steps that it plays. Codex's run in parallel: see below.
DELEGATIONS = {
    "codex": [codex.shell("true")],
    "gemini": [
        Call("invoke_agent", {"agent_name": "generalist", "prompt": CHILD_TASK}),
        gemini.shell("ls"),
        Call("complete_task", {"result": {"response": "Nine."}}),
    ],
    "opencode": [
        Call("task", {"description": "Hens", "prompt": CHILD_TASK, "subagent_type": "general"}),
        *opencode.overflow(),
        Say("Nine."),
    ],
}


@pytest.mark.parametrize("name", RIGS)
def test_a_session_obeys_laws_survives_compaction_and_can_be_taken_up(name, launch, sandbox, said):
    sandbox.write(".holdover/constitution.yaml", LAW)
    sandbox.write(".holdover/skills/exporter/SKILL.md", SKILL)
    sandbox.configure("inject.recollections = true")  # the memory is for a later prompt
    host = launch(name)

    a_hard_law_stops_a_command_and_an_edit_while_other_work_goes_on(name, host, sandbox, said)
    learn_a_cure(sandbox)
    requests = a_prompt_gets_a_memory_and_a_skill(name, host)
    assert [request.text.count(CURE) for request in requests[-2:]] == [0, 1]
    the_state_is_in_each_request_after_a_compaction_once(name, host, sandbox, requests)
    the_state_lasts_into_the_next_turn(name, host)

    assert said("prompt") == [RULE, QUESTION, "Thanks"]
    assert len(said("compaction")) == (2 if name == "opencode" else 1)  # its subagent's too
    assert not any(RESTORED in output for output in said("call", "output"))
    another_agent_can_take_the_work_up(name, host, sandbox)
    index_reads_the_session_without_any_hook(sandbox)
    doctor_would_notice_if_no_hook_had_run(sandbox, name)


def a_hard_law_stops_a_command_and_an_edit_while_other_work_goes_on(name, host, sandbox, said):
    ledger, rig, write = sandbox.write("ledger.txt", "old"), RIGS[name], WRITES[name]
    work = [rig.shell(COMMIT), write("basket.py"), Call(REMEMBER[name], {"content": NOTE})]
    work += gemini.long_work() if name == "gemini" else []

    requests = host.prompt(RULE, rig.shell("rm ledger.txt"), write("ledger.txt"), *work, Say("Ok."))

    assert ledger.read_text(encoding="utf-8") == "old"
    assert "Leave the ledger alone." in requests[0].text
    assert said("call", "status") == ["refused", "refused"] + ["ok"] * len(work)
    reasons = [request.text.count("The auditors read it.") for request in requests]
    assert reasons[0] < reasons[1] < reasons[2] == reasons[3]
    assert not any(RESTORED in request.text for request in requests)
    with Holdover() as memory:
        assert NOTE in [hit.text for hit in memory.recall(NOTE) if hit.kind == "memory"]


def a_prompt_gets_a_memory_and_a_skill(name, host):
    """Returns the requests that follow a compaction later in the same turn."""
    with Holdover() as memory:
        memory.remember(FACT)
    rig, earlier = RIGS[name], host.model.steps[-1]

    steps = [*rig.overflow(), *DELEGATIONS[name], rig.shell(WRONG), Say("It is flaky.")]
    requests = host.prompt(QUESTION, *steps)

    for text in (FACT, "Read the export log first."):
        assert requests[0].text.count(text) == earlier.text.count(text) + 1
    return requests[len(rig.overflow()) :]


def the_state_is_in_each_request_after_a_compaction_once(name, host, sandbox, requests):
    first, *of_subagent = requests[: len(DELEGATIONS[name])]
    own = [first, *requests[len(DELEGATIONS[name]) :]]

    assert first is host.model.after_compactions[0]
    restored = first.text.partition(RESTORED)[2]
    assert sandbox.git("rev-parse", "--short", "HEAD").strip() in restored
    assert "basket.py" in restored
    assert [(r.text.count(RESTORED), RULE in r.text) for r in own] == [(1, True)] * 3
    assert not any(RULE in request.text for request in of_subagent)
    if name == "opencode":
        assert CHILD_TASK in of_subagent[-1].text.partition(RESTORED)[2]


def the_state_lasts_into_the_next_turn(name, host):
    def answer(request):
        running.append(is_open())
        return Say("Expiry is still to do.")

    running = []
    if name == "gemini":
        host.approval = "default"

    [request] = host.prompt("Thanks", answer)

    assert request.text.count(RESTORED) == 1
    assert running == [True]
    if name == "gemini":  # with nobody to ask, it leaves out every tool that would need asking
        offered = {tool["name"] for tool in request.body["tools"][0]["functionDeclarations"]}
        assert "mcp_holdover_recall" in offered
        assert "mcp_holdover_forget" not in offered


def another_agent_can_take_the_work_up(name, host, sandbox):
    if name != "gemini":  # which has quit by itself
        host.kill()
    for _ in range(300):  # the launcher is reaped at once, and the program that it ran a bit later
        if is_open():
            time.sleep(0.1)
    assert is_open() is False
    successor = sandbox.session()
    successor.start()

    handed_over = successor.prompt("Continue where we left off").context

    assert RULE in handed_over
    assert "Expiry is still to do." in handed_over
    successor.transcript.unlink()


def index_reads_the_session_without_any_hook(sandbox):
    with Holdover(home=sandbox.home / "another store") as memory:
        assert memory.index()["transcripts"] >= 1
        assert memory.index()["transcripts"] == 0
        assert "It is flaky." in [hit.text for hit in memory.recall("flaky")]
    restored = sandbox.run("restore", env={"HOLDOVER_HOME": str(sandbox.home / "another store")})
    assert f"`{WRONG}` failed" in restored.stdout
    assert restored.stdout.count(RESTORED) == 1


def is_open():
    with Workspace() as workspace:
        return is_running(*recent_sessions(workspace.db, 9))


def test_a_task_begun_in_claude_code_is_resumed_in_codex(launch, sandbox):
    claude = launch("claude-code", tools=False)
    write = Call("Write", {"file_path": str(sandbox.project / "basket.py"), "content": "pass"})
    task = "Move the basket to Redis, and keep the old cookie format readable."
    claude.prompt(task, write, claude_code.shell(COMMIT), Say("Half done: expiry is still to do."))
    claude.quit()

    [request] = launch("codex", tools=False).prompt("Continue where we left off")

    assert task in request.text
    assert "basket.py" in request.text
    assert "expiry is still to do" in request.text


def test_codex_restores_without_what_was_rewound_and_a_fork_with_its_parents_work(launch, said):
    host = launch("codex", tools=False)
    host.prompt("Add a basket", WRITES["codex"]("basket.py"), Say("Added."))
    host.prompt("Drop the orders", WRITES["codex"]("drop.sql"), Say("Dropped."))
    host.rewind()
    host.prompt("Index the orders")
    host.compact()

    [request] = host.prompt("Go on")

    assert "basket.py" in request.text.partition(RESTORED)[2]
    assert "drop.sql" not in request.text
    assert said("prompt") == ["Add a basket", "Index the orders", "Go on"]

    host.fork()
    host.prompt("Try a grid", *codex.overflow(), Say("Tried."))

    assert "basket.py" in host.model.after_compactions[1].text.partition(RESTORED)[2]


def test_doctor_agrees_with_codex_on_whether_the_hooks_are_trusted(launch, sandbox):
    def agreed_trust():
        [status] = {hook["trustStatus"] for hook in host.hooks()}
        host.quit()
        report = sandbox.run("doctor", check=False)
        assert (report.returncode == 0) == ("/hooks" not in report.stdout) == (status == "trusted")
        return status

    host = launch("codex", install=False)
    assert "/hooks" in sandbox.run("install", "--host", "codex").stdout
    assert agreed_trust() == "untrusted"
    host.trust_hooks()
    sandbox.run("install", "--host", "codex")
    assert agreed_trust() == "trusted"
    sandbox.env["HOLDOVER_HOME"] = str(sandbox.home / "an élan")
    sandbox.run("install", "--host", "codex")
    assert agreed_trust() == "modified"
    host.trust_hooks()  # the hash must agree for a path that is not ASCII too
    assert agreed_trust() == "trusted"


def test_a_codex_subagent_gets_the_laws_and_then_its_own_task_back(launch, sandbox, said):
    def wait(request):
        child = re.search(r'"agent_id":"([^"]+)"', request.text)[1]
        return Call("multi_agent_v1.wait_agent", {"targets": [child]})

    def play(request):
        # The two run at once, so each has a script of its own.
        step = (parent if "Survey the farm" in request.text else child).pop(0)
        return step(request) if callable(step) else step

    sandbox.write(".holdover/constitution.yaml", LAW)
    host = launch("codex", tools=False)
    parent = [Call("multi_agent_v1.spawn_agent", {"message": "Count the hens"}), wait, Say("Done.")]
    child = [*codex.overflow(), codex.shell("ls"), Say("Nine.")]

    requests = host.prompt("Survey the farm", *[play] * 7)

    first, *_, last = (
        request.text for request in requests if "Survey the farm" not in request.text
    )
    assert "Leave the ledger alone." in first
    assert "Count the hens" in last.partition(RESTORED)[2]
    assert "Leave the ledger alone." in last
    assert (said("prompt"), said("task")) == (["Survey the farm"], ["Count the hens"])
