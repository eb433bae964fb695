"""The records that importers yield, an import's report, and its all-or-nothing transaction."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from holdover.journal.pauses import Pauses
from holdover.journal.redaction import redact
from holdover.memory import model
from holdover.memory.table import select
from holdover.store.workspace import Workspace

REMOVED = "it was corrected, forgotten or purged here"
PAUSED = "it dates from a pause, or from before a purge"
_EXAMPLES = 5


@dataclass
class Statement:
    """A future memory. With a `key`, the source's own id, a later import follows its edits."""

    where: str
    content: str
    type: str = ""
    context: str = ""
    tags: Sequence[str] = ()
    files: Sequence[str] = ()
    at: float = 0.0
    modified: float = 0.0  # where `at` is unknown: its file's time, which it cannot be later than
    key: str = ""
    was_checked: bool = False  # the source says that it was borne out


@dataclass
class Summary:
    """A future handoff, in the fields of its schema."""

    where: str
    key: str
    at: float
    fields: dict[str, Any]


@dataclass
class Prompt:
    """What the user typed in a host's session."""

    where: str
    session: str
    key: str
    at: float
    text: str


@dataclass
class SkillRecord:
    """How a skill has done: `utility` is from 0 to 1."""

    where: str
    name: str
    utility: float
    load_mode: str


@dataclass
class Skipped:
    """Something that is not imported, and why."""

    where: str
    reason: str


Find = Statement | Summary | Prompt | SkillRecord | Skipped


@dataclass
class Report:
    """Counts by kind, and for each reason to skip something, where it applied."""

    source: str
    imported: Counter[str] = field(default_factory=Counter)
    present: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, list[str]] = field(default_factory=dict)

    def count(self, kind: str, is_new: object) -> None:
        """Count something that was imported, or else was here already."""
        (self.imported if is_new else self.present)[kind] += 1

    def skip(self, where: str, reason: str) -> None:
        """Note something that was left out."""
        self.skipped.setdefault(redact(reason), []).append(redact(where))

    def as_json(self) -> dict[str, Any]:
        """The report as plain data, with the first few places for each reason."""
        skipped = [
            {"reason": reason, "count": len(places), "examples": places[:_EXAMPLES]}
            for reason, places in self.skipped.items()
        ]
        counts = {"imported": dict(self.imported), "already_present": dict(self.present)}
        return {"source": self.source, **counts, "skipped": skipped}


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
