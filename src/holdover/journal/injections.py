"""The record of what Holdover put into a conversation."""

import json
import sqlite3
import time

from holdover.journal import table
from holdover.journal.events import INJECTION, Event
from holdover.journal.redaction import redact
from holdover.journal.threads import Thread
from holdover.store.database import LISTED, Transaction
from holdover.store.ids import new_id


def in_context(thread: Thread) -> set[str]:
    """The ids of the items that were injected since the last compaction."""
    query = "SELECT item FROM injected WHERE thread = ? AND context_window = ?"
    return {row[0] for row in thread.db.execute(query, (thread.id, thread.context_window))}


def record_injection(
    thread: Thread,
    event_type: str,
    text: str,
    tokens: int,
    items: list[tuple[str, str, int]],
    words: dict[str, str] | None = None,
) -> None:
    """Record a text, the id, kind and tokens of each item in it, and where its `words` are."""
    stored = redact(text)
    spans = {item: (stored.find(own), len(own)) for item, own in (words or {}).items()}
    spans = {item: span for item, span in spans.items() if span[0] >= 0}
    data = {"bytes": len(text.encode(errors="replace")), "spans": spans}
    event = Event(INJECTION, stored, at=time.time(), action=event_type, tokens=tokens, data=data)
    event.id = event.key = new_id()
    event.position, window = thread.position, thread.context_window
    with Transaction(thread.db) as db:
        table.insert(db, thread.id, event)
        db.executemany(
            "INSERT OR IGNORE INTO injected VALUES (?, ?, ?, ?, ?, ?)",
            [(event.seq, item, kind, thread.id, window, n) for item, kind, n in items],
        )


def purge_injections(db: sqlite3.Connection, ids: list[str]) -> None:
    """Purge the texts in which these items, or parts of them, were injected."""
    query = f"SELECT event FROM injected WHERE substr(item, 1, 13) IN {LISTED}"
    table.purge(db, {row[0] for row in db.execute(query, (json.dumps(ids),))})


def purge_injections_naming(db: sqlite3.Connection, fragment: str) -> None:
    """Purge the injected texts that have this in their words, or in an item's id."""
    query = (
        "SELECT event FROM injected WHERE instr(item, ?1)"
        " UNION SELECT seq FROM events WHERE kind = ?2 AND instr(text, ?1)"
    )
    table.purge(db, [row[0] for row in db.execute(query, (fragment, INJECTION)).fetchall()])


def delete_items(db: sqlite3.Connection, fragment: str) -> None:
    """Drop the record of the items whose ids contain a text."""
    db.execute("DELETE FROM injected WHERE instr(item, ?)", (fragment,))
