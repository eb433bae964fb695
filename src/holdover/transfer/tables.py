"""Which tables an export holds, and how a row is written in it."""

import json
import sqlite3
from functools import lru_cache
from typing import Any

from holdover.journal.redaction import redact_all

FORMAT, VERSION = "holdover", 1

# Rows of these travel inside the record of their thread or their memory. The order matters:
# triggers make trials from the first two, which the exported ones then replace.
OF_THREADS = ("injected", "skill_events", "trials", "thread_marks", "studied_threads")
OF_MEMORIES = ("memory_versions", "memory_occurrences")
# Each row of these is a record by itself, and is imported unless its key is taken.
PLAIN = (
    "studied_messages",
    "skill_standing",
    "utilities",
    "restore_shifts",
    "promotions",
    "promotion_sources",
    "command_failures",
)
_MERGED = ("withheld", "threads", "events", "memories", "handoffs")
EXPORTED = (*_MERGED, *OF_THREADS, *OF_MEMORIES, *PLAIN)
# These describe one home's dealings with a server, and would mislead any other home. A trigger
# lists the lessons again as they are imported.
UNEXPORTED = ("sync_state", "sync_links", "sync_handoffs", "lessons")

Row = dict[str, Any]

_JSON = {
    **dict.fromkeys(("data", "cursor", "saved", "snapshot", "verification", "files"), dict),
    "tags": list,
}
_WORDS = ("text", "output", "content", "context", "wording", "command", "error", "cure", *_JSON)
_TYPES = {"TEXT": str, "INTEGER": int, "REAL": int | float}


@lru_cache(maxsize=64)
def columns_of(db: sqlite3.Connection, table: str) -> dict[str, str]:
    """A table's columns, each with its type."""
    return {row["name"]: row["type"] for row in db.execute(f"PRAGMA table_info({table})")}


def exported(row: sqlite3.Row, *without: str) -> Row:
    """A stored row as plain data. Redaction may have learned more since it was written."""
    fields = {name: value for name, value in dict(row).items() if name not in without}
    return _redacted({n: json.loads(v) if n in _JSON else v for n, v in fields.items()})


def stored(db: sqlite3.Connection, table: str, fields: Row) -> Row:
    """The reverse. Raises ValueError for a field that the table could not hold."""
    columns = columns_of(db, table)
    for name, value in fields.items():
        if name not in columns:
            raise ValueError(f"{table} have no field {name!r}")
        if value is not None and not isinstance(value, _JSON.get(name) or _TYPES[columns[name]]):
            raise ValueError(f"the field {name!r} has the wrong type")
    # Only the journal holds what hosts wrote, which need not be valid Unicode.
    escape = table in ("threads", "events")
    return {
        name: json.dumps(value, ensure_ascii=escape) if name in _JSON else value
        for name, value in _redacted(fields).items()
    }


def insert(db: sqlite3.Connection, table: str, fields: Row, *, replace: bool = False) -> bool:
    """Add a row, and return whether anything was written. One with its key stays, or is updated."""
    row = stored(db, table, fields)
    assignments = ", ".join(f"{name} = excluded.{name}" for name in row)
    statement = (
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        f" ON CONFLICT DO {f'UPDATE SET {assignments}' if replace else 'NOTHING'}"
    )
    return db.execute(statement, tuple(row.values())).rowcount > 0


def _redacted(fields: Row) -> Row:
    return fields | {name: redact_all(fields[name]) for name in _WORDS if name in fields}
