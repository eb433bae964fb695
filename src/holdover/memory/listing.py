"""Listing memories by state, and looking one up by its whole id."""

import json
from collections.abc import Sequence

from holdover.memory.model import Memory
from holdover.memory.table import select
from holdover.store.workspace import Workspace


def newest_ids(workspace: Workspace, state: str, limit: int) -> list[str]:
    """The newest memories in one of the model's states, of both scopes."""
    # The state is spelled out, so that SQLite can use the partial index on it.
    newest = f"SELECT rowid FROM memories WHERE state = '{state}' ORDER BY at DESC LIMIT ?"
    query = f"SELECT at, id FROM memories WHERE rowid IN ({newest})"
    rows = [tuple(row) for db in workspace.databases() for row in db.execute(query, (limit,))]
    return [memory_id for _, memory_id in sorted(rows, reverse=True)[:limit]]


def with_ids(workspace: Workspace, ids: Sequence[str]) -> list[Memory]:
    """The memories that have these ids, in that order."""
    found = select(workspace, "id IN (SELECT value FROM json_each(?))", json.dumps(ids))
    return sorted(found, key=lambda memory: ids.index(memory.id))
