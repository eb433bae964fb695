"""The warm helper under the real Claude Code and Codex."""

import os
import signal

import pytest

from tests.helper import helpers_of, is_listening, processes_of, wait_for, warmth
from tests.rig import claude_code, codex
from tests.rig.model import Say

pytestmark = pytest.mark.host

LAW = "laws: [{id: keep, rule: Keep the ledger., strength: hard, check: {forbid_command: rm}}]"


@pytest.mark.parametrize(("name", "rig"), [("claude-code", claude_code), ("codex", codex)])
def test_hooks_are_warm_a_law_outlives_the_helper_and_nothing_outlives_the_host(
    name, rig, launch, sandbox
):
    sandbox.write(".holdover/constitution.yaml", LAW)
    ledger, host = sandbox.write("ledger.txt", "old"), launch(name)

    def tries_to_remove_the_ledger():
        """Returns how the gate was answered."""
        before, after = host.prompt("Tidy up.", rig.shell("rm ledger.txt"), Say("I may not."))
        assert after.text.count("Holdover denied") > before.text.count("Holdover denied")
        assert ledger.exists()
        return [how for event, how in warmth(sandbox) if event == "tool"][-1]

    host.prompt("Hello.", Say("Hello."))
    wait_for(lambda: is_listening(sandbox))
    assert tries_to_remove_the_ledger() == "warm"
    assert ("prompt", "warm") in warmth(sandbox)

    # The server is held still, or it would have a new helper up before the next call.
    [server] = [pid for pid, command in processes_of(sandbox).items() if command.endswith("mcp\0")]
    os.kill(server, signal.SIGSTOP)
    try:
        os.killpg(os.getpgid(helpers_of(sandbox)[0]), signal.SIGKILL)
        assert tries_to_remove_the_ledger() == "cold"
    finally:
        os.kill(server, signal.SIGCONT)
    wait_for(lambda: is_listening(sandbox))
    assert tries_to_remove_the_ledger() == "warm"

    host.kill()
    wait_for(lambda: not processes_of(sandbox), seconds=5)
