"""Reading memories, from the project's database and the user's alike."""

from __future__ import annotations

import json
import sqlite3

from holdover.memory.model import PROJECT_SCOPE, USER_SCOPE, Memory
from holdover.store.errors import HoldoverError
from holdover.store.ids import prefix_range

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from holdover.store.workspace import Workspace

JSON_COLUMNS = ("tags", "files", "verification")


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


def versions(workspace: Workspace, memory: Memory) -> list[dict[str, Any]]:
    """A memory's history, oldest first: id, parent, change, by, at, and the `snapshot` after it."""
    rows = database_of(workspace, memory).execute(
        "SELECT id, parent, change, by, at, snapshot FROM memory_versions"
        " WHERE memory = ? ORDER BY seq",
        (memory.id,),
    )
    return [dict(row) | {"snapshot": json.loads(row["snapshot"])} for row in rows]


def occurrences(workspace: Workspace, memory: Memory) -> list[dict[str, Any]]:
    """Each time that it was said, oldest first: session, event, by_user, at and wording."""
    rows = database_of(workspace, memory).execute(
        "SELECT session, event, by_user, at, wording FROM memory_occurrences"
        " WHERE memory = ? ORDER BY at",
        (memory.id,),
    )
    return [dict(row) | {"by_user": bool(row["by_user"])} for row in rows]


def _from_row(row: sqlite3.Row, scope: str) -> Memory:
    memory = Memory.__new__(Memory)
    vars(memory).update(zip(row.keys(), row, strict=True))
    vars(memory).update({name: json.loads(row[name]) for name in JSON_COLUMNS})
    vars(memory).update({name: bool(row[name]) for name in ("shared", "pinned", "tentative")})
    memory.scope = scope
    return memory
