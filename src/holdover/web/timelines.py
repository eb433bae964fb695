"""A conversation's events, a page at a time."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.web.paging import Pager

_LANDMARKS = (kinds.PROMPT, kinds.TASK, kinds.COMPACTION)
VIEWS = {
    "turns": (*_LANDMARKS, kinds.INJECTION),
    "compactions": (kinds.COMPACTION,),
    "everything": (
        *(*_LANDMARKS, kinds.INJECTION),
        *(kinds.ANSWER, kinds.REASONING, kinds.CALL, kinds.REPORT),
    ),
}
_RESTORE = "restore"
_END = 1 << 62
_MOST_TALLIED = 2_000


@dataclass
class Stop:
    """One event. A compaction has its `summary` and `restored` text; a turn, the work after it."""

    event: Event
    summary: Event | None = None
    restored: Event | None = None
    calls: Counter[str] = field(default_factory=Counter)
    first_call: str = ""
    answer: Event | None = None


def timeline(thread: Thread, view: str, pager: Pager, at: str = "") -> list[Stop]:
    """One page of a view. With `at`, an event's id, the pager is moved to the page that has it."""
    wanted = f"thread = {thread.id} AND kind IN ({', '.join(map(repr, VIEWS[view]))})"
    if at:
        pager.number = _count_before(thread, wanted, at) // pager.size + 1
    rows = thread.db.execute(
        f"SELECT * FROM events WHERE seq IN (SELECT seq FROM events WHERE {wanted}"
        " ORDER BY position, seq LIMIT ? OFFSET ?) ORDER BY position, seq",
        (pager.size + 1, pager.offset),
    )
    events, stops = [Event.from_row(row) for row in rows], []
    pager.has_more = len(events) > pager.size
    for event, following in zip(events[: pager.size], [*events[1:], None], strict=False):
        stop = _compaction(thread, event) if event.kind == kinds.COMPACTION else Stop(event)
        if view == "turns":
            _add_work(thread, stop, following.position if following else _END)
        stops.append(stop)
    return _without_repeats(stops)


def _count_before(thread: Thread, wanted: str, event_id: str) -> int:
    query = (
        f"SELECT count(*) FROM events WHERE {wanted} AND (position, seq) <"
        " (SELECT position, seq FROM events INDEXED BY events_by_id WHERE id = ? AND thread = ?)"
    )
    return int(thread.db.execute(query, (event_id, thread.id)).fetchone()[0])


def _compaction(thread: Thread, event: Event) -> Stop:
    """A host may call the hook before it records the compaction, or a whole turn later."""
    here = event.position
    earlier = _between(thread, kinds.COMPACTION, -1, here, "DESC")
    later = _between(thread, kinds.COMPACTION, here + 1, _END, "ASC")
    end = later.position if later else _END
    start = (earlier.position + here) // 2 + 1 if earlier else -1
    row = thread.db.execute(
        "SELECT * FROM events WHERE thread = ? AND action = ? AND action != '' AND position >= ?"
        " AND position <= ? ORDER BY abs(position - ?) LIMIT 1",
        (thread.id, _RESTORE, start, (here + end) // 2, here),
    ).fetchone()
    summary = _between(thread, kinds.SUMMARY, here, end, "ASC")
    return Stop(event, summary, Event.from_row(row) if row else None)


def _add_work(thread: Thread, stop: Stop, end: int) -> None:
    calls = thread.db.execute(
        "SELECT id, action FROM events WHERE thread = ? AND kind = ? AND position >= ?"
        " AND position < ? ORDER BY position LIMIT ?",
        (thread.id, kinds.CALL, stop.event.position, end, _MOST_TALLIED),
    ).fetchall()
    stop.calls.update(call["action"] for call in calls)
    stop.first_call = calls[0]["id"] if calls else ""
    stop.answer = _between(thread, kinds.ANSWER, stop.event.position, end, "DESC")


def _between(thread: Thread, kind: str, start: int, end: int, order: str) -> Event | None:
    row = thread.db.execute(
        "SELECT * FROM events WHERE thread = ? AND kind = ? AND position >= ? AND position < ?"
        f" ORDER BY position {order}, seq {order} LIMIT 1",
        (thread.id, kind, start, end),
    ).fetchone()
    return Event.from_row(row) if row else None


def _without_repeats(stops: list[Stop]) -> list[Stop]:
    """A restore that is shown beside its summary hands the work after it to the stop before."""
    beside = {stop.restored.seq for stop in stops if stop.restored}
    kept: list[Stop] = []
    for stop in stops:
        if stop.event.seq not in beside or not kept:
            kept.append(stop)
            continue
        kept[-1].calls += stop.calls
        kept[-1].first_call = kept[-1].first_call or stop.first_call
        kept[-1].answer = stop.answer or kept[-1].answer
    return kept
