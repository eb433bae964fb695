"""Codex's rollouts, old and new, and its hooks' payloads."""

import itertools
import json

import pytest

from holdover.hosts.codex.host import HOST
from holdover.hosts.hook_events import Reply
from holdover.pipeline.preview import preview_restore
from tests.hosts.records import FIXTURES, calls, compressed, texts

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
    [started] = journal(records).latest("call")
    assert (started.data["background"], started.data["verdict"]) == (True, "unknown")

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


@pytest.fixture
def restored(journal, workspace):
    return lambda *records: preview_restore(workspace, journal([header(), *records])).text


def goal(status):
    about = {"objective": "Port every report", "status": status}
    return line("event_msg", type="thread_goal_updated", goal=about)


def in_users_slot(text):
    return line("response_item", type="message", role="user", content=[{"text": text}])


def test_an_active_goal_is_the_goal_until_it_ends(restored):
    reminder = '<codex_internal_context source="goal"><objective>Port every report</objective>'
    records = [
        typed("What does lint do?"),
        line("event_msg", type="agent_message", message="Ruff."),
    ]
    records += [goal("active"), goal("active"), *call("1", "exec_command", {"cmd": "ls"}, "a")]
    text = restored(*records)
    assert "active goal" in text
    assert text.count("Port every report") == 1
    assert "request" not in text

    records += [*call("2", "update_goal", {"status": "complete"}, "{}"), in_users_slot(reminder)]
    assert "active goal" not in restored(*records)


def test_a_long_request_comes_back_whole_with_the_branch(restored):
    request = " ".join(f"Step {number} matters." for number in range(80))
    branch = line("session_meta", id="thread", git={"branch": "ledger"})
    text = restored(branch, typed(request), *call("1", "exec_command", {"cmd": "ls"}, "a"))
    assert request in text
    assert "branch ledger" in text


def test_a_command_is_running_until_its_late_exit_code(restored):
    running = "Process running with session ID 7\nOutput:\n"
    records = [
        typed("Fix it"),
        *call("1", "exec_command", {"cmd": "go test", "workdir": "api"}, running),
    ]
    assert "not seen to end\n- `go test` in api" in restored(*records)

    ending = {"call_id": "1", "exit_code": 1, "aggregated_output": "--- FAIL: TestRate\nFAIL"}
    text = restored(*records, line("event_msg", type="exec_command_end", **ending))
    assert "not seen to end" not in text
    assert "FAILED with “--- FAIL: TestRate”" in text


def test_a_subagent_is_running_until_it_reports(restored):
    records = [typed("Review"), *call("1", "spawn_agent", {"message": "Audit"}, '{"agent_id":"a"}')]
    assert "not seen to end\n- Subagent: Audit" in restored(*records)
    notice = '<subagent_notification>{"agent_path":"a","status":{"completed":"Two leaks"}}'
    text = restored(*records, in_users_slot(notice))
    assert "not seen to end" not in text
    assert text.count("Two leaks") == 1


def test_an_automations_prompt_is_not_the_users_but_their_reply_is(journal, workspace):
    records = [header(thread_source="automation"), typed("Always triage the inbox")]
    text = preview_restore(workspace, journal(records)).text
    assert "not the user's words" in text
    assert "Always triage the inbox" in text
    assert texts(journal([*records, typed("Thanks, stop")]), "prompt") == ["Thanks, stop"]


def rollout(sandbox, name, *records, **about):
    first = line("session_meta", id=name, cwd=str(sandbox.project), **about)
    text = "".join(json.dumps(record) + "\n" for record in (first, *records))
    return sandbox.write(sandbox.home / f".codex/sessions/2026/rollout-1-{name}.jsonl", text)


def compress(path):
    packed = path.with_name(path.name + ".zst")
    packed.write_bytes(compressed(path.read_bytes()))
    path.unlink()
    return packed


def test_a_rollout_is_read_on_after_codex_has_compressed_it(sandbox, said):
    path = rollout(sandbox, "one", typed("Begin"))
    sandbox.run("index")
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(typed("Keep the semicolons")), file=file)
    packed = compress(path)

    assert [sandbox.json("index")["transcripts"] for _ in range(2)] == [1, 0]
    assert said("prompt") == ["Begin", "Keep the semicolons"]
    assert "Keep the semicolons" in sandbox.run("restore", str(packed)).stdout


def test_a_fork_inherits_from_a_compressed_parent(sandbox, journal):
    parent = rollout(sandbox, "parent", typed("Begin"))
    base = {"thread_id": "parent", "end_byte_offset": parent.stat().st_size}
    compress(parent)
    fork = rollout(sandbox, "fork", typed("Go on"), history_base=base)

    assert texts(journal(fork), "prompt") == ["Begin", "Go on"]


def test_a_damaged_compressed_rollout_is_named_and_holds_up_no_other(sandbox, said):
    packed = compress(rollout(sandbox, "cut", typed("Lost")))
    packed.write_bytes(packed.read_bytes()[:-9])
    rollout(sandbox, "whole", typed("Kept"))

    assert "Skipped, as unreadable, transcripts: 1" in sandbox.run("index").stdout
    assert said("prompt") == ["Kept"]
    assert f"{packed} is damaged" in sandbox.log()
    assert f"{packed} is damaged" in sandbox.run("restore", str(packed), check=False).stderr


def test_only_the_start_of_a_long_instruction_file_counts_as_loaded(sandbox):
    path = sandbox.write("AGENTS.md", "é" * 16_384 + "The rest")
    assert HOST.split_loaded(str(path))[1] == "The rest"
