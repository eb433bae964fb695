"""Merging an export's memories, handoffs and markers of removal into the store."""

from __future__ import annotations

import os

from holdover.continuity.handoffs.storing import store
from holdover.exchange.archive import tables
from holdover.exchange.archive.tables import Row, insert
from holdover.exchange.batch import Batch
from holdover.exchange.report import PAUSED, REMOVED
from holdover.journal import events as kinds
from holdover.memory import model
from holdover.memory.changes import forget
from holdover.memory.model import Memory
from holdover.memory.rows import select
from holdover.memory.writing import index_memory
from holdover.search import index

_ONLY_FORGOTTEN = "it was purged there, and is only forgotten here; `forget --purge` erases it"
_DIVERGED = "it was changed here too, and the copy here is kept"
_SHARED = "it is shared with a team here, and an import does not change what the team sees"
_STATES = (model.LIVE, model.SUPERSEDED, model.FORGOTTEN, model.EXPIRED, model.PURGED)
_HELD = " UNION ALL ".join(
    f"SELECT 1 FROM {table} WHERE id = ?1 {condition}"
    for table, condition in (
        ("events", "AND state != 'purged'"),
        ("memories", "AND state != 'purged'"),
        ("handoffs", ""),
        ("documents", ""),
    )
)


def merge_memory(batch: Batch, scope: str, fields: Row, exported_project: object) -> None:
    """Add a memory, or move it on to a version that descends from the one here."""
    history = {table: fields.pop(table) for table in tables.OF_MEMORIES}
    if fields["type"] not in model.TYPES or fields["state"] not in _STATES:
        raise ValueError("the memory's type or state is unknown")
    db, name, known = batch.database(scope), fields["id"], _find(batch, scope, fields["id"])
    if obstacle := _obstacle(batch, scope, fields, known, history["memory_versions"]):
        batch.report.skip(f"memory {name}", obstacle)
        if known and obstacle == _ONLY_FORGOTTEN:
            forget(batch.workspace, known, model.USER)
        return
    is_new = not known or not _has_version(batch, scope, fields["version"])
    batch.report.count("memories", is_new)
    if not is_new:
        return
    for holder in (fields, *(version["snapshot"] for version in history["memory_versions"])):
        if holder.get("shared"):  # that was agreed for another home, and perhaps another team
            holder["shared"] = False
        if holder.get("project") == exported_project:
            holder["project"] = batch.workspace.project_id
    insert(db, "memories", fields, replace=True)
    for table, rows in history.items():
        for row in rows:
            insert(db, table, row | {"memory": name})
    if memory := _find(batch, scope, name):
        index_memory(db, memory)


def merge_handoff(batch: Batch, fields: Row, exported_root: object) -> None:
    """Add what was saved of a handoff, unless something as recent is here."""
    db, name = batch.database(), fields["id"]
    tables.stored(db, "handoffs", fields)  # only to check it
    fields.pop("shared", None)  # only `sync share` decides that
    known = db.execute("SELECT saved_at FROM handoffs WHERE id = ? AND saved != '{}'", (name,))
    if any(row["saved_at"] >= fields["saved_at"] for row in known):
        batch.report.count("handoffs", False)
        return
    if fields["session"] and batch.pauses(fields["session"]).cover(fields["saved_at"]):
        batch.report.skip(f"handoff {name}", PAUSED)
        return
    fields["root"] = batch.workspace.root if fields["root"] == exported_root else fields["root"]
    fields["file"] = fields["file"] if os.path.exists(fields["file"]) else ""
    if store(db, fields.pop("id"), **fields):
        batch.report.count("handoffs", True)
    else:
        batch.report.skip(f"handoff {name}", REMOVED)


def merge_marker(batch: Batch, scope: str, fields: Row) -> None:
    """Withhold what was withheld there. An import never erases what is stored here."""
    db, name = batch.database(scope), str(fields["id"])
    is_held = bool(db.execute(_HELD, (name,)).fetchone())
    known = db.execute("SELECT 1 FROM withheld WHERE id = ?", (name,)).fetchone()
    index.withhold(db, [name], purge=bool(fields["purged"]) and not is_held)
    if is_held and not known:
        statement = "UPDATE events SET state = ? WHERE id = ? AND state = ?"
        db.execute(statement, (model.FORGOTTEN, name, kinds.LIVE))
    if is_held and fields["purged"] and not _find(batch, scope, name):
        batch.report.skip(name, _ONLY_FORGOTTEN)
    else:
        batch.report.count("removals", not known)


def _obstacle(
    batch: Batch, scope: str, fields: Row, known: Memory | None, versions: list[Row]
) -> str:
    is_purged = fields["state"] == model.PURGED
    if not known:
        if not is_purged and fields["fingerprint"] in batch.removed_wordings:
            return REMOVED
        is_paused = fields["session"] and batch.pauses(fields["session"]).cover(fields["at"])
        return PAUSED if is_paused and not is_purged else ""
    if is_purged and known.state != model.PURGED:
        return _ONLY_FORGOTTEN
    if known.state != model.LIVE and fields["state"] == model.LIVE:
        return REMOVED
    if _has_version(batch, scope, fields["version"]):
        return ""
    if known.version in (version["id"] for version in versions):
        return _SHARED if known.shared else ""
    return REMOVED if known.state == model.PURGED else _DIVERGED


def _has_version(batch: Batch, scope: str, version: str) -> bool:
    query = "SELECT 1 FROM memory_versions WHERE id = ?"
    return bool(batch.database(scope).execute(query, (version,)).fetchone())


def _find(batch: Batch, scope: str, name: str) -> Memory | None:
    return next((m for m in select(batch.workspace, "id = ?", name) if m.scope == scope), None)
