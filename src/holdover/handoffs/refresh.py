"""Deriving handoffs again when their sessions have moved on, or were killed."""

import sqlite3
import time
from collections.abc import Callable

from holdover.handoffs.checkout import is_running, where_it_stopped
from holdover.handoffs.derive import derive
from holdover.handoffs.model import StoredHandoff, load_record, store
from holdover.hosts.registry import HOSTS, load_host
from holdover.ingest.transcripts import Cursor, catch_up
from holdover.journal import marks
from holdover.journal.threads import Thread, recent_sessions
from holdover.session.state import WorkingState
from holdover.store.database import Transaction
from holdover.store.ids import handoff_id
from holdover.store.workspace import Workspace

_PROGRESS = "position || ' ' || updated || ' ' || length(cursor)"
_OWN_EVENTS = "thread IN (SELECT id FROM threads WHERE session = ?) AND NOT copy AND state = 'live'"
_RECENT = 8  # sessions that may have been cut off unseen


def outdated_sessions(db: sqlite3.Connection, among_latest: int = -1) -> list[Thread]:
    """The sessions that have moved on since their handoff was derived, the latest first."""
    rows = db.execute(
        "SELECT * FROM (SELECT * FROM threads WHERE agent = '' AND updated > 0"
        f" ORDER BY updated DESC LIMIT ?) WHERE {_PROGRESS} IS NOT"
        " (SELECT value FROM thread_marks WHERE thread = id AND name = ?)",
        (among_latest, marks.DERIVED),
    )
    return [Thread(db, row) for row in rows.fetchall()]


def handoff_of(thread: Thread, *, afresh: bool = False) -> StoredHandoff | None:
    """A session's handoff, derived again if need be. None if it did no work."""
    query = f"SELECT {_PROGRESS} FROM threads WHERE id = ?"
    progress = thread.db.execute(query, (thread.id,)).fetchone()[0]
    if afresh or marks.read_mark(thread, marks.DERIVED) != progress:
        with Transaction(thread.db):  # so that nothing is purged between reading and writing
            if has_worked(thread) or load_record(thread.db, handoff_id(thread.session)):
                _derive(thread)
            marks.write_mark(thread, marks.DERIVED, progress)
    return load_record(thread.db, handoff_id(thread.session))


def has_worked(thread: Thread) -> bool:
    """Whether the agent used any tool but Holdover's own. Talk alone leaves nothing to hand off."""
    found = thread.db.execute(
        f"SELECT 1 FROM events WHERE {_OWN_EVENTS} AND kind = 'call' AND status != 'refused'"
        " AND NOT instr(coalesce(json_extract(data, '$.server'), ''), 'holdover') LIMIT 1",
        (thread.session,),
    )
    return bool(found.fetchone())


def index(workspace: Workspace, progress: Callable[..., object]) -> dict[str, int]:
    """Derive every handoff that is missing or out of date."""
    return {"handoffs": refresh_handoffs(workspace, float("inf"))}


def refresh_handoffs(
    workspace: Workspace, seconds: float = 5.0, *, closed_only: bool = False
) -> int:
    """Bring handoffs up to date, the latest first, and count those that were derived."""
    deadline, count = time.monotonic() + seconds, 0
    catch_up_recent_sessions(workspace, seconds / 2, closed_only=closed_only)
    for thread in outdated_sessions(workspace.db, _RECENT if closed_only else -1):
        if time.monotonic() < deadline and not (closed_only and is_running(thread)):
            count += handoff_of(thread) is not None
    return count


def catch_up_recent_sessions(
    workspace: Workspace, seconds: float, *, closed_only: bool = False
) -> None:
    """A killed host wrote more to its transcript than any hook has seen."""
    deadline = time.monotonic() + seconds
    for thread in recent_sessions(workspace.db, _RECENT):
        seconds = deadline - time.monotonic()
        is_unread = thread.ended is None or Cursor(thread.cursor).gaps
        is_readable = thread.transcript and thread.host in HOSTS and seconds > 0
        if is_unread and is_readable and not (closed_only and is_running(thread)):
            catch_up(workspace, load_host(thread.host), thread, seconds)


def _derive(thread: Thread) -> None:
    at, commit, branch = where_it_stopped(thread)
    (worked,) = thread.db.execute(
        f"SELECT max(at) FROM events WHERE {_OWN_EVENTS}"
        " AND action != '' AND action IN ('edit', 'outward')",
        (thread.session,),
    ).fetchone()
    derived = derive(WorkingState(thread), at, branch, commit)
    store(
        thread.db, handoff_id(thread.session), derived=derived,
        session=thread.session, root=thread.root, at=at, worked=worked or 0,
    )  # fmt: skip
