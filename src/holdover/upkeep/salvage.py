"""Reading what can still be read from a damaged database file."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

_SINGLE_STEPS = 2_000  # more rows than a few pages hold; past that, the steps double


def open_damaged(copy: Path, template: sqlite3.Connection) -> sqlite3.Connection:
    """Open a scratch copy. If its first page is lost, it is given the template's schema."""
    try:
        return _open(copy)
    except sqlite3.DatabaseError:
        _graft_schema(copy, template)
        return _open(copy)


class Rows:
    """The readable rows of one table. Afterwards, `is_whole` tells whether that was all."""

    def __init__(self, db: sqlite3.Connection, table: str, key: list[str] | None) -> None:
        self.db, self.table, self.key = db, table, key
        self.is_whole = True

    def __iter__(self) -> Iterator[sqlite3.Row]:
        if self.key is None:
            yield from self._by_rowid()
            return
        yield from self._until_error(f"SELECT * FROM {self.table} NOT INDEXED")
        if not self.is_whole:  # the rows beyond the damage
            order = ", ".join(f"{column} DESC" for column in self.key)
            yield from self._until_error(f"SELECT * FROM {self.table} ORDER BY {order}")

    def _until_error(self, query: str, *values: int) -> Iterator[sqlite3.Row]:
        try:
            yield from self.db.execute(query, values)
        except sqlite3.DatabaseError:
            self.is_whole = False

    def _by_rowid(self) -> Iterator[sqlite3.Row]:
        """One row a query, since an error also takes the row before it."""
        query = f"SELECT rowid, * FROM {self.table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
        start, misses = 0, 0
        while start < 1 << 62:
            try:
                row = self.db.execute(query, (start,)).fetchone()
            except sqlite3.DatabaseError:
                self.is_whole, misses = False, misses + 1
                start += 1 << max(0, misses - _SINGLE_STEPS)
                continue
            if row is None:
                return
            yield row
            start, misses = max(start, row[0]) + 1, 0


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.text_factory = lambda raw: raw.decode(errors="replace")
    try:
        db.execute("PRAGMA writable_schema=ON")  # also excuses a file that was cut short
        db.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        db.execute("EXPLAIN SELECT * FROM threads, events, memories")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def _graft_schema(path: Path, template: sqlite3.Connection) -> None:
    """The same migrations always put a table's root on the same page, so the rest can be found."""
    blank = path.with_name("blank.db")
    with closing(sqlite3.connect(blank)) as db:
        db.execute("PRAGMA user_version=1")
    first_page = bytearray(blank.read_bytes())
    first_page[28:32] = bytes(4)  # the page count; without one, SQLite goes by the file's size
    with path.open("r+b") as file:
        file.write(first_page)
        # Keeps the new schema's own pages clear of the tables' roots.
        (pages,) = template.execute("PRAGMA page_count").fetchone()
        file.truncate(max(file.seek(0, 2), pages * len(first_page)))
    path.with_name(path.name + "-wal").unlink(missing_ok=True)
    tables = template.execute("SELECT * FROM sqlite_schema WHERE type = 'table' AND rootpage")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA writable_schema=ON")
        db.executemany("INSERT INTO sqlite_schema VALUES (?, ?, ?, ?, ?)", map(tuple, tables))
