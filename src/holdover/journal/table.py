"""The `events` table and every write to it. Callers redact first, as `Recorder` does."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence

from holdover.journal.events import Event

_COPY = (
    "INSERT INTO events (id, key, thread, position, kind, action, status, state, copy, at, text,"
    " data, output) SELECT"
)
_PURGE = "UPDATE events SET state = 'purged', text = '', data = '{}', output = '' WHERE seq = ?"


def load_events(db: sqlite3.Connection, condition: str, *values: object) -> list[Event]:
    """The events that meet a condition."""
    rows = db.execute(f"SELECT * FROM events WHERE {condition}", values)
    return [Event.from_row(row) for row in rows]


def last_seq(db: sqlite3.Connection) -> int:
    """The number of the newest event, or 0."""
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0])


def insert(db: sqlite3.Connection, thread: int, event: Event) -> None:
    """Add an event, and give it its `seq`."""
    cursor = db.execute(
        "INSERT INTO events (id, key, thread, position, kind, action, status, state, copy, at,"
        " tokens, text, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            event.id, event.key or None, thread, event.position, event.kind, event.action,
            event.status, event.state, event.copy, event.at, event.tokens, event.text,
            json.dumps(event.data),
        ),
    )  # fmt: skip
    event.seq = cursor.lastrowid or 0


def update(db: sqlite3.Connection, seq: int, **columns: object) -> None:
    """Set columns of one event."""
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE events SET {assignments} WHERE seq = ?", (*columns.values(), seq))


def merge_newer(db: sqlite3.Connection, seq: int, row: Mapping[str, object]) -> None:
    """Take over another store's later copy of an event. Expired output stays gone."""
    db.execute(
        "UPDATE events SET state = :state, key = coalesce(key, :key), data = :data,"
        " output = iif(status = '', :output, output), status = :status WHERE seq = :seq",
        {**row, "seq": seq},
    )


def copy_to_fork(db: sqlite3.Connection, parent: int, fork: int, cut: int) -> None:
    """Copy the working state from before a position in the parent."""
    db.execute(
        f"{_COPY} id, key, :fork, position - :cut, kind, action, status, state, 1, at, text, data,"
        " output FROM events AS old WHERE thread = :parent AND position < :cut AND"
        " (kind = 'prompt' OR action IN ('outward', 'edit', 'todo', 'plan', 'check', 'draft'))"
        " AND NOT EXISTS (SELECT 1 FROM events WHERE key = old.key AND thread = :fork)",
        {"fork": fork, "parent": parent, "cut": cut},
    )


def prepend_copies(db: sqlite3.Connection, thread: int, events: list[Event], end: int) -> None:
    """Copy events of another thread, whose position is `end`, to before all of this one's."""
    query = "SELECT min(0, coalesce(min(position), 0)) FROM events WHERE thread = ?"
    shift = db.execute(query, (thread,)).fetchone()[0] - end - 1
    db.execute(
        f"{_COPY} id, coalesce(key, id), :new, position + :shift, kind, action, status, 'live', 1,"
        # Without "after", the new session's first prompt cannot pass for a rewind of the old one's.
        " at, text, json_remove(data, '$.after'), output FROM events AS old"
        " WHERE seq IN (SELECT value FROM json_each(:copied)) AND NOT EXISTS"
        " (SELECT 1 FROM events INDEXED BY events_by_id WHERE id = old.id AND thread = :new)"
        " ORDER BY position, seq",
        {"new": thread, "shift": shift, "copied": json.dumps([event.seq for event in events])},
    )


def insert_rows(
    db: sqlite3.Connection, thread: int, rows: Sequence[sqlite3.Row | dict[str, object]]
) -> None:
    """Add whole rows of another journal to a thread of this one."""
    if rows:
        names = rows[0].keys()
        statement = f"INSERT INTO events ({', '.join(names)}) VALUES (:{', :'.join(names)})"
        db.executemany(statement, (dict(row) | {"thread": thread} for row in rows))


def rewind(db: sqlite3.Connection, thread: int, start: int, end: int) -> None:
    """Undo a span of positions. A push stays made, and an event without a key is happening now."""
    db.execute(
        "UPDATE events SET state = 'rewound' WHERE thread = ? AND position >= ? AND position < ?"
        " AND state = 'live' AND action != 'outward' AND key IS NOT NULL",
        (thread, start, end),
    )


def change_state(db: sqlite3.Connection, event_id: str, old: str, new: str) -> None:
    """Move an event, and its copies, from one state to another."""
    db.execute("UPDATE events SET state = ? WHERE id = ? AND state = ?", (new, event_id, old))


def purge(db: sqlite3.Connection, seqs: Iterable[int]) -> None:
    """Leave only textless markers of these events."""
    db.executemany(_PURGE, [(seq,) for seq in seqs])


def expire_outputs(db: sqlite3.Connection, before: float, most: int) -> int:
    """Drop old tool output that no promotion rests on, and count the events."""
    # The ids in an outward call's output say what must not be done twice, and a subagent's findings
    # are an agent's words. The condition is that of the index events_with_output. Assigning the
    # key makes SQLite move the row and merge the emptied pages, which shrinking it does not.
    statement = """UPDATE events SET output = '', seq = seq WHERE seq IN (
        SELECT seq FROM events
        WHERE output != '' AND action NOT IN ('outward', 'delegate') AND at < ? AND id NOT IN (
            SELECT source FROM promotion_sources JOIN promotions ON promotion = promotions.id
            WHERE promotions.state = 'promoted'
        ) LIMIT ?)"""
    return db.execute(statement, (before, most)).rowcount


def delete(db: sqlite3.Connection, seq: int) -> None:
    """Remove an event and leave no marker."""
    db.execute("DELETE FROM events WHERE seq = ?", (seq,))


def delete_unreadable(db: sqlite3.Connection) -> None:
    """Remove the events whose data is damaged."""
    db.execute("DELETE FROM events WHERE NOT json_valid(data)")
