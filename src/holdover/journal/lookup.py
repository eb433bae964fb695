"""Looking up one journal event by its id or key."""

import sqlite3

from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.store.ids import stable_id


def event_with_text(db: sqlite3.Connection, event_id: str) -> Event | None:
    """An event, unless its text is gone."""
    row = db.execute("SELECT * FROM events WHERE id = ? AND text != ''", (event_id,)).fetchone()
    return Event.from_row(row) if row else None


def thread_of(db: sqlite3.Connection, event_id: str) -> Thread | None:
    """The thread in which an event happened, rather than a fork that has a copy."""
    query = "SELECT threads.* FROM events JOIN threads ON threads.id = thread WHERE events.id = ?"
    row = db.execute(f"{query} ORDER BY copy LIMIT 1", (event_id,)).fetchone()
    return Thread(db, row) if row else None


def is_recorded(db: sqlite3.Connection, key: str) -> bool:
    """Whether the event with this key of the host's is in the journal."""
    return bool(db.execute("SELECT 1 FROM events WHERE key = ?", (stable_id(key),)).fetchall())


def is_withheld(db: sqlite3.Connection, entry_id: str) -> bool:
    """Whether an id is kept out of recall."""
    return bool(db.execute("SELECT 1 FROM withheld WHERE id = ?", (entry_id,)).fetchone())
