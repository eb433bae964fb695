"""Small facts about a thread that outlast one hook."""

import sqlite3

from holdover.journal.threads import Thread

OFFERED = "offered"  # the ids of the handoffs that it may be going on with
AWAITED = "awaited"  # set until a first prompt has taken one of those up, or passed them by
RESUMED = "resumed"  # the id of the one that was taken up
FOLLOWED = "followed"  # the session that took a cleared one's place
DERIVED = "derived"  # how far the journal had got when the thread's own handoff was derived
OPENED = "opened"  # when a host last started or resumed it
STOPPED = "stopped"  # the time, commit and branch at the end of the last turn
RECORDED = "recorded"  # the ids of the last hook calls whose payloads were recorded
CLAIMED = "claimed"  # the id of the last hook call that took a pending text, and which it took
REMINDED = "reminded"
WARNED = "warned"  # the context window, and the highest share warned of in it
GRADES = "grades"  # a subagent's claims, by fingerprint
DOWNGRADED = "downgraded"  # the subagents whose false marks the parent is yet to be told of

_CALLS_KEPT = 20


def read_mark(thread: Thread, name: str) -> str:
    """A mark's value, or ''."""
    query = "SELECT value FROM thread_marks WHERE thread = ? AND name = ?"
    row = thread.db.execute(query, (thread.id, name)).fetchone()
    return str(row[0]) if row else ""


def write_mark(thread: Thread, name: str, value: str) -> None:
    """Set a mark; '' clears it."""
    query = "INSERT OR REPLACE INTO thread_marks VALUES (?, ?, ?)"
    thread.db.execute(query, (thread.id, name, value))


def clear_marks(db: sqlite3.Connection, session: str, name: str) -> None:
    """Take one mark off a session and its subagents."""
    threads = "SELECT id FROM threads WHERE session = ?"
    db.execute(
        f"DELETE FROM thread_marks WHERE thread IN ({threads}) AND name = ?", (session, name)
    )


def claim_recording(thread: Thread, call_id: str) -> bool:
    """Whether a hook call's payload has yet to be recorded. Ask in the recording's transaction."""
    if not call_id:
        return True
    recorded = read_mark(thread, RECORDED).split()
    if call_id not in recorded:
        write_mark(thread, RECORDED, " ".join([*recorded[-_CALLS_KEPT:], call_id]))
    return call_id not in recorded
