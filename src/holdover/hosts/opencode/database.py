"""OpenCode's database of sessions, which is only ever read.

A conversation in it has the path `<database>#<session>`.
"""

import os
import sqlite3
from collections.abc import Iterator
from typing import Any

from holdover.hosts.base import Transcript

_SESSIONS = """
WITH RECURSIVE line (id, directory, updated, top, parent) AS (
    SELECT id, directory, time_updated, id, parent_id FROM session WHERE {}
    UNION SELECT line.id, line.directory, updated, session.id, session.parent_id
    FROM line JOIN session ON session.id = line.parent
) SELECT id, directory, top FROM line WHERE parent IS NULL ORDER BY updated"""


def default_path() -> str:
    """Where OpenCode keeps its sessions."""
    base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "opencode", os.environ.get("OPENCODE_DB") or "opencode.db")


def is_database(path: str) -> bool:
    """Whether a file is an SQLite database."""
    with open(path, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def find(path: str, session: str) -> Transcript | None:
    """One conversation. That of a subagent, however deep, belongs to the user's session."""
    return next(_conversations(path, "id = ?", session), None)


def conversations(path: str) -> list[Transcript]:
    """Every conversation, oldest first; none in a database that is not OpenCode's."""
    try:
        return list(_conversations(path, "1"))
    except sqlite3.DatabaseError:
        return []


def messages(path: str, session: str, since: int) -> Iterator[dict[str, Any]]:
    """A session's messages from a time on, each with its `info` and `parts` still as JSON."""
    db = _open(path)
    try:
        rows = db.execute(
            "SELECT id, time_created, data FROM message WHERE session_id = ? AND time_created >= ?"
            " ORDER BY time_created, id",
            (session, since),
        )
        for message, created, info in rows:
            parts = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (message,))
            yield {"id": message, "created": created, "info": info, "parts": [p for (p,) in parts]}
    finally:
        db.close()


def missing(path: str, ids: list[str]) -> list[str]:
    """Those of these messages that have been deleted."""
    query = f"SELECT id FROM message WHERE id IN ({', '.join('?' * len(ids))})"
    present = {message for (message,) in _rows(path, query, *ids)}
    return [message for message in ids if message not in present]


def _conversations(path: str, condition: str, *values: str) -> Iterator[Transcript]:
    rows = _rows(path, _SESSIONS.format(condition), *values) if os.path.isfile(path) else []
    for session, folder, top in rows:
        yield Transcript(f"{path}#{session}", top, folder, "" if top == session else session)


def _rows(path: str, query: str, *values: str) -> list[Any]:
    db = _open(path)
    try:
        return db.execute(query, values).fetchall()
    finally:
        db.close()


def _open(path: str) -> sqlite3.Connection:
    escaped = os.path.abspath(path).replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return sqlite3.connect(f"file:{escaped}?mode=ro", uri=True, timeout=0.3)
