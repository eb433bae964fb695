import json

import pytest

from holdover.hook import alarm, main, respond
from holdover.hook.client import Call
from holdover.hook.respond import Response, open_context
from holdover.hook_context import HookTimeout
from holdover.hosts.registry import load_host
from tests.sandbox import HookReply
from tests.skill_files import add_rules, add_skill, compile_all

LAW = "laws: [{id: tidy, rule: Keep queries tidy., strength: soft, applies_to: ['*.sql']}]"
BLOCK = {"enforcement": "block", "fileTriggers": {"pathPatterns": ["*.sql"]}}


@pytest.fixture(autouse=True)
def _no_alarm(monkeypatch):
    monkeypatch.setattr(alarm, "set_alarm", lambda seconds: None)


def time_out(*_):
    raise HookTimeout("it ran out of time")


def payload(tool, **arguments):
    event = {"hook_event_name": "PreToolUse", "session_id": "s"}
    return event | {"tool_name": tool, "tool_input": arguments}


def context_of(payload):
    host = load_host("claude-code")
    return open_context(host, host.parse(payload, {}))


def test_a_gate_that_was_held_up_before_it_began_says_so(sandbox):
    ctx = context_of(payload("Bash", command="ls"))
    ctx.deadline = 0
    with ctx.workspace:
        assert "ran out of time" in Response(ctx).compose().notice


def test_a_gate_that_was_held_up_while_loading_says_so_every_time(sandbox, monkeypatch):
    monkeypatch.setattr(respond, "handlers_for", time_out)
    call = Call(["--host", "claude-code"])
    call.payload = json.dumps(payload("Bash", command="ls")).encode()
    for _ in range(2):
        assert "ran out of time" in HookReply(main.answer(call, warm=True)).notice


def test_a_denial_stands_when_the_text_beside_it_runs_out_of_time(sandbox, monkeypatch):
    sandbox.write(".holdover/constitution.yaml", LAW)
    add_skill(sandbox, "slow-queries")
    add_rules(sandbox, {"slow-queries": BLOCK})
    compile_all(sandbox)
    monkeypatch.setattr(respond, "pack_offers", time_out)
    ctx = context_of(payload("Write", file_path=str(sandbox.project / "1.sql")))
    with ctx.workspace:
        assert "`slow-queries`" in Response(ctx).compose().denial
    assert "stopped early" in sandbox.log()
