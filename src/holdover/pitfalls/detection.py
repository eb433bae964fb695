"""Go through the journal's new shell calls, and keep each failure with its cure."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from math import inf

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.table import last_seq, load_events
from holdover.journal.threads import Thread, load_threads
from holdover.packing.items import clip
from holdover.pitfalls.cures import find_cure
from holdover.pitfalls.failures import read_failure
from holdover.pitfalls.table import Occurrence, save_occurrences
from holdover.search.index import read_state, write_state
from holdover.store import settings
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace

_READ = "pitfalls"  # in `index_state`: the last event that was looked through
_BATCH = 100  # events
_REACH = 10  # shell calls and edits after a failure among which its cure is sought
_LONGEST = 300  # characters
_WORK = (
    "thread = ? AND kind = 'call' AND +action IN ('shell', 'check', 'outward', 'edit')"
    " AND state IN ('live', 'rewound') AND NOT copy AND json_extract(data, '$.server') IS NULL"
)
_SPANS = (
    "SELECT thread, min(position), max(position) FROM events NOT INDEXED"
    " WHERE seq > ? AND seq <= ? GROUP BY thread"
)


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Look through all that is new."""
    progress("Looking for pitfalls")
    record_failures(workspace)
    return {}


def record_failures(workspace: Workspace, seconds: float = inf) -> bool:
    """Look through new events for about this long, and return whether none is left."""
    db, deadline = workspace.db, time.monotonic() + seconds
    done, last = read_state(db, _READ, 0), last_seq(db)
    is_wanted = settings.MEMORY_FROM_PATTERNS.of(workspace.config)
    while done < last and time.monotonic() < deadline:
        end = min(last, done + _BATCH) if is_wanted else last
        found: list[Occurrence] = []
        for thread_id, first, final in db.execute(_SPANS, (done, end)).fetchall() * is_wanted:
            (thread,) = load_threads(db, "id = ?", thread_id)
            found += _failures(db, thread, first, final, thread.root or workspace.root)
        with Transaction(db):
            save_occurrences(db, found)
            write_state(db, _READ, done := end)
    return bool(done >= last)


def _failures(
    db: sqlite3.Connection, thread: Thread, first: int, final: int, root: str
) -> Iterator[Occurrence]:
    """The failures in a span of positions, and those just before it, whose cure may be in it."""

    def work(condition: str, *values: int) -> list[Event]:
        return load_events(db, f"{_WORK} AND position {condition}", thread.id, *values)

    calls = work("< ? ORDER BY position DESC, seq DESC LIMIT ?", first, _REACH)[::-1]
    calls += work("BETWEEN ? AND ? ORDER BY position, seq", first, final)
    failed = [
        (at, call)
        for at, call in enumerate(calls)
        if call.status == kinds.FAILED and call.action != kinds.EDIT
    ]
    calls += work("> ? ORDER BY position, seq LIMIT ?", final, _REACH) if failed else []
    for at, call in failed:
        if not (failure := read_failure(call)):
            continue
        cure = find_cure(failure, calls[at + 1 : at + 1 + _REACH], root)
        command = cure.failed if cure else failure.suspects[0]
        if failure.is_a_miss(command):
            continue
        yield Occurrence(
            call.id, failure.signature(command), thread.session, call.at, _brief(command.source),
            clip(failure.error, _LONGEST),
            *((cure.kind, _brief(cure.text), cure.event) if cure else ()),
        )  # fmt: skip


def _brief(source: str) -> str:
    return clip(re.sub(r" 2>&1| 2>/dev/null|\\\n", "", source), _LONGEST)
