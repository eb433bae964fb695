"""Codex's rollouts, old and new, and its hooks' payloads."""

import itertools
import json

import pytest

from holdover.hosts.codex.host import HOST
from holdover.hosts.hook_events import Reply
from tests.hosts.records import FIXTURES, calls, texts

PATCH = (
    "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@\n keep\n-old\n+new\n"
    "*** Delete File: c.py\n*** Add File: d.py\n+*** Add File: not a heading\n*** End Patch"
)
seconds = itertools.count()


def line(record_type, **payload):
    return {"timestamp": 1_790_000_000 + next(seconds), "type": record_type, "payload": payload}


def header(**more):
    return line("session_meta", id="thread", cwd="/home/dev/shop", **more)


def typed(text):
    return line("event_msg", type="user_message", message=text)


def call(key, name, arguments, output):
    made = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return [
        line("response_item", call_id=key, **made),
        line("response_item", call_id=key, type="function_call_output", output=output),
    ]


def hook(event, **fields):
    return HOST.parse({"hook_event_name": event, "session_id": "s", "cwd": "/", **fields}, {})


def test_a_real_rollout_gives_the_users_words_and_none_of_the_hosts(journal):
    thread = journal(FIXTURES / "codex" / "three-compactions.jsonl")

    assert [text[:7] for text in texts(thread, "prompt")] == [f"MARK-P{n}" for n in (1, 2, 3, 4)]
    assert [text[:7] for text in texts(thread, "answer")] == [f"MARK-A{n}" for n in (1, 2, 3, 4)]
    assert len(texts(thread, "compaction")) == 3
    assert calls(thread)[:4] == [
        ("shell", "cat app.py", "ok"),
        ("todo", "", "ok"),
        ("edit", "/home/dev/project/app.py", "ok"),
        ("shell", "echo FAILED test_parse >&2; exit 3", "failed"),
    ]


@pytest.mark.parametrize(
    ("output", "status", "kept"),
    [
        ("Process exited with code 0\nOutput:\nExit code: 1", "ok", "Exit code: 1"),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\nboom", "failed", "boom"),
        ('{"output":"boom","metadata":{"exit_code":1}}', "failed", "boom"),
        ("aborted by user", "refused", "aborted by user"),
        ("Process running with session ID 7\nOutput:\n", "", ""),
    ],
)  # fmt: skip
def test_each_versions_output_tells_how_a_command_ended(journal, output, status, kept):
    thread = journal([header(), *call("1", "shell", {"command": ["bash", "-lc", "ls"]}, output)])

    [event] = thread.latest("call")
    assert (event.text, event.status, event.output) == ("ls", status, kept)


def test_a_slow_test_run_gets_the_result_that_was_waited_for(journal):
    running = "Process running with session ID 7\nOutput:\n"
    records = [header(), *call("1", "exec_command", {"cmd": "pytest"}, running)]
    records += call("2", "write_stdin", {"session_id": 7}, running)
    assert calls(journal(records)) == [("check", "pytest", "")]

    records += call("3", "write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nF")
    assert calls(journal(records)) == [("check", "pytest", "failed")]


def test_turns_that_were_rolled_back_are_dropped(journal):
    rollback = line("event_msg", type="thread_rolled_back", num_turns=2)
    thread = journal([header(), typed("Keep"), typed("Drop"), typed("Too"), rollback, typed("New")])
    assert texts(thread, "prompt") == ["Keep", "New"]


def test_an_editors_context_is_not_the_users_words_but_an_answer_is(journal):
    wrapped = (
        "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nFix it"
    )
    answer = '{"answers":{"database":{"answers":["SQLite"]}}}'
    thread = journal([header(), typed(wrapped), *call("1", "request_user_input", {}, answer)])
    assert texts(thread, "prompt") == ["Fix it", "SQLite"]


def test_a_subagents_task_is_not_the_users_words(journal):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}
    thread = journal([header(source=source), typed("Always review")])

    assert (thread.session, thread.agent) == ("parent", "thread")
    assert (texts(thread, "task"), texts(thread, "prompt")) == (["Always review"], [])
    assert hook("UserPromptSubmit", prompt="Always review", agent_id="thread") is None


@pytest.mark.parametrize(
    ("tool", "command"), [("apply_patch", PATCH), ("Bash", f"apply_patch <<'EOF'\n{PATCH}\nEOF")]
)
def test_the_gate_sees_every_file_of_a_patch(tool, command):
    edit = hook("PreToolUse", tool_name=tool, tool_input={"command": command}).call

    assert edit.paths == ["a.py", "b.py", "c.py", "d.py"]
    assert [change["new"] for change in edit.data["edits"]] == [
        "",
        "new",
        "",
        "*** Add File: not a heading",
    ]


def test_a_command_after_a_patch_is_still_seen_as_a_command():
    command = f"apply_patch <<'EOF'\n{PATCH}\nEOF\ngit push"
    made = hook("PreToolUse", tool_name="Bash", tool_input={"command": command}).call
    assert (made.action, made.text) == ("shell", command)


def test_a_reply_has_only_keys_that_codex_accepts():
    reply = json.loads(HOST.reply(hook("PreToolUse"), Reply("text", "notice", "no")))
    assert set(reply) == {"systemMessage", "hookSpecificOutput"}


@pytest.mark.parametrize(
    ("config", "tokens"),
    [
        ("model_auto_compact_token_limit = 150_000 # early\r\n", 150_000),
        ("# model_auto_compact_token_limit = 1\n", 0),
        ("\n[profiles.small]\nmodel_auto_compact_token_limit = 1\n", 0),
    ],
)
def test_the_compaction_point_is_the_users_top_level_setting(sandbox, config, tokens):
    sandbox.write(sandbox.home / ".codex" / "config.toml", config)
    assert HOST.compaction_point({}) == tokens


def test_a_subagent_does_not_take_the_turns_that_it_inherited_for_its_own(journal):
    def turn(time, text):
        return [
            line("event_msg", type="task_started", turn_id=f"019d7e36-{time}-7000"),
            typed(text),
        ]

    start = line("session_meta", id="019d7e36-5000-7000", session_id="top", source={"subagent": {}})
    thread = journal([start, *turn("4000", "The user's"), *turn("6000", "Review it")])
    assert texts(thread, "task") == ["Review it"]


def test_a_command_keeps_its_own_working_folder():
    event = hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls", "workdir": "/a/web"})
    assert event.call.data["cwd"] == "/a/web"
