"""The one way in which a memory is written: its row, a version, and its place in the index."""

from __future__ import annotations

import json
import sqlite3
import time

from holdover.memory.model import LIVE, PURGED, USER, VERSIONED, Memory
from holdover.memory.rows import JSON_COLUMNS, database_of
from holdover.search import index
from holdover.search.documents import MEMORY, Document
from holdover.store.database import Transaction
from holdover.store.ids import new_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

_COLUMNS = ("id", "version", "updated", *VERSIONED)
_UPSERT = (
    f"INSERT INTO memories ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
    f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in _COLUMNS[1:])}"
)


def write(workspace: Workspace, memory: Memory, change: str, by: str) -> None:
    """Save a memory as it now is. `change` is a word for its history, such as 'forgotten'."""
    parent, memory.version, memory.updated = memory.version, new_id(), time.time()
    snapshot = _as_json({name: getattr(memory, name) for name in VERSIONED})
    with Transaction(database_of(workspace, memory)) as db:
        write_rows(db, [memory])
        db.execute(
            "INSERT INTO memory_versions (id, memory, parent, change, by, at, snapshot)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (memory.version, memory.id, parent, change, by, memory.updated, snapshot),
        )


def write_rows(db: sqlite3.Connection, memories: list[Memory]) -> None:
    """Store and index memories as they are. The caller adds their versions."""
    db.executemany(_UPSERT, map(_row, memories))
    index.put(db, [_document(memory) for memory in memories if memory.state == LIVE])
    index.remove(db, [memory.id for memory in memories if memory.state != LIVE])


def index_memory(db: sqlite3.Connection, memory: Memory) -> None:
    """Make a live memory findable, and any other not."""
    if memory.state == LIVE:
        index.put(db, [_document(memory)])
    else:
        index.remove(db, [memory.id])


def blank(workspace: Workspace, memory: Memory) -> None:
    """Leave only a textless marker. The old bytes stay in the file until it is vacuumed."""
    memory.state, memory.content, memory.context = PURGED, "", ""
    memory.tags, memory.files, memory.verification = [], {}, {}
    with Transaction(database_of(workspace, memory)) as db:
        db.execute("UPDATE memory_versions SET snapshot = '{}' WHERE memory = ?", (memory.id,))
        db.execute("DELETE FROM memory_occurrences WHERE memory = ?", (memory.id,))
        write(workspace, memory, PURGED, USER)
        index.withhold(db, [memory.id], purge=True)


def add_occurrence(workspace: Workspace, memory: Memory, said: Memory) -> None:
    """Count that a memory was said, perhaps in other words. One event counts once."""
    database_of(workspace, memory).execute(
        "INSERT OR IGNORE INTO memory_occurrences VALUES (?, ?, ?, ?, ?, ?)",
        (memory.id, said.session, said.source, said.is_users_word, said.at, said.content),
    )


def note_use(workspace: Workspace, memory: Memory) -> None:
    """Note that a memory was used now, which puts off its expiry."""
    memory.used = time.time()
    statement = "UPDATE memories SET used = ? WHERE id = ?"
    database_of(workspace, memory).execute(statement, (memory.used, memory.id))


def set_utility(workspace: Workspace, memory: Memory, utility: float) -> None:
    """Store how useful a memory has proved, from -1 to 1, for the brief, search and expiry."""
    memory.utility = max(-1.0, min(1.0, utility))
    with Transaction(database_of(workspace, memory)) as db:
        db.execute("UPDATE memories SET utility = ? WHERE id = ?", (memory.utility, memory.id))
        index.set_utility(db, memory.id, memory.utility)


def _row(memory: Memory) -> list[object]:
    values = ((name, getattr(memory, name)) for name in _COLUMNS)
    return [_as_json(value) if name in JSON_COLUMNS else value for name, value in values]


def _document(memory: Memory) -> Document:
    document = Document(
        memory.id, MEMORY, memory.content, at=memory.at, title=memory.context,
        session=memory.session, speaker=memory.speaker, type=memory.type, marker=memory.marker,
        files=list(memory.files), tags=memory.tags, volunteered=not memory.tentative,
    )  # fmt: skip
    document.utility = memory.utility
    return document


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
