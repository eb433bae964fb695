"""OpenCode's exports and database."""

import contextlib
import json
import sqlite3

import pytest

from holdover.hosts.opencode.host import HOST
from tests.hosts.records import FIXTURES, calls, texts

SCHEMA = """
CREATE TABLE session (id, parent_id, directory, time_updated);
CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);
CREATE TABLE part (id PRIMARY KEY, message_id, data);
INSERT INTO session VALUES ('ses_1', NULL, '/shop', 1), ('ses_2', 'ses_1', '/shop', 2),
    ('ses_3', 'ses_2', '/shop', 3);
"""
MISSHAPEN = {"type": "tool", "tool": "question", "state": {"metadata": {"answers": 3}}}


@pytest.fixture
def path(sandbox):
    return sandbox.write(sandbox.home / "100% of #1?" / "opencode" / "opencode.db", "")


@pytest.fixture
def db(path):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(SCHEMA)
        yield connection


def save(db, number, role, part):
    created = 1_790_000_000_000 + number
    info = json.dumps({"role": role, "time": {"created": created}})
    db.execute("REPLACE INTO message VALUES (?, 'ses_1', ?, ?)", (str(number), created, info))
    db.execute("REPLACE INTO part VALUES (?, ?, ?)", (number, str(number), json.dumps(part)))


def text(words):
    return {"type": "text", "text": words}


def bash(**state):
    state["input"] = {"command": "ls"}
    return {"type": "tool", "tool": "bash", "callID": "c", "state": state}


def test_a_real_export_gives_the_users_words_and_not_the_nudge_to_continue(journal):
    thread = journal(FIXTURES / "opencode" / "export.json")

    assert texts(thread, "prompt") == ["MARK-P1 fix"]
    assert texts(thread, "answer") == ["MARK-A1"]
    assert [event.tokens for event in thread.latest("compaction", 9)] == [99_000]
    assert calls(thread)[1:] == [
        ("shell", "touch c1.txt", "failed"),
        ("shell", "echo MARK-OUT", "ok"),
    ]


def test_a_call_that_was_running_is_completed_though_a_prompt_was_queued_after_it(
    journal, db, path
):
    save(db, 1, "assistant", bash(status="running"))
    save(db, 2, "user", text("Hurry"))
    assert calls(journal(path)) == [("shell", "ls", "")]

    save(db, 1, "assistant", bash(status="completed", output="no", metadata={"exit": 2}))
    thread = journal(path)
    assert (calls(thread), texts(thread, "prompt")) == ([("shell", "ls", "failed")], ["Hurry"])


def test_an_undone_prompt_is_dropped(journal, db, path):
    save(db, 1, "user", text("Keep"))
    save(db, 2, "user", text("Drop"))
    journal(path)
    db.execute("DELETE FROM message WHERE id = '2'")
    save(db, 3, "user", text("New"))

    assert texts(journal(path), "prompt") == ["Keep", "New"]


def test_feedback_with_a_refusal_is_the_users_words(journal, db, path):
    error = "The user rejected permission to use this specific tool call"
    error += " with the following feedback: Use git"
    save(db, 1, "assistant", bash(status="error", error=error))

    thread = journal(path)
    assert (calls(thread), texts(thread, "prompt")) == ([("shell", "ls", "refused")], ["Use git"])


def test_subagents_of_any_depth_belong_to_the_users_session(db, path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(path.parents[1]))
    found = [(transcript.session, transcript.agent) for transcript in HOST.transcripts()]
    assert found == [("ses_1", ""), ("ses_1", "ses_2"), ("ses_1", "ses_3")]


def test_another_programs_database_is_not_a_transcript(db, path):
    db.execute("DROP TABLE session")
    assert HOST.describe(str(path)) is None


@pytest.mark.parametrize("table", ["message", "part"])
@pytest.mark.parametrize("damage", ["{cut", None, json.dumps(MISSHAPEN)])
def test_a_damaged_row_costs_only_its_message_and_is_logged(
    sandbox, journal, db, path, table, damage
):
    save(db, 1, "assistant", text("Lost"))
    save(db, 2, "user", text("Still here"))
    db.execute(f"UPDATE {table} SET data = ? WHERE id IN (1, '1')", (damage,))

    assert texts(journal(path), "prompt") == ["Still here"]
    assert "Skipped 1 " in sandbox.log()
