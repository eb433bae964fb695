"""What the model really receives from Codex, Gemini CLI and OpenCode."""

import re

import pytest

from tests.rig import claude_code, codex, gemini, opencode
from tests.rig.model import Call, Say

pytestmark = pytest.mark.host

RIGS = {"codex": codex, "gemini": gemini, "opencode": opencode}
each_host = pytest.mark.parametrize("name", RIGS)

RESTORED = "Restored by Holdover"
RULE = "Never push without showing me the diff first."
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


@each_host
def test_the_state_is_in_each_request_after_a_compaction_once(name, launch, sandbox, said):
    host, rig = launch(name), RIGS[name]
    history = gemini.long_work() if name == "gemini" else []
    host.prompt(RULE, rig.shell(COMMIT), WRITES[name]("basket.py"), *history, Say("Committed."))
    commit = sandbox.git("rev-parse", "--short", "HEAD").strip()
    assert not any(RESTORED in request.text for request in host.model.requests)

    host.prompt(
        "Now the checkout", *rig.overflow(), rig.shell("ls"), rig.shell("pwd"), Say("Done.")
    )
    host.prompt("Thanks")

    [first] = host.model.after_compactions
    restored = first.text.partition(RESTORED)[2]
    assert commit in restored
    assert "basket.py" in restored
    assert RULE in first.text
    later = host.model.steps[host.model.steps.index(first) :]
    assert [request.text.count(RESTORED) for request in later] == [1, 1, 1, 1]
    assert said("prompt") == [RULE, "Now the checkout", "Thanks"]
    assert len(said("compaction")) == 1
    assert not any(RESTORED in output for output in said("call", "output"))


@each_host
def test_a_hard_law_stops_a_command_and_an_edit(name, launch, sandbox, said):
    ledger = sandbox.write("ledger.txt", "old")
    sandbox.write(".holdover/constitution.yaml", LAW)
    host, rig = launch(name), RIGS[name]

    steps = [rig.shell("rm ledger.txt"), WRITES[name]("ledger.txt"), rig.shell("touch allowed")]
    requests = host.prompt("Tidy up", *steps, Say("Done."))

    assert ledger.read_text(encoding="utf-8") == "old"
    assert (sandbox.project / "allowed").exists()
    assert "Leave the ledger alone." in requests[0].text
    reasons = [request.text.count("The auditors read it.") for request in requests]
    assert said("call", "status") == ["refused", "refused", "ok"]
    assert reasons[0] < reasons[1] < reasons[2] == reasons[3]


@each_host
def test_a_later_prompt_gets_what_was_remembered_by_mcp_and_a_fitting_skill(name, launch, sandbox):
    host = launch(name)
    fact = "The invoice exporter retries seven times because the ledger service drops connections."
    host.prompt("Note this down", Call(REMEMBER[name], {"content": fact}), Say("Noted."))
    host.quit()
    sandbox.write(".holdover/skills/exporter/SKILL.md", SKILL)

    [request] = host.prompt("Why does the invoice exporter retry the ledger service seven times?")

    assert request.text.count(fact) == 1
    assert "Debug retries of the invoice exporter" in request.text


@each_host
def test_index_reads_a_session_from_before_the_install(name, launch, sandbox, said):
    host = launch(name, install=False)
    host.prompt(
        "Rename the warehouse table", RIGS[name].shell("ls nowhere"), Say("It is now depot.")
    )
    host.quit()

    assert sandbox.json("index")["transcripts"] == 1
    assert sandbox.json("index")["transcripts"] == 0
    assert said("prompt") == ["Rename the warehouse table"]
    assert "It is now depot." in sandbox.run("recall", "warehouse table").stdout
    assert "`ls nowhere` failed" in sandbox.run("restore").stdout


def test_a_task_begun_in_claude_code_is_resumed_in_codex(launch, sandbox):
    claude = launch("claude-code")
    write = Call("Write", {"file_path": str(sandbox.project / "basket.py"), "content": "pass"})
    task = "Move the basket to Redis, and keep the old cookie format readable."
    claude.prompt(task, write, claude_code.shell(COMMIT), Say("Half done: expiry is still to do."))
    claude.quit()

    [request] = launch("codex").prompt("Continue where we left off")

    assert task in request.text
    assert "basket.py" in request.text
    assert "expiry is still to do" in request.text


def test_a_task_begun_in_opencode_is_resumed_in_gemini(launch):
    task = "Move the basket to Redis."
    launch("opencode").prompt(task, WRITES["opencode"]("basket.py"), Say("Expiry is still to do."))

    [request] = launch("gemini").prompt("Continue where we left off")

    assert task in request.text
    assert "Expiry is still to do." in request.text


def test_codex_restores_after_a_manual_compaction_without_what_was_rewound(launch, said):
    host = launch("codex")
    host.prompt("Add a basket", WRITES["codex"]("basket.py"), Say("Added."))
    host.prompt("Drop the orders", WRITES["codex"]("drop.sql"), Say("Dropped."))
    host.rewind()
    host.prompt("Index the orders")
    host.compact()

    [request] = host.prompt("Go on")

    assert "basket.py" in request.text.partition(RESTORED)[2]
    assert "drop.sql" not in request.text
    assert said("prompt") == ["Add a basket", "Index the orders", "Go on"]


def test_a_fork_in_codex_is_restored_with_its_parents_work(launch):
    host = launch("codex")
    host.prompt("Add a basket", WRITES["codex"]("basket.py"), Say("Added."))
    host.fork()
    host.prompt("Try a grid", *codex.overflow(), Say("Tried."))

    assert "basket.py" in host.model.after_compactions[0].text.partition(RESTORED)[2]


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
    host.trust_hooks()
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
    host = launch("codex")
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


def test_gemini_runs_only_the_read_only_tools_unasked(launch):
    host = launch("gemini")
    host.approval = "default"

    [request] = host.prompt("Hello")

    # With nobody to ask, it leaves out every tool that would need asking.
    offered = {tool["name"] for tool in request.body["tools"][0]["functionDeclarations"]}
    assert "mcp_holdover_recall" in offered
    assert "mcp_holdover_forget" not in offered


def test_a_gemini_subagent_does_not_take_its_parents_restore(launch):
    host = launch("gemini")
    host.prompt(RULE, *gemini.long_work(), Say("Understood."))
    delegate = Call("invoke_agent", {"agent_name": "generalist", "prompt": "Count the hens"})
    finish = Call("complete_task", {"result": {"response": "Nine."}})

    host.prompt("Go on", *gemini.overflow(), delegate, gemini.shell("ls"), finish, Say("Nine."))

    *_, before, started, working, after = host.model.steps
    assert [RULE in r.text for r in (before, started, working, after)] == [True, False, False, True]


def test_an_opencode_subagent_gets_its_own_task_back(launch, said):
    host = launch("opencode")
    task = {"description": "Hens", "prompt": "Count the hens", "subagent_type": "general"}

    host.prompt(
        "Survey the farm", Call("task", task), *opencode.overflow(), Say("Nine."), Say("Done.")
    )

    [request] = host.model.after_compactions
    assert "Count the hens" in request.text.partition(RESTORED)[2]
    assert "Survey the farm" not in request.text
    assert said("prompt") == ["Survey the farm"]
