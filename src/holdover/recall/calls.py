"""Reading tool calls for a search. They are not in the index, which they would swamp."""

import sqlite3

from holdover.journal import events as kinds
from holdover.search.bm25 import Question
from holdover.search.documents import Document
from holdover.search.filters import PROJECT, Filters
from holdover.search.query import Hit, Match

COMMAND = "command"  # the kind of their hits
SHELL_CALL = f"action IN ('{kinds.SHELL}', '{kinds.CHECK}', '{kinds.OUTWARD}')"

_LATEST = 100_000  # events


def recent_events(db: sqlite3.Connection, condition: str, filters: Filters) -> sqlite3.Cursor:
    """Those in the filters' period that meet a condition, oldest first, with session and root."""
    return db.execute(
        "SELECT events.*, session, root FROM events CROSS JOIN threads ON threads.id = thread"
        f" WHERE seq > (SELECT max(seq) FROM events) - {_LATEST} AND state = 'live' AND NOT copy"
        f" AND at >= coalesce(?, 0) AND at < coalesce(?, 1e18) AND ({condition})"
        " AND events.id NOT IN (SELECT id FROM withheld) ORDER BY seq",
        (filters.since, filters.until),
    )


def call_hit(row: sqlite3.Row, question: Question) -> Hit:
    """A call as a hit, without a score."""
    document = Document(row["id"], COMMAND, row["text"], row["at"], session=row["session"])
    return Match(0.0, PROJECT, document).as_hit(question)
