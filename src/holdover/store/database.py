"""Opening and migrating SQLite databases. The user's and each project's have the same schema."""

import os
import sqlite3
import time
from contextlib import closing, suppress

from holdover.store.errors import HoldoverError
from holdover.store.files import make_private_folder, remove

MIGRATIONS = os.path.join(os.path.dirname(__file__), "migrations")
IN_MEMORY = ":memory:"
LISTED = "(SELECT value FROM json_each(?))"  # for `IN`, with a JSON list as the parameter
_MADE = ".made"  # an empty file beside a database, which tells a lost one from a new one
_QUICK_TO_MIGRATE = 4_000_000  # bytes of database

# These are rebuilt from the others, from git and from files, or matter only for minutes.
DERIVED = (
    *("documents", "document_groups", "document_terms", "document_files", "vocabulary", "vectors"),
    *("questions", "indexed_commits", "changed_events", "index_state", "artifacts", "gleanings"),
)


class Transaction:
    """A write transaction, for `with`. Inside another one it joins that one."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.outermost = not db.in_transaction

    def __enter__(self) -> sqlite3.Connection:
        if self.outermost:
            # Taking the lock at once lets SQLite wait for it; upgrading a read lock cannot wait.
            self.db.execute("BEGIN IMMEDIATE")
        return self.db

    def __exit__(self, error: object, *_: object) -> None:
        if not self.outermost:
            return
        try:
            if error is None:
                self.db.commit()
        finally:
            self.db.rollback()


def connect(path: str, *, timeout: float = 10.0, in_hook: bool = False) -> sqlite3.Connection:
    """Open a database, creating or migrating it. A hook never starts a long migration."""
    if path != IN_MEMORY and not os.path.exists(path):
        make_private_folder(os.path.dirname(path))
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    db = _open(path, timeout)
    try:
        if not in_hook and _lacks_room_to_share(db):
            db.close()
            db = _open(path, timeout)
            db.execute("PRAGMA locking_mode=EXCLUSIVE")  # so it can at least be read
        if pending := _pending_migrations(db, path):
            # In this order, since another process may be making it now.
            if was_made(path) and not _version(db):
                raise _emptied(path)
            if in_hook and path != IN_MEMORY and _is_slow(path, pending):
                raise HoldoverError(f"{path} needs an upgrade; run `holdover index`")
            _migrate(db, pending, timeout)
        if (pending or not in_hook) and path != IN_MEMORY:
            with suppress(OSError):
                os.close(os.open(path + _MADE, os.O_CREAT | os.O_WRONLY, 0o600))
        db.executescript("PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON")
    except BaseException:
        db.close()
        raise
    return db


def connect_to_read(path: str) -> sqlite3.Connection:
    """Open a database without needing to write to its folder. One never made reads as empty."""
    if not os.path.exists(path):
        if was_made(path):
            raise _emptied(path)
        return connect(IN_MEMORY)
    if os.access(os.path.dirname(path), os.W_OK) and os.access(path, os.W_OK):
        return connect(path)
    from pathlib import Path  # slow to import, and no hook reads a read-only home

    # Without a write-ahead log to read, SQLite would try to create one.
    mode = "mode=ro" if os.path.exists(path + "-shm") else "immutable=1"
    db = _open(f"{Path(path).absolute().as_uri()}?{mode}", 10.0)
    try:
        if _pending_migrations(db, path):
            raise HoldoverError(f"{path} needs an upgrade; make it writable, run `holdover index`")
    except BaseException:
        db.close()
        raise
    return db


def delete(path: str) -> None:
    """Remove a database, so that a new one can be made in its place."""
    for part in (_MADE, "-wal", "-shm", ""):
        remove(path + part)


def was_made(path: str) -> bool:
    """Whether the database at this path has once had its tables."""
    return os.path.exists(path + _MADE)


def exercise_sqlite() -> None:
    """Run the library's usual code once, so that its pages are mapped before they are needed."""
    with closing(sqlite3.connect(IN_MEMORY)) as db:
        db.executescript("CREATE TABLE t (a PRIMARY KEY); SELECT * FROM t WHERE a = 1")


def schema_version() -> int:
    """The version that this code reads and writes."""
    return _migrations()[-1][0]


def _open(path: str, timeout: float) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=timeout, isolation_level=None, uri=path.startswith("file:"))
    db.row_factory = sqlite3.Row
    return db


def _emptied(path: str) -> sqlite3.DatabaseError:
    error = sqlite3.DatabaseError(f"damaged: {path} has been emptied or deleted")
    error.sqlite_errorcode, error.sqlite_errorname = sqlite3.SQLITE_CORRUPT, "SQLITE_CORRUPT"
    return error


def _lacks_room_to_share(db: sqlite3.Connection) -> bool:
    """Whether the disk is too full for the file through which connections share a database."""
    try:
        _version(db)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_IOERR_SHMSIZE:
            raise
        return True
    return False


def _migrations() -> list[tuple[int, str]]:
    names = [name for name in os.listdir(MIGRATIONS) if name.endswith(".sql")]
    return sorted((int(name.partition("_")[0]), name) for name in names)


def _is_slow(path: str, pending: list[tuple[int, str]]) -> bool:
    """A migration that is named `.quick.sql` reads no rows, so it is quick in any database."""
    reads_rows = not all(name.endswith(".quick.sql") for _, name in pending)
    return reads_rows and os.path.getsize(path) > _QUICK_TO_MIGRATE


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _pending_migrations(db: sqlite3.Connection, path: str) -> list[tuple[int, str]]:
    version, known = _version(db), _migrations()
    if version > known[-1][0]:
        raise HoldoverError(
            f"{path} was written by a newer Holdover (format {version}, this one reads up to "
            f"{known[-1][0]}); upgrade Holdover and restart your agent"
        )
    return [(number, name) for number, name in known if number > version]


def _migrate(db: sqlite3.Connection, pending: list[tuple[int, str]], timeout: float) -> None:
    _enter_wal_mode(db, timeout)
    for number, name in pending:
        with open(os.path.join(MIGRATIONS, name), encoding="utf-8") as file:
            lines = file.readlines()
        with Transaction(db):
            if _version(db) >= number:  # another process got here first
                continue
            statement = ""
            for line in lines:  # executescript() would end the transaction
                statement += line
                if sqlite3.complete_statement(statement):
                    db.execute(statement)
                    statement = ""
            db.execute(f"PRAGMA user_version={number}")


def _enter_wal_mode(db: sqlite3.Connection, timeout: float) -> None:
    # When several processes switch mode at once, SQLite fails without waiting.
    give_up = time.monotonic() + timeout
    while True:
        try:
            db.executescript(
                "PRAGMA synchronous=NORMAL; PRAGMA auto_vacuum=INCREMENTAL; PRAGMA journal_mode=WAL"
            )
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.005)
