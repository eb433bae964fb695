"""One import's writes, which all happen or none."""

from __future__ import annotations

import sqlite3
from functools import cache

from holdover.exchange.report import Report
from holdover.journal.pauses import Pauses
from holdover.memory import model
from holdover.memory.rows import select
from holdover.store.workspace import Workspace


class Batch:
    """A transaction on each database that is used, for `with`. A dry run rolls them back."""

    def __init__(self, workspace: Workspace, report: Report, *, dry_run: bool) -> None:
        self.workspace, self.report, self.dry_run = workspace, report, dry_run
        self._open: list[sqlite3.Connection] = []
        self.pauses = cache(lambda session: Pauses(workspace.home, workspace.project_id, session))
        # As things stood before: an export may hold a forgotten memory and its later twin.
        wordings = {(m.fingerprint, m.state == model.LIVE) for m in select(workspace, "true")}
        self.removed_wordings = {mark for mark, _ in wordings if (mark, True) not in wordings}

    def database(self, scope: str = model.PROJECT_SCOPE) -> sqlite3.Connection:
        """A scope's database, with the transaction begun."""
        db = self.workspace.user_db if scope == model.USER_SCOPE else self.workspace.db
        if db not in self._open:
            db.execute("BEGIN IMMEDIATE")
            self._open.append(db)
        return db

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        try:
            for db in self._open if error is None and not self.dry_run else ():
                db.commit()
        finally:
            for db in self._open:
                db.rollback()
