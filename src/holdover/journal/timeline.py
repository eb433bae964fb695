"""A session's timeline: its events a page at a time, its totals, and its context's size."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from holdover.journal.events import (
    ANSWER,
    CALL,
    COMPACTION,
    INJECTION,
    PROMPT,
    REASONING,
    REPORT,
    SUMMARY,
    TASK,
    Event,
)
from holdover.journal.threads import Thread, load_threads

_TURNS = (PROMPT, TASK, COMPACTION, INJECTION)
VIEWS = {
    "turns": _TURNS,
    "compactions": (COMPACTION,),
    "everything": (*_TURNS, ANSWER, REASONING, CALL, REPORT),
}
_RESTORE = "restore"
_END = 1 << 62
_MOST_TALLIED = 2_000
_MODEL_EVENTS = "thread = :thread AND kind IN ('answer', 'call')"


@dataclass
class TimelineRow:
    """One event. A compaction has its `summary` and `restored` text; a turn, the work after it."""

    event: Event
    summary: Event | None = None
    restored: Event | None = None
    calls: Counter[str] = field(default_factory=Counter)
    first_call: str = ""
    answer: Event | None = None


class ContextSize(NamedTuple):
    """The tokens in the context at a position."""

    position: int
    tokens: int


def find_sessions(
    db: sqlite3.Connection, limit: int, *, words: str, host: str, since: float, compacted: bool
) -> list[Thread]:
    """The sessions that pass the filters, the most recently active first.

    Each word must be in one of the user's messages, the branch or the session's id. An erased
    session is left out.
    """
    condition = """agent = '' AND updated > ? AND ? IN ('', host) AND (NOT ? OR EXISTS (
        SELECT 1 FROM events WHERE thread = threads.id AND kind = 'compaction'
    )) AND EXISTS (
        SELECT 1 FROM events WHERE thread = threads.id AND state != 'purged'
    ) AND NOT EXISTS (
        SELECT 1 FROM json_each(?)
        WHERE NOT instr(lower(branch || ' ' || session), lower(value)) AND NOT EXISTS (
            SELECT 1 FROM events WHERE thread = threads.id AND kind = 'prompt' AND state = 'live'
            AND instr(lower(text), lower(value)))
    ) ORDER BY updated DESC LIMIT ?"""
    return load_threads(db, condition, since, host, compacted, json.dumps(words.split()), limit)


def session_hosts(db: sqlite3.Connection) -> list[str]:
    """The hosts that have had a session."""
    return [host for (host,) in db.execute("SELECT DISTINCT host FROM threads ORDER BY host")]


def timeline(thread: Thread, view: str, offset: int, size: int) -> tuple[list[TimelineRow], bool]:
    """One page of a view, and whether another follows."""
    rows = thread.db.execute(
        f"SELECT * FROM events WHERE seq IN (SELECT seq FROM events WHERE {_in_view(thread, view)}"
        " ORDER BY position, seq LIMIT ? OFFSET ?) ORDER BY position, seq",
        (size + 1, offset),
    )
    events, page = [Event.from_row(row) for row in rows], []
    for event, following in zip(events[:size], [*events[1:], None], strict=False):
        row = _compaction(thread, event) if event.kind == COMPACTION else TimelineRow(event)
        if view == "turns":
            _add_work(thread, row, following.position if following else _END)
        page.append(row)
    return _without_repeats(page), len(events) > size


def offset_of(thread: Thread, view: str, event_id: str) -> int:
    """How many of a view's events come before this one."""
    query = (
        f"SELECT count(*) FROM events WHERE {_in_view(thread, view)} AND (position, seq) <"
        " (SELECT position, seq FROM events INDEXED BY events_by_id WHERE id = ? AND thread = ?)"
    )
    return int(thread.db.execute(query, (event_id, thread.id)).fetchone()[0])


def count_events(thread: Thread, kind: str) -> int:
    """How many events of a kind it has."""
    query = "SELECT count(*) FROM events WHERE thread = ? AND kind = ?"
    return int(thread.db.execute(query, (thread.id, kind)).fetchone()[0])


def injected_tokens(thread: Thread) -> int:
    """The size of all that Holdover added to it."""
    query = "SELECT coalesce(sum(tokens), 0) FROM events WHERE thread = ? AND kind = ?"
    return int(thread.db.execute(query, (thread.id, INJECTION)).fetchone()[0])


def subagents(thread: Thread, limit: int) -> list[Thread]:
    """A session's subagents, the newest first."""
    query = "SELECT * FROM threads WHERE session = ? AND agent != '' ORDER BY started DESC LIMIT ?"
    return [Thread(thread.db, row) for row in thread.db.execute(query, (thread.session, limit))]


def thread_title(thread: Thread) -> str:
    """The first message that says something, since many sessions open with a command."""
    texts = [event.text for event in thread.first(TASK) + thread.first(PROMPT, 3)]
    return next((text for text in texts if len(text.split()) > 2), "".join(texts[:1])) or "Untitled"


def sample_context_sizes(thread: Thread, samples: int) -> list[ContextSize]:
    """The rows are chosen in the index, by a hash, so that a long session costs little more."""
    values, total = {"thread": thread.id}, f"SELECT count(*) FROM events WHERE {_MODEL_EVENTS}"
    (count,) = thread.db.execute(total, values).fetchone()
    rows = thread.db.execute(
        f"SELECT position, tokens FROM events WHERE {_MODEL_EVENTS}"
        " AND (seq * 2654435761 >> 12) % :stride = 0 AND tokens > 0 AND state != 'rewound'",
        values | {"stride": count // samples + 1},
    )
    return [ContextSize(*row) for row in rows]


def _in_view(thread: Thread, view: str) -> str:
    kinds = ", ".join(f"'{kind}'" for kind in VIEWS[view])
    return f"thread = {thread.id} AND kind IN ({kinds})"


def _compaction(thread: Thread, event: Event) -> TimelineRow:
    """A host may call the hook before it records the compaction, or a whole turn later."""
    here = event.position
    earlier = _between(thread, COMPACTION, -1, here, "DESC")
    later = _between(thread, COMPACTION, here + 1, _END, "ASC")
    end = later.position if later else _END
    start = (earlier.position + here) // 2 + 1 if earlier else -1
    row = thread.db.execute(
        "SELECT * FROM events WHERE thread = ? AND action = ? AND action != '' AND position >= ?"
        " AND position <= ? ORDER BY abs(position - ?) LIMIT 1",
        (thread.id, _RESTORE, start, (here + end) // 2, here),
    ).fetchone()
    summary = _between(thread, SUMMARY, here, end, "ASC")
    return TimelineRow(event, summary, Event.from_row(row) if row else None)


def _add_work(thread: Thread, row: TimelineRow, end: int) -> None:
    calls = thread.db.execute(
        "SELECT id, action FROM events WHERE thread = ? AND kind = ? AND position >= ?"
        " AND position < ? ORDER BY position LIMIT ?",
        (thread.id, CALL, row.event.position, end, _MOST_TALLIED),
    ).fetchall()
    row.calls.update(call["action"] for call in calls)
    row.first_call = calls[0]["id"] if calls else ""
    row.answer = _between(thread, ANSWER, row.event.position, end, "DESC")


def _between(thread: Thread, kind: str, start: int, end: int, order: str) -> Event | None:
    row = thread.db.execute(
        "SELECT * FROM events WHERE thread = ? AND kind = ? AND position >= ? AND position < ?"
        f" ORDER BY position {order}, seq {order} LIMIT 1",
        (thread.id, kind, start, end),
    ).fetchone()
    return Event.from_row(row) if row else None


def _without_repeats(page: list[TimelineRow]) -> list[TimelineRow]:
    """A restore that is shown beside its summary hands the work after it to the row before."""
    beside = {row.restored.seq for row in page if row.restored}
    kept: list[TimelineRow] = []
    for row in page:
        if row.event.seq not in beside or not kept:
            kept.append(row)
            continue
        kept[-1].calls += row.calls
        kept[-1].first_call = kept[-1].first_call or row.first_call
        kept[-1].answer = row.answer or kept[-1].answer
    return kept
