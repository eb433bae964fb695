"""The compiled copies of all skills, in a database of their own that can always be rebuilt.

Projects share it, so a skill is compiled once, and compiling never locks a journal.
"""

import json
import os
import sqlite3
from typing import Any

from holdover.store.files import make_private_folder, remove

# Change the number whenever compiling gives other results, as with new weights or word lists.
_FILE = "skills-4.db"
WEIGHT_UNIT = 0.001  # whole numbers parse faster
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp INTEGER NOT NULL,
    digest TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, is_core INTEGER NOT NULL,
    is_manual INTEGER NOT NULL, globs TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS copies (
    id INTEGER PRIMARY KEY, faults TEXT NOT NULL, weights TEXT NOT NULL, data TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS heads (
    term TEXT, id INTEGER, weight REAL NOT NULL, is_cue INTEGER NOT NULL, PRIMARY KEY (term, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS vectors (
    id INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL
);
PRAGMA user_version = 1;
COMMIT;
"""


def open_index(home: str, timeout: float) -> sqlite3.Connection:
    """The index, created if need be. Where the home cannot hold one, it lives in memory."""
    path = _path(home)
    try:
        if not os.path.exists(path):
            make_private_folder(os.path.dirname(path))
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError:
        path = ":memory:"
    db = sqlite3.connect(path, timeout=timeout, isolation_level=None)
    try:
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.executescript("PRAGMA auto_vacuum=FULL; PRAGMA synchronous=OFF;" + _SCHEMA)
    except sqlite3.Error:
        db.close()
        raise
    return db


def is_damage(error: BaseException | None) -> bool:
    """Whether an error means that the file is corrupt, and not merely busy."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    )


def discard_index(home: str) -> None:
    """Delete the index. The next use builds it again."""
    remove(_path(home))


def read_column(db: sqlite3.Connection, file_id: int, column: str) -> Any:
    """A file's `faults`, `weights` or `data`."""
    row = db.execute(f"SELECT {column} FROM copies WHERE id = ?", (file_id,)).fetchone()
    return json.loads(row[0]) if row else None


def _path(home: str) -> str:
    return os.path.join(home, "compiled", _FILE)
