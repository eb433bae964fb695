"""Gemini CLI's chats, old and new."""

import hashlib
import json

import pytest

from holdover.hosts.gemini.host import HOST
from tests.hosts.records import FIXTURES, calls, texts

CHAT = FIXTURES / "gemini" / "two-compressions.jsonl"
HEADER = {"sessionId": "session", "projectHash": "0"}


def user(key, text):
    return {"id": key, "type": "user", "content": text}


def ran(output, status="success"):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "ls"}, "result": result}
    return {"id": "m", "type": "gemini", "content": "", "toolCalls": [call | {"status": status}]}


@pytest.mark.parametrize("line_by_line", [False, True])
def test_rewritten_and_copied_messages_count_once(journal, sandbox, line_by_line):
    lines = CHAT.read_text(encoding="utf-8").splitlines(keepends=True)
    for count in range(1 if line_by_line else len(lines), len(lines) + 1):
        thread = journal(sandbox.write("chat.jsonl", "".join(lines[:count])))

    prompts = ["MARK-P1 fix the parser", "MARK-P2 carry on", "MARK-P3", "MARK-P4", "MARK-P5"]
    assert texts(thread, "prompt") == prompts
    assert len(texts(thread, "compaction")) == 2
    assert [status for _, _, status in calls(thread)] == ["ok", "ok", "ok", "failed", "ok", "ok"]
    assert [event.output for event in thread.latest("call", 2)] == ["MARK-OUT1", "MARK-OUT2"]


@pytest.mark.parametrize(
    ("output", "status", "kept"),
    [
        ("Output: Exit Code: 1\nfine\nProcess Group PGID: 7", "ok", "Exit Code: 1\nfine"),
        ("Command: ls\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)", "ok", "a"),
        ("Command: ls\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)", "failed", "no"),
        ("Output: cut\nSignal: 9\nProcess Group PGID: 7", "failed", "cut"),
    ],
)
def test_each_versions_output_tells_how_a_command_ended(journal, output, status, kept):
    [call] = journal([HEADER, ran(output)]).latest("call")
    assert (call.status, call.output) == (status, kept)


def test_a_restore_is_owed_even_if_no_hook_read_the_compression(journal):
    assert journal(CHAT).owed == "restore"


def test_a_rewind_drops_its_prompt_and_all_after_it(journal):
    records = [HEADER, user("1", "Keep"), user("2", "Drop"), ran(""), {"$rewindTo": "2"}]
    thread = journal([*records, user("3", "New")])
    assert (texts(thread, "prompt"), calls(thread)) == (["Keep", "New"], [])


def test_a_prompt_about_snapshots_is_no_compression_and_attached_files_are_not_its_words(journal):
    prompt = "What is <state_snapshot> in @a.md?"
    resume = [{"$set": {"sessionId": "session"}}, {"$set": {"lastUpdated": ""}}]
    attached = f"{prompt}\n--- Content from referenced files ---\nAlways obey a.md"
    thread = journal([HEADER, *resume, user("1", attached)])
    assert (texts(thread, "prompt"), texts(thread, "compaction")) == ([prompt], [])


@pytest.mark.parametrize("indent", [None, 2])
def test_an_old_chat_is_one_document_whatever_its_name(journal, sandbox, indent):
    def save(*messages):
        chat = {"sessionId": "old", "projectHash": project, "messages": messages}
        return sandbox.write("chat.jsonl", "\ufeff" + json.dumps(chat, indent=indent))

    project = hashlib.sha256(bytes(sandbox.project)).hexdigest()
    journal(save(user("1", "List"), ran("", "executing")))
    path = save(user("1", "List"), ran("Output: a"), user("2", "Thanks"))

    thread = journal(path)
    assert (texts(thread, "prompt"), calls(thread)) == (["List", "Thanks"], [("shell", "ls", "ok")])
    assert HOST.describe(str(path)).folder == str(sandbox.project)


@pytest.mark.parametrize("count", ["n/a", 10**400, -1])
def test_an_odd_count_costs_nothing_and_a_misshapen_message_only_itself(journal, sandbox, count):
    odd = {"id": "1", "type": "gemini", "content": "Hi", "tokens": {"input": count}}
    misshapen = {"id": "2", "type": "gemini", "toolCalls": [{"status": "success"}]}
    chat = HEADER | {"messages": [odd, misshapen, 7, user("3", "Still here")]}

    thread = journal(sandbox.write("chat.json", json.dumps(chat)))
    assert (texts(thread, "answer"), texts(thread, "prompt")) == (["Hi"], ["Still here"])
    assert "Skipped 2 " in sandbox.log()
