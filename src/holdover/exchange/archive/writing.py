"""Writing a project's data, and the user's, as JSON Lines."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterator

from holdover.continuity import marks
from holdover.exchange.archive import tables
from holdover.exchange.archive.tables import Row, exported
from holdover.journal import pauses
from holdover.memory.model import PROJECT_SCOPE, USER_SCOPE
from holdover.store.database import schema_version
from holdover.store.workspace import Workspace


def archive_lines(workspace: Workspace) -> Iterator[str]:
    """A header, a line for each record, and a last line that proves the file whole."""
    header = {"format": tables.FORMAT, "version": tables.VERSION, "schema": schema_version()}
    yield _line(header | {"project": workspace.project_id, "root": workspace.root})
    count = 0
    for scope, db in zip((PROJECT_SCOPE, USER_SCOPE), workspace.databases(), strict=False):
        db.execute("BEGIN")  # one moment's state, while hooks go on writing
        try:
            for kind, fields in _records(db):
                count += 1
                yield _line({"type": kind, "scope": scope, "fields": fields})
        finally:
            db.rollback()
    for fields in _pauses(workspace):
        count += 1
        yield _line({"type": "pauses", "scope": PROJECT_SCOPE, "fields": fields})
    yield _line({"type": "end", "records": count})


def _records(db: sqlite3.Connection) -> Iterator[tuple[str, Row]]:
    for row in db.execute("SELECT * FROM withheld ORDER BY id"):
        yield "withheld", exported(row)
    for thread in db.execute("SELECT * FROM threads ORDER BY id"):
        yield from _thread(db, thread)
    for row in db.execute("SELECT * FROM memories ORDER BY rowid"):
        history = {table: _of_memory(db, table, row["id"]) for table in tables.OF_MEMORIES}
        yield "memories", exported(row) | history
    for row in db.execute("SELECT * FROM handoffs WHERE saved != '{}' ORDER BY id"):
        yield "handoffs", exported(row, "derived", "branch")
    for table in tables.PLAIN:
        for row in db.execute(f"SELECT * FROM {table}"):
            yield table, exported(row)


def _thread(db: sqlite3.Connection, thread: sqlite3.Row) -> Iterator[tuple[str, Row]]:
    """A thread, then its events, then the rows that refer to those."""
    fields = exported(thread, "id", "process")
    fields["cursor"].pop("state", None)  # a reader's notes, which can hold part of a record
    yield "threads", fields
    ids = {}
    for row in db.execute("SELECT * FROM events WHERE thread = ? ORDER BY seq", (thread["id"],)):
        ids[row["seq"]] = row["id"]
        yield "events", exported(row, "seq", "thread")
    details = {}
    for table in tables.OF_THREADS:
        found = db.execute(f"SELECT * FROM {table} WHERE thread = ?", (thread["id"],))
        rows = [exported(row, "thread") for row in found]
        rows = [row | {"event": ids.get(row["event"])} if "event" in row else row for row in rows]
        details[table] = [row for row in rows if row.get("name") != marks.DERIVED]
    yield "thread_details", details


def _of_memory(db: sqlite3.Connection, table: str, memory_id: str) -> list[Row]:
    order = "seq" if table == "memory_versions" else "at"
    rows = db.execute(f"SELECT * FROM {table} WHERE memory = ? ORDER BY {order}", (memory_id,))
    return [exported(row, "seq", "memory") for row in rows]


def _pauses(workspace: Workspace) -> Iterator[Row]:
    scopes = {
        "everywhere": pauses.EVERYWHERE,
        "project": pauses.project_scope(workspace.project_id),
    }
    sessions = workspace.db.execute("SELECT DISTINCT session FROM threads ORDER BY session")
    scopes |= {f"session {row[0]}": pauses.session_scope(row[0]) for row in sessions}
    for name, scope in scopes.items():
        for since, until, cause in pauses.spans_of(workspace.home, scope):
            yield {"of": name, "since": since, "until": min(until, time.time()), "cause": cause}


def _line(record: Row) -> str:
    return json.dumps(record) + "\n"
