"""Rebuilding a damaged database: a backup, the rows that can be read, and all that is derived."""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from holdover.continuity.handoffs.storing import store
from holdover.memory.rows import database_of, select
from holdover.memory.writing import index_memory
from holdover.search.index import set_utility, write_state
from holdover.store import database
from holdover.store.errors import HoldoverError
from holdover.store.files import make_private_folder
from holdover.store.tables import DERIVED
from holdover.store.workspace import Workspace
from holdover.upkeep.salvage import Rows, open_damaged

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_PARTS = ("", "-wal")


def damage_in(db: sqlite3.Connection) -> str:
    """What is wrong with a database's tables, indexes or search index; '' if nothing."""
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        return " ".join(verdict.split())
    db.execute("INSERT INTO document_terms (document_terms, rank) VALUES ('integrity-check', 1)")
    return ""


def repair(workspace: Workspace) -> list[str]:
    """Rebuild whichever databases are damaged, and say what was done. Run `index` afterwards."""
    workspace.close()
    report = []
    for name, path in (
        ("user", Path(workspace.home, "memory.db")),
        (workspace.project_id, Path(workspace.project_folder, "project.db")),
    ):
        if path.exists() and _is_damaged(path):
            backup = _back_up(path, Path(workspace.home, "backups"), name)
            report.append(f"{path} is damaged. A copy is in {backup.parent}.")
            report += _rebuild(path, backup)
    if report:
        _index_again(workspace)
    return report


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
        with closing(open_damaged(_copy(backup, Path(scratch)), fresh)) as damaged:
            report = _copy_tables(damaged, fresh)
        _replace(path, fresh)
    return report


def _copy_tables(damaged: sqlite3.Connection, fresh: sqlite3.Connection) -> list[str]:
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
        _mend_references(fresh)
        _set_cursors(fresh, incomplete)
        for _, definition in triggers:
            fresh.execute(definition)
    counts = ", ".join(f"{kept[table]:,} {table}" for table in ("events", "memories", "handoffs"))
    loss = f"Parts of these could not be read: {', '.join(incomplete)}." if incomplete else ""
    return [f"Kept {counts}. {loss or 'Nothing was lost.'}"]


def _copy_rows(
    damaged: sqlite3.Connection, fresh: sqlite3.Connection, table: str, is_keyed: bool
) -> tuple[int, bool]:
    columns = fresh.execute(f"PRAGMA table_info({table})").fetchall()
    key = [column["name"] for column in sorted(columns, key=lambda c: c["pk"]) if column["pk"]]
    rows, count = Rows(damaged, table, key if is_keyed else None), 0
    for row in rows:
        fields = dict(row)
        names = [column["name"] for column in columns if column["name"] in fields]
        slots = ", ".join(f":{name}" for name in names)
        statement = f"INSERT OR IGNORE INTO {table} ({', '.join(names)}) VALUES ({slots})"
        count += fresh.execute(statement, fields).rowcount
    return count, rows.is_whole


def _mend_references(db: sqlite3.Connection) -> None:
    """Events whose thread is lost get a new one; other rows go with what they belonged to."""
    db.execute("DELETE FROM events WHERE NOT json_valid(data)")
    db.execute(
        "INSERT INTO threads (id, session, agent, host, started, updated)"
        " SELECT thread, 'salvaged-' || thread, '', '', min(at), max(at) FROM events"
        " WHERE thread NOT IN (SELECT id FROM threads) GROUP BY thread"
    )
    references = db.execute(
        'SELECT child.name, link."from", link."table",'
        ' coalesce(link."to", (SELECT name FROM pragma_table_info(link."table") WHERE pk))'
        " FROM sqlite_schema AS child, pragma_foreign_key_list(child.name) AS link"
        " WHERE child.type = 'table'"
    ).fetchall()
    for child, column, parent, key in references:
        db.execute(f"DELETE FROM {child} WHERE {column} NOT IN (SELECT {key} FROM {parent})")


def _set_cursors(db: sqlite3.Connection, incomplete: list[str]) -> None:
    (last,) = db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()
    write_state(db, "lessons", last)  # or old corrections would be acted on twice
    # Transcripts can make up for lost events, unless a lost one may have been a purge's marker.
    was_purged = "withheld" in incomplete or db.execute("SELECT 1 FROM withheld").fetchone()
    if "events" in incomplete and not was_purged:
        db.execute("UPDATE threads SET cursor = '{}'")


def _replace(path: Path, fresh: sqlite3.Connection) -> None:
    """Through SQLite where the file opens, so that other processes see one change under a lock."""
    try:
        with closing(sqlite3.connect(path, timeout=10)) as live:
            fresh.backup(live)
    except sqlite3.DatabaseError:
        for part in ("-wal", "-shm", ""):
            Path(f"{path}{part}").unlink(missing_ok=True)
        with closing(database.connect(str(path))) as live:
            fresh.backup(live)


def _index_again(workspace: Workspace) -> None:
    """What `index` does not do: memories and handoffs are indexed as they are written."""
    for memory in select(workspace, "state = 'live'"):
        index_memory(database_of(workspace, memory), memory)
    for handoff_id, at in workspace.db.execute("SELECT id, at FROM handoffs").fetchall():
        store(workspace.db, handoff_id, at=at)
    for subject, utility in workspace.db.execute(
        "SELECT subject, utility FROM utilities"
    ).fetchall():
        set_utility(workspace.db, subject, utility)
