"""Cursor's hooks, with the payloads of its documentation, and editors that run others' hooks."""

import json

import pytest

from tests.hosts.test_real_hosts import LAW, RESTORED, RULE
from tests.known_failure import CURE, WRONG, learn_a_cure


def as_cursor_runs(command, payload):
    return f"{command} <<'EOF'\n{json.dumps(payload)}\nEOF"


@pytest.fixture
def cursor(sandbox):
    """Runs the installed hook for an event, and returns its reply."""
    sandbox.write(".holdover/constitution.yaml", LAW)
    sandbox.run("install", "--host", "cursor")
    hooks = json.loads((sandbox.home / ".cursor/hooks.json").read_bytes())["hooks"]
    common = {"conversation_id": "one", "cursor_version": "3.20.0", "transcript_path": None}
    common["workspace_roots"] = [str(sandbox.project)]

    def call(event, **fields):
        line = as_cursor_runs(
            hooks[event][0]["command"], common | {"hook_event_name": event} | fields
        )
        return json.loads(sandbox.execute(line, cwd=sandbox.home / ".cursor").stdout or "{}")

    yield call
    assert "\terror\t" not in sandbox.log()


def shell(command, code=0, output=""):
    result = json.dumps({"exitCode": code, "stdout": output})
    return {"tool_name": "Shell", "tool_input": {"command": command}, "tool_output": result}


def test_a_session_is_recorded_from_its_hooks_and_restored_once(cursor, said):
    edit = {"tool_name": "Write", "tool_input": {"file_path": "basket.py", "content": "pass"}}
    assert "Leave the ledger alone." in cursor("sessionStart")["additional_context"]
    assert cursor("beforeSubmitPrompt", prompt=RULE) == {}
    cursor("postToolUse", **shell("pytest", 1, "FAILED test_a.py::test_b\n1 failed in 0.1s"))
    cursor("postToolUse", **edit, tool_output="{}")
    cursor("afterAgentResponse", text="Expiry is still to do.")
    assert cursor("preCompact", trigger="auto", context_tokens=120_000) == {}

    restored = cursor("postToolUse", **shell("ls"))["additional_context"]

    for text in (RESTORED, RULE, "basket.py", "test_b", "Leave the ledger alone."):
        assert text in restored
    assert cursor("postToolUse", **shell("ls")) == {}
    assert said("call", "status") == ["failed", "ok", "ok", "ok"]
    positions = said("call", "position")
    assert positions == sorted(set(positions))


def test_a_law_denies_and_nothing_else_is_approved_for_the_user(cursor):
    delete = {"tool_name": "Delete", "tool_input": {"file_path": "ledger.txt"}}
    for call in (shell("rm ledger.txt"), delete):
        reply = cursor("preToolUse", **call)
        assert reply["permission"] == "deny"
        assert "The auditors read it." in reply["agent_message"]
    assert cursor("preToolUse", **shell("ls")) == {}


def test_a_failed_command_gets_its_cure(cursor, sandbox):
    learn_a_cure(sandbox)
    error = sandbox.execute(WRONG, check=False).stderr
    reply = cursor("postToolUseFailure", **shell(WRONG), error_message=error, failure_type="error")
    assert CURE in reply["additional_context"]


@pytest.mark.parametrize("host", ["claude-code", "copilot"])
@pytest.mark.parametrize(
    "payload",
    [
        {"sessionId": "one", "hookEventName": "UserPromptSubmit"},
        {
            "session_id": "one",
            "hook_event_name": "UserPromptSubmit",
            "transcript_path": "/home/dev/Code/a/GitHub.copilot-chat/transcripts/one.jsonl",
        },
        {"conversation_id": "one", "hook_event_name": "beforeSubmitPrompt", "cursor_version": "3"},
    ],
)
def test_another_hosts_hook_is_silent_when_an_editor_runs_it(sandbox, host, payload):
    done = sandbox.run("hook", "--host", host, stdin=json.dumps(payload | {"prompt": RULE}))
    assert (done.stdout, sandbox.stored_bytes()) == ("", b"")


def test_claude_codes_hook_is_silent_for_cursor_but_not_in_its_terminal(sandbox):
    sandbox.write(".holdover/constitution.yaml", LAW)
    sandbox.run("install", "--host", "claude-code")
    in_cursor = {"CURSOR_VERSION": "3.20.0"}

    line = as_cursor_runs(sandbox.installed_hook(), {"hook_event_name": "sessionStart"})

    assert (sandbox.execute(line, env=in_cursor).stdout, sandbox.log()) == ("", "")
    assert "ledger" in sandbox.session(env=in_cursor | {"CLAUDECODE": "1"}).start().context
