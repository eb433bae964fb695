"""Reading another program's SQLite database, whatever columns it has, without touching it."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from holdover.handoffs.read import as_lines
from holdover.journal.events import parse_time
from holdover.store.errors import HoldoverError

_MAGIC = b"SQLite format 3\0"


class Fields(dict[str, Any]):
    """A row, or a JSON object, in which any field may be missing or of an odd type."""

    def text(self, *names: str) -> str:
        """The first of these fields that says anything."""
        texts = ("; ".join(as_lines(self.get(name))) for name in names)
        return next(filter(None, texts), "")

    def lines(self, name: str) -> list[str]:
        """A field that holds a list, as JSON or one entry a line."""
        value = self.get(name)
        if isinstance(value, str):
            try:
                value = json.loads(value)
            except (ValueError, RecursionError):
                value = [line.strip().removeprefix("- ") for line in value.splitlines()]
        return as_lines(value)

    def time(self, *names: str) -> float:
        """The first of these fields that is a time. SQLite writes UTC without saying so."""
        for value in map(self.get, names):
            if seconds := parse_time(value):
                if not isinstance(value, str):
                    return seconds
                written = datetime.fromisoformat(value)
                return written.replace(tzinfo=written.tzinfo or UTC).timestamp()
        return 0.0


@contextmanager
def copy_of(path: Path) -> Iterator[sqlite3.Connection]:
    """A private copy, opened. Even a read-only connection would leave files beside the source."""
    with tempfile.TemporaryDirectory() as folder:
        copy, original = Path(folder, "copy.db"), path.resolve()
        shutil.copyfile(original, copy)
        if (log := Path(f"{original}-wal")).is_file():
            shutil.copyfile(log, f"{copy}-wal")
        with closing(sqlite3.connect(copy)) as db:
            db.row_factory = sqlite3.Row
            db.text_factory = lambda raw: raw.decode(errors="replace")
            yield db


def table_names(path: Path) -> set[str]:
    """The tables of a file; none if it is no database."""
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            return set()
    with copy_of(path) as db:
        return {row.text("name") for row in rows_of(db, "sqlite_master", path)}


def rows_of(db: sqlite3.Connection, table: str, path: Path) -> Iterator[Fields]:
    """A table's rows; none if it is missing."""
    try:
        if db.execute(f"PRAGMA table_info({table})").fetchall():
            for row in db.execute(f"SELECT * FROM {table}"):
                yield Fields({name: _decoded(value) for name, value in dict(row).items()})
    except sqlite3.DatabaseError as error:
        cure = "stop the program that writes it and try again, or repair it"
        raise HoldoverError(f"{path} cannot be read ({error}); {cure}") from error


def _decoded(value: object) -> object:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
