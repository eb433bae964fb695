"""The sessions of pi and OpenClaw."""

import json

import pytest

from tests.hosts.records import calls, texts

HEADER = {"type": "session", "version": 3, "id": "session", "cwd": "/home/dev/shop"}


def entry(key, parent, role, content, **more):
    message = {"role": role, "content": content, **more}
    return {"type": "message", "id": key, "parentId": parent, "message": message}


def test_an_abandoned_branch_of_the_tree_is_dropped(journal):
    records = [HEADER, entry("1", None, "user", "Keep"), entry("2", "1", "assistant", [])]
    thread = journal([*records, entry("3", "2", "user", "Drop"), entry("4", "2", "user", "New")])
    assert texts(thread, "prompt") == ["Keep", "New"]


def test_the_older_form_has_no_ids(journal):
    turns = [
        {
            "type": "message",
            "timestamp": 1_790_000_000 + n,
            "message": {"role": "user", "content": "Go"},
        }
        for n in (1, 2)
    ]
    compaction = {"type": "compaction", "summary": "Went.", "firstKeptEntryIndex": 1}
    thread = journal([HEADER, turns[0], compaction, turns[1]])
    assert (texts(thread, "prompt"), texts(thread, "summary")) == (["Go", "Go"], ["Went."])


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ({"isError": False}, "ok"),
        ({"isError": True}, "failed"),
        ({"isError": False, "details": {"status": "completed", "exitCode": 1}}, "failed"),
        ({"isError": False, "details": {"status": "running"}}, ""),
    ],
)
def test_a_failure_may_show_only_in_the_details(journal, ending, status):
    call = {"type": "toolCall", "id": "c", "name": "exec", "arguments": {"command": "ls"}}
    result = entry("2", "1", "toolResult", "out", toolCallId="c", **ending)
    assert calls(journal([HEADER, entry("1", None, "assistant", [call]), result])) == [
        ("shell", "ls", status)
    ]


@pytest.mark.parametrize("mark", [{}, {"__openclaw": {}}])
@pytest.mark.parametrize(
    ("output", "kept"),
    [
        ("stuck\n\n\nCommand exited with code 3", "stuck"),
        ("stuck\n\n(Command exited with code 3)", "stuck"),
        ("(no output)\n\nCommand exited with code 3", "(no output)\n\nCommand exited with code 3"),
    ],
)
def test_the_note_of_an_exit_code_is_kept_only_if_there_is_nothing_else(
    journal, said, mark, output, kept
):
    call = {"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "make"}}
    result = entry("2", "1", "toolResult", output, toolCallId="c", isError=True, **mark)
    journal([HEADER, entry("1", None, "assistant", [call]), result])
    assert said("call", "output") == [kept]


def test_what_openclaw_writes_in_the_users_name_is_left_out(journal):
    start = entry(
        "1", None, "user", "A new session was started via /new or /reset. Greet the user."
    )
    envelope = 'Conversation info (untrusted metadata):\n```json\n{"sender": "1"}\n```\n\n'
    thread = journal([HEADER, start, entry("2", "1", "user", envelope + "Book the train")])
    assert texts(thread, "prompt") == ["Book the train"]


@pytest.mark.parametrize(
    "folder", [".pi/agent/sessions/--shop--", ".openclaw/agents/main/sessions"]
)
def test_index_finds_this_projects_sessions(sandbox, said, folder):
    for name, cwd in (("ours", sandbox.project), ("theirs", sandbox.root / "elsewhere")):
        records = [HEADER | {"id": name, "cwd": str(cwd)}, entry(name, None, "user", name)]
        sandbox.write(sandbox.home / folder / f"{name}.jsonl", "\n".join(map(json.dumps, records)))

    sandbox.run("index")

    assert said("prompt") == ["ours"]
