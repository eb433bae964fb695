"""Copilot CLI's sessions and hooks."""

import json

import pytest

from holdover.hosts.copilot.host import HOST
from holdover.hosts.hook_events import Reply
from tests.hosts.records import FIXTURES, calls, texts

SESSION = FIXTURES / "copilot" / "session.jsonl"
PATCH = "*** Begin Patch\n*** Add File: a.py\n+new\n*** End Patch"


def records(*entries):
    entries = [("session.start", {"sessionId": "one"}), *entries]
    return [{"type": kind, "id": str(n), "data": data} for n, (kind, data) in enumerate(entries)]


def test_a_real_session_gives_each_call_its_true_ending(journal):
    thread = journal(SESSION)

    assert calls(thread)[:7] == [
        *[("edit", "/home/dev/shop/a.py", "ok")] * 2,
        ("shell", "rm a.py", "refused"),
        ("shell", "echo bad; exit 3", "failed"),
        ("shell", "sleep 1; echo late; exit 4", "failed"),
        ("other", '{"shellId": "1", "delay": 4}', "ok"),
        ("delegate", "Hens", "ok"),
    ]
    assert [call.output.strip() for call in thread.latest("call", 100)[3:7]] == [
        "bad",
        "late",
        "late",
        "Nine.",
    ]
    assert texts(thread, "prompt") == ["Fix the parser. Never push without asking."]
    assert texts(thread, "answer") == ["Half done."]
    assert texts(thread, "summary") == ["Some work was done."]


def test_index_gives_a_subagent_a_thread_of_its_own(sandbox, said):
    text = SESSION.read_text(encoding="utf-8").replace("/home/dev/shop", str(sandbox.project))
    sandbox.write(sandbox.home / "moved/session-state/one/events.jsonl", text)

    sandbox.run("index", env={"COPILOT_HOME": str(sandbox.home / "moved")})

    assert (said("task"), said("answer")) == (["Count the hens"], ["Half done.", "Nine."])


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({}, "prompt"),
        ({"source": "user", "delivery": "steering"}, "prompt"),
        ({"source": "schedule-3"}, "task"),
        ({"source": "agent-7"}, "task"),
        ({"source": "system"}, None),
        ({"source": "skill-pdf"}, None),
        ({"source": "command-init"}, None),
        ({"isAutopilotContinuation": True}, None),
    ],
)
def test_the_source_of_a_message_says_who_wrote_it(journal, fields, kind):
    thread = journal(records(("user.message", {"content": "Always use tabs.", **fields})))
    assert [one for one in ("prompt", "task") if texts(thread, one)] == [kind] * bool(kind)


def test_only_a_persons_answers_and_refusals_are_their_words(journal):
    def answer(actor, text):
        response = {"question": "Which store?", "answer": text}
        return "human_response.recorded", {"actor": actor, "response": response}

    refusal = {"result": {"kind": "denied-interactively-by-user", "feedback": "Use uv"}}
    answers = answer("human_response", "Redis"), answer("host_automation", "Any")
    thread = journal(records(*answers, ("permission.completed", refusal)))
    assert texts(thread, "prompt") == ["Redis", "Use uv"]


@pytest.mark.parametrize(
    ("tool", "arguments", "action"),
    [
        ("Write", {"path": "a.py", "file_text": "new"}, "edit"),
        ("Edit", {"path": "a.py", "old_str": "old", "new_str": "new"}, "edit"),
        ("Edit", PATCH, "edit"),
        ("Edit", {"command": "view", "path": "a.py"}, "read"),
    ],
)
def test_the_gate_sees_the_file_of_every_editor(tool, arguments, action):
    payload = {"hook_event_name": "PreToolUse", "session_id": "one", "tool_name": tool}
    call = HOST.parse(payload | {"tool_input": arguments}, {}).call
    assert (call.action, call.paths) == (action, ["a.py"])


def test_a_notice_is_a_line_before_the_reply():
    shown, reply = map(
        json.loads, HOST.reply(None, Reply(notice="Look", question="Sure?")).split("\n")
    )
    assert shown == {"type": "progress", "message": "Look"}
    assert reply == {"permissionDecision": "ask", "permissionDecisionReason": "Sure?"}
