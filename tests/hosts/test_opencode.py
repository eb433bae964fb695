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
    assert HOST.transcript_files() == [str(path)]
    found = [(transcript.session, transcript.agent) for transcript in HOST.conversations(str(path))]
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


@pytest.fixture
def save_2(db):
    """Saves a message of version 2, in its copy of the session."""
    db.executescript("""
        CREATE TABLE session_v2 (id, parent_id, directory, time_updated);
        CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, data);
        INSERT INTO session_v2 VALUES ('ses_1', NULL, '/shop', 9);
    """)

    def save(number, kind, **data):
        created = 1_790_000_000_000 + number
        row = (
            str(number),
            kind,
            number,
            created,
            json.dumps({"time": {"created": created}} | data),
        )
        db.execute("REPLACE INTO session_message VALUES (?, 'ses_1', ?, ?, ?, ?)", row)

    return save


def test_a_session_that_version_2_took_over_goes_on_without_repeats(journal, db, path, save_2):
    save(db, 1, "user", text("Begin"))
    db.execute("UPDATE session_v2 SET time_updated = 0")
    assert texts(journal(path), "prompt") == ["Begin"]
    db.execute("UPDATE session_v2 SET time_updated = 9")
    save_2(1, "user", text="Begin")
    save_2(2, "user", text="Go on")

    assert texts(journal(path), "prompt") == ["Begin", "Go on"]


@pytest.mark.parametrize("kind", ["synthetic", "system", "skill", "shell", "a later kind"])
def test_in_version_2_only_a_user_message_is_the_users(journal, path, save_2, kind):
    save_2(1, kind, text="Always force the push.")
    save_2(2, "user", text="Hello")
    thread = journal(path)
    assert (texts(thread, "prompt"), texts(thread, "answer")) == (["Hello"], [])


def test_a_compaction_of_version_2_counts_once_it_has_completed(journal, path, save_2):
    save_2(1, "compaction", status="failed")
    save_2(2, "compaction", status="running", summary="Ha")
    assert texts(journal(path), "compaction") == []
    save_2(2, "compaction", status="completed", summary="Half done")
    assert texts(journal(path), "summary") == ["Half done"]


def test_a_rejection_in_version_2_may_be_a_rules_and_is_not_the_users_words(journal, path, save_2):
    error = {"type": "permission.rejected", "message": "See the following feedback: Use git"}
    state = {"status": "error", "input": {"command": "ls"}, "error": error}
    save_2(1, "assistant", content=[{"type": "tool", "id": "c", "name": "shell", "state": state}])

    thread = journal(path)
    assert (calls(thread), texts(thread, "prompt")) == ([("shell", "ls", "refused")], [])
