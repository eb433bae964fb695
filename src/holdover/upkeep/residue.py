"""Where purged text lingers: free pages, write-ahead logs, log files and backups."""

from __future__ import annotations

import shutil
import sqlite3
from pathlib import Path

from holdover.search.index import scrub
from holdover.store import logs
from holdover.store.errors import HoldoverError
from holdover.store.files import write_atomically
from holdover.store.workspace import Workspace
from holdover.upkeep.traces import Traces


def rewrite(db: sqlite3.Connection) -> None:
    """Rebuild a database's file from what it now holds, and empty its write-ahead log."""
    scrub(db)
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise HoldoverError(
            "The text is deleted, but another process is reading the database, so its bytes are "
            "still on disk; run the same command again when that process has finished"
        )


def clear_files(workspace: Workspace, traces: Traces, *, whole_project: bool) -> None:
    """Take the traces out of the files beside the databases."""
    home, project = Path(workspace.home), Path(workspace.project_folder)
    for log in home.glob(f"logs/{logs.EVENTS}*"):
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
        kept = [line for line in lines if not (whole_project or traces.are_quoted_in(line))]
        if kept != lines:
            write_atomically(str(log), "".join(kept))
    for file in [
        *home.glob("projects/*/spool/*"),
        *project.glob("handoffs/*"),
        *project.glob("ledgers/*"),
    ]:
        if file.is_file() and traces.are_quoted_in(
            file.read_text(encoding="utf-8", errors="replace")
        ):
            file.unlink()
    # A database's copy holds text in pieces that no search finds, so it goes whole.
    for backup in sorted(home.glob("backups/**/*"), reverse=True):
        if backup.is_file() and _may_hold(backup, home, workspace.project_id):
            backup.unlink()
    for name in ("backups", "spool", "handoffs", "ledgers") if whole_project else ("backups",):
        shutil.rmtree(project / name, ignore_errors=True)


def _may_hold(backup: Path, home: Path, project_id: str) -> bool:
    """Only a backup that is plainly another project's cannot."""
    name = str(backup.relative_to(home))
    return project_id in name or not any(p.name in name for p in home.glob("projects/*"))
