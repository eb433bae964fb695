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
    thread: Thread,
    event_type: str,
    text: str,
    tokens: int,
    items: list[tuple[str, str, int]],
    words: dict[str, str] | None = None,
) -> None:
    """Record a text, the id, kind and tokens of each item in it, and where its `words` are."""
    stored, event_id = redact(text), new_id()
    spans = {item: (stored.find(own), len(own)) for item, own in (words or {}).items()}
    spans = {item: span for item, span in spans.items() if span[0] >= 0}
    data = json.dumps({"bytes": len(text.encode(errors="replace")), "spans": spans})
    with Transaction(thread.db) as db:
        seq = db.execute(
            "INSERT INTO events (id, key, thread, position, kind, action, at, tokens, text, data)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                event_id, event_id, thread.id, thread.position, INJECTION, event_type, time.time(),
                tokens, stored, data,
            ),
        ).lastrowid  # fmt: skip
        db.executemany(
            "INSERT OR IGNORE INTO injected VALUES (?, ?, ?, ?, ?, ?)",
            [(seq, item, kind, thread.id, thread.context_window, n) for item, kind, n in items],
        )
