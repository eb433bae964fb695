"""Merging an export's journal, memories, handoffs and removal markers into the store."""

import os

from holdover.handoffs.model import store
from holdover.journal import events as kinds
from holdover.journal.table import change_state, last_seq, merge_newer
from holdover.memory import model
from holdover.memory.edit import forget
from holdover.memory.model import FORGOTTEN, Memory
from holdover.memory.table import index_memories, select
from holdover.search import index
from holdover.transfer import tables
from holdover.transfer.model import PAUSED, REMOVED, Batch
from holdover.transfer.tables import Row, insert

_ONLY_FORGOTTEN = "it was purged there, and is only forgotten here; `forget --purge` erases it"
_DIVERGED = "it was changed here too, and the copy here is kept"
_SHARED = "it is shared with a team here, and an import does not change what the team sees"
_STATES = (model.LIVE, model.SUPERSEDED, FORGOTTEN, model.EXPIRED, model.PURGED)
_HELD = " UNION ALL ".join(
    f"SELECT 1 FROM {table} WHERE id = ?1 {condition}"
    for table, condition in (
        ("events", "AND state != 'purged'"),
        ("memories", "AND state != 'purged'"),
        ("handoffs", ""),
        ("documents", ""),
    )
)


class ThreadMerger:
    """Takes a thread's records in their order: the thread, its events, its details."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.db = batch, batch.database()
        self.thread: int | None = None
        self.session = ""
        self.is_ahead = False  # the export has more of this thread than the store had
        self.numbers: dict[str, int] = {}  # of its events here, by id

    def merge(self, kind: str, fields: Row) -> None:
        """Take one record."""
        if kind == "threads":
            self._begin(fields)
        elif self.thread is None:
            raise ValueError("it belongs to no thread")
        elif kind == "events":
            self._add_event(fields)
        elif self.is_ahead:
            self._replace_details(fields)

    def _begin(self, fields: Row) -> None:
        self.session, name = fields["session"], (fields["session"], fields["agent"])
        query = "SELECT id, updated FROM threads WHERE session = ? AND agent = ?"
        known = self.db.execute(query, name).fetchone()
        self.is_ahead = not known or fields["updated"] > known["updated"]
        if self.is_ahead:
            fields.pop("id", None)
            insert(self.db, "threads", fields, replace=True)
        self.thread = self.db.execute(query, name).fetchone()["id"]
        rows = self.db.execute("SELECT id, seq FROM events WHERE thread = ?", (self.thread,))
        self.numbers = {row["id"]: row["seq"] for row in rows}
        self.batch.report.count("subagents" if fields["agent"] else "sessions", self.is_ahead)

    def _add_event(self, fields: Row) -> None:
        report, name = self.batch.report, fields["id"]
        # Recorded from a hook on one machine and from the transcript on another, it has two ids.
        known = self.db.execute(
            "SELECT seq, state FROM events WHERE seq = ?"
            " UNION ALL SELECT seq, state FROM events WHERE key = ? AND thread = ?",
            (self.numbers.get(name), fields["key"], self.thread),
        ).fetchone()
        if known:
            self.numbers[name] = known["seq"]
            self._update_event(known["seq"], known["state"], fields)
            return
        if fields["state"] != kinds.PURGED and self.batch.pauses(self.session).cover(fields["at"]):
            report.skip(f"event {name}", PAUSED)
            return
        fields |= self._removal(fields)
        insert(self.db, "events", fields | {"seq": None, "thread": self.thread})
        self.numbers[name] = last_seq(self.db)
        report.count("events", True)

    def _update_event(self, seq: int, state: str, fields: Row) -> None:
        if state in (kinds.PURGED, FORGOTTEN) and fields["state"] == kinds.LIVE:
            self.batch.report.skip(f"event {fields['id']}", REMOVED)
            return
        self.batch.report.count("events", False)
        if self.is_ahead and state == kinds.LIVE and fields["state"] != kinds.PURGED:
            # Since then a call may have ended, or a prompt been rewound.
            merge_newer(self.db, seq, tables.stored(self.db, "events", fields))

    def _removal(self, fields: Row) -> Row:
        """What was removed here under the same id, as in the session that this one forked from."""
        query = (
            "SELECT 1 FROM events WHERE id = ?1 AND state = 'purged'"
            " UNION ALL SELECT purged FROM withheld WHERE id = ?1 ORDER BY 1 DESC"
        )
        marker = self.db.execute(query, (fields["id"],)).fetchone()
        if marker and marker[0]:
            return {"state": kinds.PURGED, "text": "", "data": {}, "output": ""}
        query = "SELECT 1 FROM events WHERE id = ? AND state = ?"
        is_forgotten = marker and self.db.execute(query, (fields["id"], FORGOTTEN)).fetchone()
        return {"state": FORGOTTEN} if is_forgotten else {}

    def _replace_details(self, details: Row) -> None:
        for table in filter(details.__contains__, tables.OF_THREADS):
            self.db.execute(f"DELETE FROM {table} WHERE thread = ?", (self.thread,))
            for row in details[table]:
                if row.get("event") and row["event"] not in self.numbers:
                    continue  # its event was skipped
                event = {"event": self.numbers[row["event"]]} if row.get("event") else {}
                insert(self.db, table, row | event | {"thread": self.thread})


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
        index_memories(db, [memory])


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
    known = index.withheld_as(db, name)
    index.withhold(db, [name], purge=bool(fields["purged"]) and not is_held)
    if is_held and not known:
        change_state(db, name, kinds.LIVE, FORGOTTEN)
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
