"""The record of what Holdover put into a conversation."""

from __future__ import annotations

import json
import time

from holdover.journal.events import INJECTION
from holdover.journal.redaction import redact
from holdover.journal.threads import Thread
from holdover.store.database import Transaction
from holdover.store.ids import new_id


def in_context(thread: Thread) -> set[str]:
    """The ids of the items that were injected since the last compaction."""
    query = "SELECT item FROM injected WHERE thread = ? AND context_window = ?"
    return {row[0] for row in thread.db.execute(query, (thread.id, thread.context_window))}


def record_injection(
    thread: Thread, occasion: str, text: str, tokens: int, items: list[tuple[str, str, int]]
) -> None:
    """Record a text and the id, kind and tokens of each item in it."""
    event_id, data = new_id(), json.dumps({"bytes": len(text.encode(errors="replace"))})
    with Transaction(thread.db) as db:
        seq = db.execute(
            "INSERT INTO events (id, key, thread, position, kind, action, at, tokens, text, data)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                event_id, event_id, thread.id, thread.position, INJECTION, occasion, time.time(),
                tokens, redact(text), data,
            ),
        ).lastrowid  # fmt: skip
        db.executemany(
            "INSERT OR IGNORE INTO injected VALUES (?, ?, ?, ?, ?, ?)",
            [(seq, item, kind, thread.id, thread.context_window, n) for item, kind, n in items],
        )
