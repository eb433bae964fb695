"""What the model really receives from OpenClaw and OpenCode 2.

OpenClaw takes long to start, so the first turn holds all that can be checked in one.
"""

import json
import shlex
import time

import pytest

from holdover import Holdover
from tests.helper import processes_of, wait_for
from tests.hosts.checks import doctor_would_notice_if_no_hook_had_run
from tests.known_failure import CURE, WRONG, learn_a_cure
from tests.rig import openclaw, opencode2
from tests.rig.model import Call, Say

pytestmark = pytest.mark.host

RESTORED = "Restored by Holdover"
REQUEST = "Add the basket. Never push without showing me the diff first."
LESSON = "Docker is not available."
NOTE = "Baskets are kept in Redis for a fortnight."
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


@pytest.fixture
def ledger(sandbox):
    """A file that a hard law guards, in a project with a lesson from Claude Code and a cure."""
    sandbox.write(".holdover/constitution.yaml", LAW)
    session = sandbox.session()
    session.user("There is no Docker in here, run it directly")
    answer = {"lessons": [{"statement": LESSON, "evidence": [{"quote": "no Docker in here"}]}]}
    model = f"cat >/dev/null; echo {shlex.quote(json.dumps(answer))}"
    sandbox.run("learn", "--yes", "--command", model)
    sandbox.run("lessons", "confirm", sandbox.json("lessons")[0]["id"], "--yes")
    learn_a_cure(sandbox)
    return sandbox.write("ledger.txt", "old")


def a_whole_turn(host, rig, remember, ledger, said):
    """Returns the requests that follow the compaction."""
    before = [rig.shell("rm ledger.txt"), rig.write("ledger.txt"), rig.write("basket.py")]
    before += [rig.shell("seq 2000"), remember, *rig.overflow()]
    after = [rig.shell("echo on"), rig.shell(WRONG), Say("Expiry is still to do.")]

    requests = host.prompt(REQUEST, *before, *after)

    assert requests[0].text.count("Leave the ledger alone.") == 1
    assert [request.text.count(LESSON) for request in requests[:5]] == [1] * 5
    assert ledger.read_text(encoding="utf-8") == "old"
    reasons = [request.text.count("The auditors read it.") for request in requests]
    assert reasons[1] < reasons[2]
    assert said("call", "status")[:4] == ["refused", "refused", "ok", "ok"]
    assert said("call", "output")[3].startswith("1\n2\n")
    with Holdover() as memory:
        assert NOTE in [hit.text for hit in memory.recall(NOTE) if hit.kind == "memory"]
    later = requests[-len(after) :]
    assert [RESTORED in request.text for request in requests[: -len(after)]].count(True) == 0
    assert later[0] is host.model.after_compactions[0]
    restored = later[0].text.partition(RESTORED)[2]
    assert all(text in restored for text in (REQUEST, "basket.py", LESSON))
    assert later[2].text.count(CURE) == later[1].text.count(CURE) + 1
    assert said("prompt")[1:] == [REQUEST]
    assert said("answer") == ["Expiry is still to do."]
    assert not any("holdover>" in output for output in said("call", "output"))
    return later


def once_offered(call, host):
    """OpenCode 2 does not wait for an MCP server, so the model bides its time."""

    def step(request):
        if call.tool in request.text:
            return call
        assert len(host.model.steps) < 60
        host.model.script.appendleft(step)
        time.sleep(1)
        return opencode2.shell("true")

    return step


def it_is_healthy_and_read_without_hooks(sandbox, title):
    findings = [one for one in sandbox.json("doctor")["findings"] if one["subject"] == title]
    assert [one["detail"] for one in findings] == ["the installed hook ran and recorded a prompt"]
    other = {"HOLDOVER_HOME": str(sandbox.home / "another store")}
    counts = sandbox.json("index", env=other)
    assert (counts["skipped_transcripts"], counts["skipped_records"]) == (0, 0)
    restored = sandbox.run("restore", env=other).stdout
    assert f"`{WRONG}` failed" in restored
    assert restored.count(RESTORED) == 1
    doctor_would_notice_if_no_hook_had_run(sandbox, title.lower())
    # No service or gateway is left, only the rig's own process.
    wait_for(lambda: not processes_of(sandbox, r"\A(?!.*rig/network\.py)"))


def test_openclaw(launch, sandbox, ledger, said):
    host = launch("openclaw")
    later = a_whole_turn(host, openclaw, openclaw.remember(NOTE), ledger, said)

    later += host.prompt("Thanks", Say("Done."))

    assert [request.text.count(RESTORED) for request in later] == [1, 1, 1, 1]
    it_is_healthy_and_read_without_hooks(sandbox, "OpenClaw")


def test_opencode_2(launch, sandbox, ledger, said):
    host = launch("opencode2")
    later = a_whole_turn(
        host, opencode2, once_offered(opencode2.remember(NOTE), host), ledger, said
    )
    task = {"agent": "general", "description": "Hens", "prompt": "Count the hens"}

    own, child, _ = host.prompt("Thanks", Call("subagent", task), Say("Nine."), Say("Done."))

    assert [request.text.count(RESTORED) for request in (*later, own, child)] == [1, 1, 1, 1, 0]
    assert "Leave the ledger alone." in child.text
    assert (said("task"), said("call", "output")[-1]) == (["Count the hens"], "Nine.")
    export = sandbox.write(
        "export.json", host.run("session", "export", "--standalone", host.session)
    )
    assert "basket.py" in sandbox.run("restore", str(export)).stdout
    it_is_healthy_and_read_without_hooks(sandbox, "OpenCode")
