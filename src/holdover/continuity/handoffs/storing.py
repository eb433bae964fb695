"""Putting handoffs into the store and the search index."""

from __future__ import annotations

import json
import time

from holdover.continuity.handoffs.records import Record
from holdover.journal.events import parse_time
from holdover.journal.redaction import redact_all
from holdover.search import index
from holdover.search.documents import Document
from holdover.store.database import Transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from typing import Any

    from holdover.continuity.handoffs.records import Fields

_NOT_SEARCHED = (
    "id", "session_id", "timestamp", "topic", "tags", "outcome", "current_state", "verification",
)  # fmt: skip


def store(db: sqlite3.Connection, handoff_id: str, **columns: Any) -> Record | None:
    """Set columns of a handoff, which may be new, and index it. None if it was purged."""
    for name in {"derived", "saved"}.intersection(columns):
        columns[name] = json.dumps(redact_all(columns[name]), ensure_ascii=False)
    with Transaction(db):
        if db.execute("SELECT 1 FROM withheld WHERE id = ? AND purged", (handoff_id,)).fetchone():
            return None
        db.execute("INSERT OR IGNORE INTO handoffs (id) VALUES (?)", (handoff_id,))
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        db.execute(
            f"UPDATE handoffs SET {assignments} WHERE id = :id", columns | {"id": handoff_id}
        )
        record = Record(db.execute("SELECT * FROM handoffs WHERE id = ?", (handoff_id,)).fetchone())
        record.branch = record.fields.get("branch", "")
        db.execute("UPDATE handoffs SET branch = ? WHERE id = ?", (record.branch, handoff_id))
        if record.derived or record.saved:
            index.put(db, [_document(record)])
    return record


def store_whole(db: sqlite3.Connection, fields: Fields, **columns: Any) -> None:
    """Take in a whole handoff from a file or another store, unless a newer copy is here."""
    modified = columns.pop("at", time.time())
    at = min(time.time(), parse_time(fields.get("timestamp")) or modified)
    query = "SELECT saved_at, at, file, session FROM handoffs WHERE id = ?"
    saved_at, known_at, file, session = db.execute(query, (fields["id"],)).fetchone() or (0,) * 4
    if session:  # a copy of one of our own, which the journal may have moved on from
        columns.pop("root", None)
    is_edit = not session and file == columns.get("file")
    if is_edit or at + 1 >= saved_at:  # a timestamp has lost its fraction of a second
        columns |= {"saved": fields, "saved_at": at + 1, "at": max(at, known_at * bool(session))}
    if columns:
        store(db, fields["id"], **columns)


def _document(record: Record) -> Document:
    fields = record.fields
    searched = [value for name, value in fields.items() if name not in _NOT_SEARCHED]
    return Document(
        record.id, "handoff", "\n".join(dict.fromkeys(_texts(searched))), at=record.at,
        title=fields.get("topic", ""), session=record.session, outcome=fields["outcome"],
        files=fields.get("files", ()), tags=fields.get("tags", ()),
    )  # fmt: skip


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        entries = value.values() if isinstance(value, dict) else value
        return [text for entry in entries for text in _texts(entry)]
    return [value] if isinstance(value, str) else []
