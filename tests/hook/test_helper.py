import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import holdover
from holdover.hook_context import HookContext
from holdover.hosts.registry import load_host
from holdover.ingest.capture import capture
from holdover.ingest.spool import keep_for_later
from tests.helper import helpers_of, is_listening, mcp_server, processes_of, wait_for, warmth
from tests.sandbox import Sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

LAW = "laws: [{id: keep, rule: Keep the ledger., strength: hard, check: {forbid_command: rm}}]"


def copy_package(sandbox):
    """Returns the copy, and the environment in which it is the one that runs."""
    package = shutil.copytree(Path(holdover.__file__).parent, sandbox.root / "site" / "holdover")
    return package, {"PYTHONPATH": str(package.parent)}


def die_after(package, module, line):
    """Make a worker of the copied package kill itself at a line. A cold hook goes on."""
    source = (package / module).read_text(encoding="utf-8")
    assert source.count(line) == 1
    crash = '; "holdover.hook.helper" in __import__("sys").modules and __import__("os")._exit(9)'
    (package / module).write_text(source.replace(line, line + crash), encoding="utf-8")


def prompts(workspace):
    return [text for (text,) in workspace.db.execute("SELECT text FROM events WHERE kind='prompt'")]


def test_a_warm_hook_says_what_a_cold_one_says(sandbox):
    sandbox.write(".holdover/constitution.yaml", LAW)
    session = sandbox.session()
    session.start()
    session.prompt("Paint the shed. Never touch the roof.")

    def replies():
        return session.gate("Bash", command="rm ledger").denial, session.start("compact").context

    cold = replies()
    with mcp_server(sandbox):
        assert replies() == cold and all(cold)
    assert [how for _, how in warmth(sandbox)[-4:]] == ["cold", "cold", "warm", "warm"]
    assert sandbox.json("status")["hook_times"]["tool"]["warm"] == 1


def test_each_call_has_its_own_environment_and_folder(sandbox):
    sandbox.write(".holdover/constitution.yaml", LAW)
    other = sandbox.make_repository(sandbox.home / "other")
    payload = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "rm"},
    }

    def gate(session, **options):
        stdin = json.dumps(payload | {"session_id": session})
        return sandbox.run("hook", "--host", "claude-code", stdin=stdin, **options).stdout

    with mcp_server(sandbox, {"CLAUDE_PROJECT_DIR": str(other)}):
        assert "deny" in gate("one")
        assert gate("two", cwd=other) == gate("three", env={"HOLDOVER_DISABLE": "1"}) == ""
    assert warmth(sandbox) == [("tool", "warm")] * 2


def test_another_home_or_installation_is_not_served(sandbox):
    neighbour = Sandbox(sandbox.root, "neighbour")
    neighbour.make_repository(neighbour.project)
    with mcp_server(sandbox):
        neighbour.session().start()
        sandbox.session(env=copy_package(sandbox)[1]).start()
    assert warmth(neighbour) == warmth(sandbox) == [("start", "cold")]


def test_an_upgrade_is_answered_cold_and_then_warm_by_the_new_code(sandbox):
    package, env = copy_package(sandbox)
    session = sandbox.session(env=env)
    session.user("Paint the shed.")
    with mcp_server(sandbox, env):
        assert "Restored by" in session.start("compact").context
        delivery = package / "context" / "delivery.py"
        delivery.write_text(delivery.read_text("utf-8").replace("Restored by", "From"), "utf-8")
        assert "Restored by" not in session.start("compact").context
        wait_for(lambda: is_listening(sandbox))
        assert "# From Holdover" in session.start("compact").context
    assert [how for _, how in warmth(sandbox)] == ["warm", "cold", "warm"]


def test_a_folder_that_others_can_enter_is_not_used(sandbox):
    with mcp_server(sandbox):
        assert (sandbox.data / "run").stat().st_mode & 0o777 == 0o700
        (sandbox.data / "run").chmod(0o755)
        sandbox.session().start()
    assert warmth(sandbox) == [("start", "cold")]


def test_a_long_home_and_a_large_payload_are_answered(tmp_path):
    sandbox = Sandbox(tmp_path, "long " * 40)
    sandbox.make_repository(sandbox.project)
    sandbox.write(".holdover/constitution.yaml", LAW)
    session = sandbox.session()
    with mcp_server(sandbox):
        for size in (500_000, 2_000_000):
            assert session.gate("Bash", command="rm ledger", description="x" * size).denial
    assert warmth(sandbox) == [("tool", "warm"), ("tool", "cold")]


def test_one_helper_serves_a_home_and_the_next_server_takes_over(sandbox):
    with mcp_server(sandbox) as first, mcp_server(sandbox) as second:
        second.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        second.stdin.flush()
        assert second.stdout.readline()
        before = wait_for(lambda: len(found := helpers_of(sandbox)) == 2 and found)  # and a worker
        first.kill()
        wait_for(lambda: not set(before) & set(helpers_of(sandbox)) and is_listening(sandbox))
        sandbox.session().start()
    wait_for(lambda: not processes_of(sandbox))
    assert warmth(sandbox) == [("start", "warm")]


def test_a_stalled_helper_lifts_no_law_and_acts_on_nothing_later(sandbox, workspace):
    sandbox.write(".holdover/constitution.yaml", LAW)
    session = sandbox.session()
    with mcp_server(sandbox):
        stalled = wait_for(lambda: len(found := helpers_of(sandbox)) == 2 and found)
        for pid in stalled:
            os.kill(pid, signal.SIGSTOP)
        try:
            assert session.gate("Bash", command="rm ledger").denial
            session.hook("UserPromptSubmit", prompt="First")
        finally:
            for pid in stalled:
                os.kill(pid, signal.SIGCONT)
        session.hook("UserPromptSubmit", prompt="Second")
    assert prompts(workspace) == ["First", "Second"]
    assert [how for _, how in warmth(sandbox)] == ["cold", "cold", "warm"]


def test_a_worker_that_hangs_is_ended_and_the_law_holds(sandbox):
    package, env = copy_package(sandbox)
    helper = package / "hook" / "helper.py"
    source = helper.read_text("utf-8")
    helper.write_text(source.replace("time.tzset()", "time.sleep(600)"), "utf-8")
    sandbox.write(".holdover/constitution.yaml", LAW)
    with mcp_server(sandbox, env):
        assert sandbox.session(env=env).gate("Bash", command="rm ledger").denial
        assert warmth(sandbox) == [("tool", "cold")]
        wait_for(lambda: len(helpers_of(sandbox)) == 2)


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("hook/main.py", "event.call_id = call.id"),
        ("hook/respond.py", "self._capture()"),
        ("hook/respond.py", "run_handlers(ctx, self._report)"),
        ("hook/main.py", "_finish(ctx, call, warm)"),
    ],
    ids=["before recording", "after recording", "after the handlers", "after delivery"],
)
def test_a_call_whose_worker_dies_is_answered_and_recorded_once(sandbox, workspace, module, line):
    package, env = copy_package(sandbox)
    die_after(package, module, line)
    sandbox.write(".holdover/constitution.yaml", LAW)
    session = sandbox.session(env=env)
    with mcp_server(sandbox, env):
        assert "Keep the ledger" in session.hook("UserPromptSubmit", prompt="Paint it").context
        assert "Paint it" in session.start("compact").context
        assert session.gate("Bash", command="rm ledger").denial
    assert prompts(workspace) == ["Paint it"]
    assert workspace.db.execute("SELECT context_window FROM threads").fetchone()[0] == 1
    assert {("prompt", "cold"), ("restore", "cold")} <= set(warmth(sandbox))


def test_a_call_that_waits_holds_up_no_other(sandbox, workspace):
    sandbox.write(".holdover/constitution.yaml", LAW)
    session = sandbox.session()
    session.start()
    with (
        mcp_server(sandbox),
        subprocess.Popen(session.command, stdin=subprocess.PIPE, env=sandbox.env) as waiting,
    ):
        wait_for(lambda: len(helpers_of(sandbox)) == 3)
        assert session.gate("Bash", command="rm ledger").denial
        waiting.kill()
    assert warmth(sandbox)[-1] == ("tool", "warm")


def test_a_retried_call_is_recorded_once_after_other_calls_and_from_the_spool(sandbox, workspace):
    host = load_host("claude-code")

    def context(call_id, prompt):
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt}
        event = host.parse(payload, {})
        event.call_id = call_id
        return HookContext(workspace, host, event, 30)

    capture(context("1", "First"))
    capture(context("2", "Second"))
    keep_for_later(context("1", "First"))
    capture(context("1", "First"))
    assert prompts(workspace) == ["First", "Second"]


def test_a_disabled_server_starts_no_helper_and_makes_no_home(sandbox):
    sandbox.run("mcp", env={"HOLDOVER_DISABLE": "1"})
    assert not sandbox.data.exists()
