"""Reading the SQLite databases in which some hosts keep their sessions. None is ever written."""

import os
import sqlite3
from contextlib import AbstractContextManager, closing

from holdover.hosts.base import Host, Transcript


class UnknownLayoutError(sqlite3.DatabaseError):
    """A database is another program's, or its host has changed its tables."""

    def __init__(self) -> None:
        super().__init__("it has no table of sessions that Holdover knows")


def latest_conversation(host: Host, path: str) -> Transcript | None:
    """The user's last conversation in a file, or else a subagent's; None in another's file."""
    try:
        found = host.conversations(path)
    except UnknownLayoutError:
        return None
    return ([one for one in found if not one.agent] or found)[-1] if found else None


def is_database(path: str) -> bool:
    """Whether a file is an SQLite database."""
    with open(path, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def open_database(path: str) -> AbstractContextManager[sqlite3.Connection]:
    """A read-only connection, for a `with` block."""
    escaped = os.path.abspath(path).replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return closing(sqlite3.connect(f"file:{escaped}?mode=ro", uri=True, timeout=0.3))


def table_names(db: sqlite3.Connection) -> set[str]:
    """The database's tables."""
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
