"""Keeping each session's derived handoff in step with the journal."""

from __future__ import annotations

from holdover.continuity import marks
from holdover.continuity.handoffs.records import Record, id_for, load_record
from holdover.journal.threads import Thread
from holdover.store.errors import HoldoverError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

_PROGRESS = "position || ' ' || updated || ' ' || length(cursor)"
_OWN_EVENTS = "thread IN (SELECT id FROM threads WHERE session = ?) AND NOT copy AND state = 'live'"


def outdated_sessions(db: sqlite3.Connection, among_latest: int = -1) -> list[Thread]:
    """The sessions that have moved on since their handoff was derived, the latest first."""
    rows = db.execute(
        "SELECT * FROM (SELECT * FROM threads WHERE agent = '' AND updated > 0"
        f" ORDER BY updated DESC LIMIT ?) WHERE {_PROGRESS} IS NOT"
        " (SELECT value FROM thread_marks WHERE thread = id AND name = ?)",
        (among_latest, marks.DERIVED),
    )
    return [Thread(db, row) for row in rows.fetchall()]


def session_named(db: sqlite3.Connection, prefix: str) -> Thread:
    """The one session or subagent whose id starts like this."""
    query = "SELECT * FROM threads WHERE instr(iif(agent = '', session, agent), ?) = 1"
    found = [Thread(db, row) for row in db.execute(query, (prefix,)).fetchall()]
    found = [one for one in found if (one.agent or one.session) == prefix] or found
    if len(found) != 1:
        cause = "Several sessions have" if found else "No session has"
        raise HoldoverError(f"{cause} an id that starts with {prefix!r}; give the whole id")
    return found[0]


def handoff_of(thread: Thread, *, afresh: bool = False) -> Record | None:
    """A session's handoff, derived again if need be. None if it did no work."""
    query = f"SELECT {_PROGRESS} FROM threads WHERE id = ?"
    progress = thread.db.execute(query, (thread.id,)).fetchone()[0]
    if afresh or marks.read_mark(thread, marks.DERIVED) != progress:
        from holdover.store.database import Transaction

        with Transaction(thread.db):  # so that nothing is purged between reading and writing
            if has_worked(thread) or load_record(thread.db, id_for(thread.session)):
                _derive(thread)
            marks.write_mark(thread, marks.DERIVED, progress)
    return load_record(thread.db, id_for(thread.session))


def has_worked(thread: Thread) -> bool:
    """Whether the agent used any tool but Holdover's own. Talk alone leaves nothing to hand off."""
    found = thread.db.execute(
        f"SELECT 1 FROM events WHERE {_OWN_EVENTS} AND kind = 'call' AND status != 'refused'"
        " AND NOT instr(coalesce(json_extract(data, '$.server'), ''), 'holdover') LIMIT 1",
        (thread.session,),
    )
    return bool(found.fetchone())


def _derive(thread: Thread) -> None:
    from holdover.continuity.handoffs.deriving import derive
    from holdover.continuity.handoffs.heads import where_it_stopped
    from holdover.continuity.handoffs.storing import store
    from holdover.continuity.state import WorkingState

    at, commit, branch = where_it_stopped(thread)
    (worked,) = thread.db.execute(
        f"SELECT max(at) FROM events WHERE {_OWN_EVENTS}"
        " AND action != '' AND action IN ('edit', 'outward')",
        (thread.session,),
    ).fetchone()
    store(
        thread.db, id_for(thread.session), derived=derive(WorkingState(thread), at, branch, commit),
        session=thread.session, root=thread.root, at=at, worked=worked or 0,
    )  # fmt: skip
