"""Which earlier work a new session may be going on with."""

from __future__ import annotations

import time

from holdover.continuity import marks
from holdover.continuity.handoffs.processes import is_running
from holdover.continuity.handoffs.records import (
    Record,
    id_for,
    load_record,
    records_at,
)
from holdover.continuity.handoffs.sessions import handoff_of, has_worked
from holdover.continuity.settings import STILL_OF_INTEREST
from holdover.journal.events import PROMPT
from holdover.journal.threads import Thread, find_thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

_JUST_NOW = 30  # seconds between the end of a cleared session and the start of the next


def cleared_before(thread: Thread, *, announced: bool) -> Thread | None:
    """The session that was cleared to make way for this one.

    Where the host `announced` a clear, the one before in its process need not have said goodbye.
    """
    rows = thread.db.execute(
        "SELECT * FROM threads WHERE agent = '' AND id != ? AND host = ? AND process = ?"
        " AND (ended > ? AND end_reason = 'clear' OR ended IS NULL AND ?)",
        (thread.id, thread.host, thread.process, time.time() - _JUST_NOW,
         announced and bool(thread.process)),
    ).fetchall()  # fmt: skip
    found = [Thread(thread.db, row) for row in rows]
    found = [old for old in found if marks.read_mark(old, marks.FOLLOWED) in ("", thread.session)]
    found = [old for old in found if old.ended is not None] or found
    if len(found) != 1:
        return None
    marks.write_mark(found[0], marks.FOLLOWED, thread.session)
    return found[0]


def left_by(cleared: Thread) -> list[Record]:
    """A cleared session's handoff, or the one that it was given and did nothing with."""
    if own := handoff_of(cleared):
        return [own]
    ids = marks.read_mark(cleared, marks.RESUMED)
    if not ids and not cleared.latest(PROMPT):
        ids = marks.read_mark(cleared, marks.OFFERED)
    return [record for one in ids.split() if (record := load_record(cleared.db, one))]


def left_on_branch(
    workspace: Workspace, session: str, *, asked_in: str | None = None
) -> list[Record]:
    """The latest work on this branch that nobody is at: one handoff, or several if it is unclear.

    Unfinished work comes first. When the user asked, in some host, a session counts too that may or
    may not be open, or that was left open in another host.
    """
    since = time.time() - STILL_OF_INTEREST
    left: list[tuple[Record, Thread | None]] = []
    for record in records_at(workspace.db, workspace.root, workspace.checkout.branch, since):
        thread = find_thread(workspace.db, record.session) if record.session else None
        running = is_running(thread) if thread else False
        was_left = running is None or bool(thread and asked_in and thread.host != asked_in)
        is_free = running is False or (asked_in is not None and was_left)
        if is_free and record.id != id_for(session) and not _was_taken_up(workspace, record):
            left.append((record, thread))
    left = [entry for entry in left if not entry[0].is_finished] or left[:1]
    if not left:
        return []
    latest = left[0][1]
    return [left[0][0], *(record for record, other in left[1:] if _overlap(latest, other))]


def _was_taken_up(workspace: Workspace, record: Record) -> bool:
    rows = workspace.db.execute(
        "SELECT * FROM threads WHERE id IN"
        " (SELECT thread FROM thread_marks WHERE name = 'resumed' AND value = ?)",
        (record.id,),
    )
    takers = [Thread(workspace.db, row) for row in rows.fetchall()]
    return any(taker.updated >= record.at and has_worked(taker) for taker in takers)


def _overlap(latest: Thread | None, other: Thread | None) -> bool:
    """Two sessions that ran side by side: neither is "the last one"."""
    return bool(latest and other and other.updated > latest.started)
