"""Exporting: all data as JSON Lines, or the memories in force as Markdown."""

import json
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from holdover.hosts.transcript_files import parse_record
from holdover.journal import marks, pauses
from holdover.journal.redaction import redact
from holdover.memory import model
from holdover.memory.model import PROJECT_SCOPE, USER_SCOPE, Memory
from holdover.memory.table import select
from holdover.store.database import schema_version
from holdover.store.errors import HoldoverError
from holdover.store.files import remove
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.dates import local_day
from holdover.transfer import tables
from holdover.transfer.restore_export import is_archive
from holdover.transfer.tables import Row, exported

TITLE = "Memories of "


def write_export(path: Path, lines: Iterable[str]) -> None:
    """Write a file that only the user can read. An older export stays until this one is whole."""
    path = path.expanduser()
    if not path.resolve().parent.is_dir() or (path.exists() and not path.is_file()):
        raise HoldoverError(f"{path} cannot be written as a file; name one in an existing folder")
    if path.exists() and not _is_replaceable(path):
        raise HoldoverError(f"{path} exists and is no export; delete it, or name another file")
    handle, draft = tempfile.mkstemp(".tmp", dir=path.resolve().parent)
    try:
        with open(handle, "w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.writelines(lines)
        os.replace(draft, path.resolve())
    finally:
        remove(draft)


def archive_lines(workspace: Workspace) -> Iterator[str]:
    """A header, a line for each record, and a last line that proves the file whole."""
    header = {"format": tables.FORMAT, "version": tables.VERSION, "schema": schema_version()}
    yield _line(header | {"project": workspace.project_id, "root": workspace.root})
    count = 0
    for scope, db in zip((PROJECT_SCOPE, USER_SCOPE), workspace.databases(), strict=False):
        db.execute("BEGIN")  # one snapshot, while hooks go on writing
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


def markdown_lines(workspace: Workspace) -> Iterator[str]:
    """A section for each scope and type, the newest memory first."""
    memories = sorted(select(workspace, "state = 'live'"), key=lambda memory: -memory.at)
    titles = {
        PROJECT_SCOPE: f"{TITLE}{_escaped(os.path.basename(workspace.root))}",
        USER_SCOPE: "Memories for all projects",
    }
    for scope, title in titles.items():
        in_scope = [memory for memory in memories if memory.scope == scope]
        if in_scope or scope == PROJECT_SCOPE:
            yield f"# {title}\n\n"
        for kind in model.TYPES:
            if entries := [_entry(memory) for memory in in_scope if memory.type == kind]:
                yield f"## {kind.replace('_', ' ').capitalize()}\n\n{''.join(entries)}\n"


def _is_replaceable(path: Path) -> bool:
    """`export` typed for `import` must not destroy the source."""
    with path.open("rb") as file:
        first = file.readline(10_000)
    return (
        not first
        or first.startswith(f"# {TITLE}".encode())
        or is_archive(parse_record(first) or {})
    )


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
        for span in pauses.spans_of(workspace.home, scope):
            yield {"of": name, **pauses.for_another_home(scope, span)._asdict()}


def _line(record: Row) -> str:
    return json.dumps(record) + "\n"


def _entry(memory: Memory) -> str:
    day = local_day(memory.at)
    details = {
        "Source": f"{memory.speaker}, {day}, {memory.marker}, {short(memory.id)}",
        "Context": memory.context,
        "Files": ", ".join(memory.files),
        "Tags": ", ".join(memory.tags),
    }
    lines = [f"- {_escaped(memory.content, '  ')}"]
    lines += [f"  - {name}: {_escaped(text, '    ')}" for name, text in details.items() if text]
    return "\n".join(lines) + "\n"


def _escaped(text: str, indent: str = "") -> str:
    """Text that a viewer shows as it is: no markup, image or heading of its own."""
    text = re.sub(r"[\\`*<\[&~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", redact(text))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [
        re.sub(r"^(?=[#>=+|-])|(?<=^\d)(?=[.)] )|(?<=^\d\d)(?=[.)] )", r"\\", x) for x in lines
    ]
    return f"\\\n{indent}".join(lines)
