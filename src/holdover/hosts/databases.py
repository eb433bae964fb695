"""Reading the SQLite databases in which some hosts keep their sessions. None is ever written."""

import os
import sqlite3
from contextlib import AbstractContextManager, closing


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
