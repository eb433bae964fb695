"""Repairing a damaged database: back it up, salvage its rows, and rebuild what is derived."""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from holdover.handoffs.model import store
from holdover.journal.table import delete_unreadable, last_seq
from holdover.journal.threads import adopt_orphans, reset_cursors
from holdover.maintenance.backup import SAVED, backups_of
from holdover.memory.extraction import EXTRACTED
from holdover.memory.table import database_of, index_memories, select
from holdover.search.index import check_integrity, set_utility, write_state
from holdover.store import database
from holdover.store.database import DERIVED
from holdover.store.errors import HoldoverError
from holdover.store.files import make_private_folder
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_PARTS = ("", "-wal")

_SINGLE_STEPS = 2_000  # more rows than a few pages hold; past that, the steps double


def damage_in(db: sqlite3.Connection) -> str:
    """What is wrong with a database's tables, indexes or search index; '' if nothing."""
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        return " ".join(verdict.split())
    check_integrity(db)
    return ""


def repair(workspace: Workspace) -> list[str]:
    """Rebuild whichever databases are damaged, and say what was done. Run `index` afterwards."""
    workspace.close()
    home = Path(workspace.home)
    report = _repair(home / "memory.db", home, "user")
    # Another project's damage stops a purge here, and its folder may be gone.
    for place in (workspace, *workspace.other_projects()):
        try:
            lines = _repair(Path(place.project_folder, "project.db"), home, place.project_id)
        except HoldoverError as error:
            if place is workspace:
                raise
            report.append(f"{place.project_id} was left as it is: {error}.")
            continue
        if lines or (report and place is workspace):
            with place:
                _index_again(place)
        report += lines
    return report


def _repair(path: Path, home: Path, name: str) -> list[str]:
    if not ((path.exists() or database.was_made(str(path))) and _is_damaged(path)):
        return []
    is_lost = not path.stat().st_size
    backup = _back_up(path, home / "backups", name)
    salvaged, *restored = _rebuild(path, backup)
    if is_lost:
        shutil.rmtree(backup.parent)
        return [f"{path} was empty or missing.", *(restored or ["It had no backup."])]
    return [f"{path} is damaged. A copy is in {backup.parent}.", salvaged, *restored]


def _is_damaged(path: Path) -> bool:
    try:
        with closing(database.connect(str(path))) as db:
            return bool(damage_in(db))
    except sqlite3.DatabaseError as error:
        if not getattr(error, "sqlite_errorname", "").startswith((*_DAMAGE, "SQLITE_ERROR")):
            raise  # a lock or a full disk is not cured by rebuilding
        return True


def _back_up(path: Path, backups: Path, name: str) -> Path:
    make_private_folder(str(backups))
    if shutil.disk_usage(backups).free < 4 * path.stat().st_size:
        raise HoldoverError(f"Repairing {path} needs four times its size; free some disk space")
    folder = tempfile.mkdtemp(prefix=f"{time.strftime('%Y%m%d-%H%M%S')}-{name}-", dir=backups)
    return _copy(path, Path(folder))


def _copy(path: Path, folder: Path) -> Path:
    for part in _PARTS:
        if os.path.exists(f"{path}{part}"):
            shutil.copy2(f"{path}{part}", folder)
    return folder / path.name


def _rebuild(path: Path, backup: Path) -> list[str]:
    with (
        tempfile.TemporaryDirectory(dir=backup.parent) as scratch,
        closing(database.connect(os.path.join(scratch, "fresh.db"))) as fresh,
    ):
        with closing(_open_damaged(_copy(backup, Path(scratch)), fresh)) as damaged:
            report = _copy_tables(damaged, fresh, backups_of(path)[-1:])
        _replace(path, fresh)
    return report


def _copy_tables(
    damaged: sqlite3.Connection, fresh: sqlite3.Connection, backups: list[Path]
) -> list[str]:
    triggers = fresh.execute(
        "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"
    ).fetchall()
    tables = fresh.execute(
        "SELECT name, wr FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    ).fetchall()
    kept, incomplete = {}, []
    fresh.execute("PRAGMA foreign_keys=OFF")
    with database.Transaction(fresh):
        for name, _ in triggers:  # their effects are among the rows already
            fresh.execute(f"DROP TRIGGER {name}")
        for table, is_keyed in tables:
            if table not in DERIVED:
                kept[table], is_whole = _copy_rows(damaged, fresh, table, is_keyed)
                incomplete += [] if is_whole else [table]
        restored = [_restore(backup, fresh, incomplete) for backup in backups if incomplete]
        _mend_references(fresh)
        _set_cursors(fresh, incomplete)
        for _, definition in triggers:
            fresh.execute(definition)
    counts = ", ".join(f"{kept[table]:,} {table}" for table in ("events", "memories", "handoffs"))
    loss = f"Parts of these could not be read: {', '.join(incomplete)}." if incomplete else ""
    return [f"Kept {counts}. {loss or 'Nothing was lost.'}", *restored]


def _restore(backup: Path, fresh: sqlite3.Connection, tables: list[str]) -> str:
    """Fill the gaps in these tables. What could be read is newer, and stays."""
    with closing(sqlite3.connect(backup)) as saved:
        saved.row_factory = sqlite3.Row
        counts = {
            table: _copy_rows(saved, fresh, table, False)[0] for table in tables if table in SAVED
        }
    memories = counted(counts.get("memories", 0), "memory", "memories")
    return f"Restored {memories} and {counted(counts.get('handoffs', 0), 'handoff')} from {backup}."


def _copy_rows(
    damaged: sqlite3.Connection, fresh: sqlite3.Connection, table: str, is_keyed: bool
) -> tuple[int, bool]:
    columns = fresh.execute(f"PRAGMA table_info({table})").fetchall()
    key = [column["name"] for column in sorted(columns, key=lambda c: c["pk"]) if column["pk"]]
    rows, count = _Rows(damaged, table, key if is_keyed else None), 0
    for row in rows:
        fields = dict(row)
        names = [column["name"] for column in columns if column["name"] in fields]
        slots = ", ".join(f":{name}" for name in names)
        statement = f"INSERT OR IGNORE INTO {table} ({', '.join(names)}) VALUES ({slots})"
        count += fresh.execute(statement, fields).rowcount
    return count, rows.is_whole


def _mend_references(db: sqlite3.Connection) -> None:
    """Events whose thread is lost get a new one; other rows go with what they belonged to."""
    delete_unreadable(db)
    adopt_orphans(db)
    references = db.execute(
        'SELECT child.name, link."from", link."table",'
        ' coalesce(link."to", (SELECT name FROM pragma_table_info(link."table") WHERE pk))'
        " FROM sqlite_schema AS child, pragma_foreign_key_list(child.name) AS link"
        " WHERE child.type = 'table'"
    ).fetchall()
    for child, column, parent, key in references:
        db.execute(f"DELETE FROM {child} WHERE {column} NOT IN (SELECT {key} FROM {parent})")


def _set_cursors(db: sqlite3.Connection, incomplete: list[str]) -> None:
    write_state(db, EXTRACTED, last_seq(db))  # or old corrections would be acted on twice
    # Transcripts can make up for lost events, unless a lost one may have been a purge's marker.
    was_purged = "withheld" in incomplete or db.execute("SELECT 1 FROM withheld").fetchone()
    if "events" in incomplete and not was_purged:
        reset_cursors(db)


def _replace(path: Path, fresh: sqlite3.Connection) -> None:
    """Through SQLite where the file opens, so that other processes see one change under a lock."""
    try:
        with closing(sqlite3.connect(path, timeout=10)) as live:
            fresh.backup(live)
    except sqlite3.DatabaseError:
        database.delete(str(path))
        with closing(database.connect(str(path))) as live:
            fresh.backup(live)


def _index_again(workspace: Workspace) -> None:
    """What `index` does not do: memories and handoffs are indexed as they are written."""
    for memory in select(workspace, "state = 'live'"):
        index_memories(database_of(workspace, memory), [memory])
    for handoff_id, at in workspace.db.execute("SELECT id, at FROM handoffs").fetchall():
        store(workspace.db, handoff_id, at=at)
    for subject, utility in workspace.db.execute(
        "SELECT subject, utility FROM utilities"
    ).fetchall():
        set_utility(workspace.db, subject, utility)


def _open_damaged(copy: Path, template: sqlite3.Connection) -> sqlite3.Connection:
    """Open a scratch copy. If its first page is lost, it is given the template's schema."""
    try:
        return _open(copy)
    except sqlite3.DatabaseError:
        _graft_schema(copy, template)
        return _open(copy)


class _Rows:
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
