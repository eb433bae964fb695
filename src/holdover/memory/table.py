"""The tables of memories, their versions and occurrences, in the project's and the user's scope."""

import json
import sqlite3
import time
from typing import Any, NamedTuple, TypedDict

from holdover.memory.model import (
    LIVE,
    PROJECT_SCOPE,
    PURGED,
    USER,
    USER_SCOPE,
    VERSIONED,
    Memory,
    versioned_fields,
)
from holdover.search import index
from holdover.search.documents import MEMORY, Document
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import new_id, prefix_range
from holdover.store.workspace import Workspace

JSON_COLUMNS = ("tags", "files", "verification")
_COLUMNS = ("id", "version", "updated", *VERSIONED)
_ADD_OCCURRENCE = "INSERT OR IGNORE INTO memory_occurrences VALUES (?, ?, ?, ?, ?, ?)"
_UPSERT = (
    f"INSERT INTO memories ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
    f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in _COLUMNS[1:])}"
)


class Version(NamedTuple):
    """One change to a memory. `snapshot` holds its versioned fields afterwards."""

    id: str
    parent: str
    change: str
    by: str
    at: float
    snapshot: dict[str, Any]


class Occurrence(TypedDict):
    """One time that a memory was said."""

    session: str
    event: str
    by_user: bool
    at: float
    wording: str


def database_of(workspace: Workspace, memory: Memory) -> sqlite3.Connection:
    """Where a memory is kept."""
    return workspace.user_db if memory.scope == USER_SCOPE else workspace.db


def select(workspace: Workspace, condition: str, *values: object) -> list[Memory]:
    """The memories of both scopes that meet a condition. An order or limit holds per scope."""
    return [
        _from_row(row, scope)
        for scope, db in zip((PROJECT_SCOPE, USER_SCOPE), workspace.databases(), strict=False)
        for row in db.execute(f"SELECT * FROM memories WHERE {condition}", values).fetchall()
    ]


def with_prefix(workspace: Workspace, prefix: str) -> list[Memory]:
    """The first few memories whose id starts with the prefix, in whatever state."""
    return select(workspace, "id BETWEEN ? AND ? LIMIT 10", *prefix_range(prefix))


def find_memory(workspace: Workspace, prefix: str) -> Memory:
    """The one memory that has this id, or an id with this prefix."""
    found = with_prefix(workspace, prefix) if prefix_range(prefix)[0] else []
    if not found:
        raise HoldoverError(f"No memory has the id {prefix!r}; find its id with `recall`")
    if len(found) > 1:
        raise HoldoverError(f"Several memories have an id that starts {prefix!r}; give more of it")
    return found[0]


def history(workspace: Workspace, memory: Memory) -> list[Version]:
    """A memory's versions, oldest first."""
    rows = database_of(workspace, memory).execute(
        "SELECT id, parent, change, by, at, snapshot FROM memory_versions"
        " WHERE memory = ? ORDER BY seq",
        (memory.id,),
    )
    return [Version._make((*row[:-1], json.loads(row["snapshot"]))) for row in rows]


def versions(workspace: Workspace, memory: Memory) -> list[dict[str, Any]]:
    """The history as plain data."""
    return [version._asdict() for version in history(workspace, memory)]


def occurrences(workspace: Workspace, memory: Memory) -> list[Occurrence]:
    """Each time that it was said, oldest first."""
    rows = database_of(workspace, memory).execute(
        "SELECT session, event, by_user, at, wording FROM memory_occurrences"
        " WHERE memory = ? ORDER BY at",
        (memory.id,),
    )
    return [
        Occurrence(session=session, event=event, by_user=bool(by_user), at=at, wording=wording)
        for session, event, by_user, at, wording in rows
    ]


def write(workspace: Workspace, memory: Memory, change: str, by: str) -> None:
    """Save a memory as it now is. `change` is a word for its history, such as 'forgotten'."""
    parent, memory.version, memory.updated = memory.version, new_id(), time.time()
    version = Version(memory.version, parent, change, by, memory.updated, versioned_fields(memory))
    with Transaction(database_of(workspace, memory)) as db:
        write_rows(db, [memory])
        add_versions(db, [(memory.id, version)])


def write_rows(db: sqlite3.Connection, memories: list[Memory]) -> None:
    """Store and index memories as they are. The caller adds their versions."""
    db.executemany(_UPSERT, map(_row, memories))
    index_memories(db, memories)


def add_versions(db: sqlite3.Connection, added: list[tuple[str, Version]]) -> None:
    """Append versions, each after its memory's id, unless they are known."""
    db.executemany(
        "INSERT OR IGNORE INTO memory_versions (memory, id, parent, change, by, at, snapshot)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(name, *version[:-1], _as_json(version.snapshot)) for name, version in added],
    )


def remove_current_versions(db: sqlite3.Connection, memories: list[Memory]) -> None:
    """Take the versions in force out of the history, so that they can be added last."""
    statement = "DELETE FROM memory_versions WHERE id = ? AND memory = ?"
    db.executemany(statement, [(memory.version, memory.id) for memory in memories])


def index_memories(db: sqlite3.Connection, memories: list[Memory]) -> None:
    """Make the live memories findable, and the others not."""
    index.put(db, [_document(memory) for memory in memories if memory.state == LIVE])
    index.remove(db, [memory.id for memory in memories if memory.state != LIVE])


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
        _ADD_OCCURRENCE,
        (memory.id, said.session, said.source, said.is_users_word, said.at, said.content),
    )


def add_quote(
    workspace: Workspace, memory: Memory, session: str, event: str, at: float, words: str
) -> None:
    """Count that the user said a memory, in these words of theirs."""
    database_of(workspace, memory).execute(
        _ADD_OCCURRENCE, (memory.id, session, event, 1, at, words)
    )


def remove_occurrence(db: sqlite3.Connection, memory_id: str, event: str, session: str) -> None:
    """Stop counting an event for a memory."""
    statement = "DELETE FROM memory_occurrences WHERE memory = ? AND event = ? AND session = ?"
    db.execute(statement, (memory_id, event, session))


def note_use(db: sqlite3.Connection, memory_id: str) -> None:
    """Note that a memory was used now, which puts off its expiry."""
    db.execute("UPDATE memories SET used = ? WHERE id = ?", (time.time(), memory_id))


def set_utility(db: sqlite3.Connection, item_id: str, utility: float) -> None:
    """Store how useful a memory, or another document, has proved, from -1 to 1."""
    db.execute("UPDATE memories SET utility = ? WHERE id = ?", (utility, item_id))
    index.set_utility(db, item_id, utility)


def _from_row(row: sqlite3.Row, scope: str) -> Memory:
    memory = Memory.__new__(Memory)
    vars(memory).update(zip(row.keys(), row, strict=True))
    vars(memory).update({name: json.loads(row[name]) for name in JSON_COLUMNS})
    vars(memory).update({name: bool(row[name]) for name in ("shared", "pinned", "tentative")})
    memory.scope = scope
    return memory


def _row(memory: Memory) -> list[object]:
    values = ((name, getattr(memory, name)) for name in _COLUMNS)
    return [_as_json(value) if name in JSON_COLUMNS else value for name, value in values]


def _document(memory: Memory) -> Document:
    return Document(
        memory.id, MEMORY, memory.content, at=memory.at, title=memory.context,
        session=memory.session, speaker=memory.speaker, type=memory.type, marker=memory.marker,
        files=list(memory.files), tags=memory.tags, volunteered=not memory.tentative,
        utility=memory.utility,
    )  # fmt: skip


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
