"""The list of sessions, and one session's timeline.

A conversation's use of its context, as the coordinates of a plot.

A conversation's events, a page at a time.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from starlette.responses import Response

from holdover.journal import events as kinds
from holdover.journal.events import COMPACTION, Event
from holdover.journal.threads import Thread, find_thread, recent_sessions
from holdover.web.request import NotFoundError, Pager, PageRequest

_SIZES = {"turns": 40, "compactions": 10, "everything": 100}
_MOST_SUBAGENTS = 50

_MODEL_EVENTS = "thread = :thread AND kind IN ('answer', 'call')"
_MOST_MARKS = 60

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


def listing(visit: PageRequest) -> Response:
    """Sessions, the most recently active first."""
    pager = visit.pager(20)
    threads = pager.cut(recent_sessions(visit.workspace.db, pager.reach))
    return visit.show("sessions", pager=pager, sessions=[_outline(one, 60) for one in threads])


def detail(visit: PageRequest) -> Response:
    """A session, or one of its subagents."""
    db = visit.workspace.db
    if not (thread := find_thread(db, visit.name, visit["agent"])):
        raise NotFoundError("This project has no such session; it may have been purged")
    view = visit.choice("view", VIEWS)
    pager = visit.pager(_SIZES[view])
    rows = db.execute(
        "SELECT * FROM threads WHERE session = ? AND agent != '' ORDER BY started DESC LIMIT ?",
        (thread.session, 0 if thread.agent else _MOST_SUBAGENTS),
    )
    injected = "SELECT coalesce(sum(tokens), 0) FROM events WHERE thread = ? AND kind = ?"
    return visit.show(
        "session",
        **_outline(thread, 400),
        view=view,
        pager=pager,
        stops=timeline(thread, view, pager, visit["at"]),
        subagents=[(row["agent"], _title(Thread(db, row))) for row in rows.fetchall()],
        injected=db.execute(injected, (thread.id, kinds.INJECTION)).fetchone()[0],
    )


@dataclass(frozen=True)
class Plot:
    """Coordinates run from 0 to 100, from the top left. `ticks` pairs a height with its tokens."""

    points: str
    peak: int
    ticks: list[tuple[float, int]]
    marks: list[tuple[float, Event]]


def context_plot(thread: Thread, samples: int) -> Plot | None:
    """The context's size from reply to reply, with each compaction; None if no size is known."""
    compactions = thread.latest(COMPACTION, _MOST_MARKS)
    peaks = [(event.position, event.tokens) for event in compactions if event.tokens]
    sizes = sorted(_sample(thread, samples) + peaks)
    if len(sizes) < 2:
        return None
    peak, positions = max(tokens for _, tokens in sizes), [position for position, _ in sizes]
    step = _round_step(peak / 4)
    top, width = step * math.ceil(peak / step), 100 / (len(sizes) - 1)
    drops = {max(0, bisect_right(positions, c.position) - 1): c for c in compactions}
    points = []
    for place, (_, tokens) in enumerate(sizes):
        height = 100 - 100 * tokens / top
        if place - 1 in drops:  # the fall happens at the compaction, and not on the way from it
            points.append(f"{(place - 1) * width:.2f},{height:.1f}")
        points.append(f"{place * width:.2f},{height:.1f}")
    ticks = [(100 - 100 * tokens / top, tokens) for tokens in range(0, top + 1, step)]
    marks = [(round(place * width, 2), event) for place, event in drops.items()]
    return Plot(" ".join(points), peak, ticks, marks)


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


def _outline(thread: Thread, samples: int) -> dict[str, Any]:
    query = "SELECT count(*) FROM events WHERE thread = ? AND kind = ?"
    counts = {
        kind: thread.db.execute(query, (thread.id, kind)).fetchone()[0]
        for kind in (kinds.PROMPT, kinds.CALL, kinds.COMPACTION)
    }
    plot = context_plot(thread, samples)
    return {"thread": thread, "title": _title(thread), "counts": counts, "plot": plot}


def _title(thread: Thread) -> str:
    """The first message that says something, since many sessions open with a command."""
    texts = [event.text for event in thread.first(kinds.TASK) + thread.first(kinds.PROMPT, 3)]
    return next((text for text in texts if len(text.split()) > 2), "".join(texts[:1])) or "Untitled"


def _sample(thread: Thread, samples: int) -> list[tuple[int, int]]:
    """The rows are chosen in the index, by a hash, so that a long session costs little more."""
    values, total = {"thread": thread.id}, f"SELECT count(*) FROM events WHERE {_MODEL_EVENTS}"
    (count,) = thread.db.execute(total, values).fetchone()
    rows = thread.db.execute(
        f"SELECT position, tokens FROM events WHERE {_MODEL_EVENTS}"
        " AND (seq * 2654435761 >> 12) % :stride = 0 AND tokens > 0 AND state != 'rewound'",
        values | {"stride": count // samples + 1},
    )
    return [(position, tokens) for position, tokens in rows]


def _round_step(least: float) -> int:
    power: int = 10 ** max(0, math.floor(math.log10(least)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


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
