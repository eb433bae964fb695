from holdover.hook import alarm
from holdover.hook.respond import Response, open_context
from holdover.hosts.registry import load_host


def test_a_gate_that_was_held_up_before_it_began_says_so(sandbox, monkeypatch):
    monkeypatch.setattr(alarm, "set_alarm", lambda seconds: None)
    host = load_host("claude-code")
    payload = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash"}
    ctx = open_context(host, host.parse(payload | {"tool_input": {"command": "ls"}}, {}))
    ctx.deadline = 0
    with ctx.workspace:
        assert "ran out of time" in Response(ctx).compose().notice
