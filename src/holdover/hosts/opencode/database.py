"""OpenCode's database of sessions. Versions 1 and 2 have tables of their own in the same file.

A conversation in it has the path `<database>#<session>`.
"""

import os
import sqlite3
from collections.abc import Iterator
from typing import Any

from holdover.hosts.base import Transcript
from holdover.hosts.databases import UnknownLayoutError, open_database, table_names

_MESSAGES = {"session": "message", "session_v2": "session_message"}  # by the table of sessions
_SESSIONS = """
WITH RECURSIVE line (id, directory, updated, top, parent) AS (
    SELECT id, directory, time_updated, id, parent_id FROM {table} WHERE {condition}
    UNION SELECT line.id, line.directory, updated, above.id, above.parent_id
    FROM line JOIN {table} AS above ON above.id = line.parent
) SELECT updated, '{table}', id, directory, top FROM line WHERE parent IS NULL"""
_OF_VERSION_1 = """SELECT id, time_created, data FROM message
WHERE session_id = ? AND time_created >= ? ORDER BY time_created, id"""
_OF_VERSION_2 = """SELECT id, time_created, type, data FROM session_message
WHERE session_id = ? AND time_created >= ? ORDER BY seq"""


def default_path() -> str:
    """Where OpenCode keeps its sessions."""
    base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "opencode", os.environ.get("OPENCODE_DB") or "opencode.db")


def find(path: str, session: str) -> Transcript | None:
    """One conversation. That of a subagent, however deep, belongs to the user's session."""
    return next(iter(conversations(path, session)), None) if os.path.isfile(path) else None


def conversations(path: str, session: str = "") -> list[Transcript]:
    """Every conversation, or one, oldest first."""
    with open_database(path) as db:
        if not session and not _session_tables(db):
            raise UnknownLayoutError
        return [
            Transcript(f"{path}#{name}", top, folder, "" if top == name else name)
            for _, _, name, folder, top in _sessions(db, session)
        ]


def messages(path: str, session: str, since: int) -> Iterator[dict[str, Any]]:
    """A session's messages from a time on, still as JSON.

    One of version 1 has `info` and `parts`, and one of version 2 has `type` and `data`.
    """
    with open_database(path) as db:
        tables = [row[1] for row in _sessions(db, session)]
        for row in db.execute(_OF_VERSION_2, (session, since)) if "session_v2" in tables else ():
            yield dict(zip(("id", "created", "type", "data"), row, strict=True))
        for row in db.execute(_OF_VERSION_1, (session, since)) if "session" in tables else ():
            parts = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", row[:1])
            yield {"id": row[0], "created": row[1], "info": row[2], "parts": [p for (p,) in parts]}


def missing(path: str, ids: list[str]) -> list[str]:
    """Those of these messages that have been deleted."""
    with open_database(path) as db:
        query = f"SELECT id FROM {{}} WHERE id IN ({', '.join('?' * len(ids))})"
        tables = [_MESSAGES[table] for table in _session_tables(db)]
        present = {found for table in tables for (found,) in db.execute(query.format(table), ids)}
    return [message for message in ids if message not in present]


def version(path: str) -> str:
    """The version of OpenCode that began the latest session."""
    with open_database(path) as db:
        for _, table, session, *_ in _sessions(db, "")[-1:]:
            query = f"SELECT version FROM {table} WHERE id = ?"
            return str(db.execute(query, (session,)).fetchone()[0])
    return ""


def _session_tables(db: sqlite3.Connection) -> list[str]:
    present = table_names(db)
    return [table for table, messages in _MESSAGES.items() if {table, messages} <= present]


def _sessions(db: sqlite3.Connection, session: str) -> list[Any]:
    """Version 2 copies the sessions of version 1. The copy that was used last counts."""
    condition, values = ("id = ?", [session]) if session else ("1", [])
    queries = (_SESSIONS.format(table=table, condition=condition) for table in _session_tables(db))
    rows = sorted(row for query in queries for row in db.execute(query, values))
    return sorted({row[2]: row for row in rows}.values())
