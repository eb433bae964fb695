"""The `command_failures` table, and the pitfalls that its rows add up to."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from holdover.journal.injections import purge_injections
from holdover.store.database import LISTED

_ROWS = f"""
    SELECT * FROM command_failures WHERE pitfall IN {LISTED}
    AND NOT EXISTS (SELECT 1 FROM withheld WHERE id IN (event, cure_event)) ORDER BY pitfall, at"""
_HAS_PURGED = "SELECT 1 FROM events WHERE id IN (?, ?) AND state = 'purged'"


class Occurrence(NamedTuple):
    """One failure, and what then worked. `event` and `cure_event` are ids in the journal."""

    event: str
    pitfall: str
    session: str
    at: float
    command: str
    error: str
    cure_kind: str = ""
    cure: str = ""
    cure_event: str = ""


class Pitfall:
    """The failures that have one signature, oldest first."""

    def __init__(self, id: str, occurrences: list[Occurrence]) -> None:
        self.id, self.occurrences = id, occurrences
        self.sessions = len({one.session for one in occurrences})
        self.at = occurrences[-1].at

    @property
    def example(self) -> Occurrence:
        """The latest failure with the kind of cure that has worked most often."""
        counts = Counter(one.cure_kind for one in self.occurrences if one.cure)
        counts += Counter(one.cure for one in self.occurrences if one.cure)
        return max(
            self.occurrences,
            key=lambda one: (counts[one.cure_kind], counts[one.cure], bool(one.cure_kind), one.at),
        )


def load_pitfalls(db: sqlite3.Connection, ids: list[str]) -> list[Pitfall]:
    """Those of these signatures for which something has worked, forgotten or not."""
    rows = map(Occurrence._make, db.execute(_ROWS, (json.dumps(ids),)))
    found = [Pitfall(name, list(same)) for name, same in groupby(rows, lambda one: one.pitfall)]
    return [pitfall for pitfall in found if any(one.cure_kind for one in pitfall.occurrences)]


def cure_of(db: sqlite3.Connection, event: str) -> Occurrence | None:
    """The best example of a cure for failures like that of this event."""
    query = "SELECT pitfall FROM command_failures WHERE event = ? EXCEPT SELECT id FROM withheld"
    found = load_pitfalls(db, [name for (name,) in db.execute(query, (event,))])
    return found[0].example if found else None


def save_occurrences(db: sqlite3.Connection, occurrences: list[Occurrence]) -> None:
    """Add failures, or bring them up to date."""
    statement = "INSERT OR REPLACE INTO command_failures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.executemany(statement, occurrences)


def expire_failures(db: sqlite3.Connection, before: float) -> None:
    """Drop the failures of every kind that has not recurred since a time."""
    db.execute(
        "DELETE FROM command_failures AS old WHERE at < ?1 AND NOT EXISTS"
        " (SELECT 1 FROM command_failures WHERE pitfall = old.pitfall AND at >= ?1)",
        (before,),
    )


def purge_failures(db: sqlite3.Connection, is_quoted_in: Callable[[str], bool]) -> None:
    """Drop the failures that quote or rest on something purged, and what was told of them."""
    doomed = [
        one
        for one in map(Occurrence._make, db.execute("SELECT * FROM command_failures").fetchall())
        if db.execute(_HAS_PURGED, (one.event, one.cure_event)).fetchone()
        or is_quoted_in(f"{one.command} {one.error} {one.cure}")
    ]
    db.executemany("DELETE FROM command_failures WHERE event = ?", [(one.event,) for one in doomed])
    purge_injections(db, [one.pitfall for one in doomed])
