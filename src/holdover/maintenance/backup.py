"""A small rotating backup of what no transcript can bring back. No hook writes it."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from holdover.journal.log import log
from holdover.store.files import make_private_folder
from holdover.store.workspace import Workspace

_KEPT = 3  # days' backups of each database
_THREAD = "id, session, agent, host, transcript, root, started, updated"
_HIDDEN = "state IN ('purged', 'forgotten')"
# Each table, and which of its rows. A hidden event's row keeps a transcript from bringing it back.
SAVED = {
    **dict.fromkeys(("memories", "memory_versions", "memory_occurrences", "lessons"), "true"),
    **dict.fromkeys(("studied_messages", "withheld", "promotions", "promotion_sources"), "true"),
    **dict.fromkeys(("sync_state", "sync_links", "sync_handoffs", "skill_standing"), "true"),
    "handoffs": "saved != '{}'",
    "events": _HIDDEN,
    "threads": f"id IN (SELECT thread FROM live.events WHERE {_HIDDEN})",
}


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Bring today's backups up to date."""
    progress("Backing up")
    renew_backups(workspace)
    return {}


def renew_backups(workspace: Workspace) -> None:
    """Back up the project and the user's scope, as is due when a repair must not undo a change."""
    for db in workspace.databases():
        back_up(path_of(db))


def back_up_changed(home: str) -> None:
    """Back up each database in the home that has changed since its last backup."""
    for path in [*Path(home).glob("memory.db"), *Path(home).glob("projects/*/project.db")]:
        last = backups_of(path)[-1:]
        try:
            changed = max(part.stat().st_mtime for part in path.parent.glob(f"{path.name}*"))
            if not last or last[0].stat().st_mtime < changed:
                back_up(path)
        except (OSError, ValueError):  # a purge or the user has just deleted it
            continue


def back_up(path: Path) -> None:
    """Write today's backup of a database, and drop the oldest. A failure is only logged."""
    target = _todays(path)
    draft = target.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        make_private_folder(str(target.parent))
        # It is there before anything is read, so a purge that comes later finds and deletes it.
        draft.touch(0o600)
        if _copy(path, draft):
            draft.replace(target)
            for old in backups_of(path)[:-_KEPT]:
                old.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        home = path.parent if path.name == "memory.db" else path.parents[2]
        log(str(home), "note", f"{path} was not backed up: {error}")
    finally:
        draft.unlink(missing_ok=True)


def discard_backups(path: Path) -> None:
    """Delete a database's backups, also one that is being written."""
    for file in path.parent.glob(f"backups/{path.stem}-*"):
        file.unlink(missing_ok=True)


def backups_of(path: Path) -> list[Path]:
    """A database's backups, the oldest first."""
    return sorted(path.parent.glob(f"backups/{path.stem}-*.db"))


def path_of(db: sqlite3.Connection) -> Path:
    """The file of an open database."""
    return Path(db.execute("PRAGMA database_list").fetchone()[2])


def _todays(path: Path) -> Path:
    return path.parent / "backups" / f"{path.stem}-{time.strftime('%Y-%m-%d')}.db"


def _copy(path: Path, draft: Path) -> bool:
    """False if there was nothing to save, which must not push out a backup that has something."""
    with closing(
        sqlite3.connect(f"{draft.as_uri()}?mode=rw", uri=True, isolation_level=None)
    ) as db:
        db.execute("PRAGMA journal_mode=OFF")
        db.execute("ATTACH ? AS live", (f"{path.as_uri()}?mode=rw",))
        db.execute("BEGIN")
        # A project that has not been opened since an upgrade lacks the newer tables.
        tables = SAVED.keys() & {
            row[0] for row in db.execute("SELECT name FROM live.sqlite_schema")
        }
        for table in tables:
            # A transcript is read from its start after a loss, and a cursor can hold text.
            columns = _THREAD if table == "threads" else "*"
            db.execute(
                f"CREATE TABLE {table} AS SELECT {columns} FROM live.{table} WHERE {SAVED[table]}"
            )
        db.execute("COMMIT")
        return any(db.execute(f"SELECT 1 FROM main.{table}").fetchone() for table in tables)
