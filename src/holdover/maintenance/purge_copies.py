"""Finding and erasing copies of purged text: quotations, free pages, logs and backups."""

import json
import re
import shutil
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from holdover.search.click_feedback import forget_questions
from holdover.search.index import compact
from holdover.store import logs
from holdover.store.errors import HoldoverError
from holdover.store.files import write_atomically
from holdover.store.ids import SHOWN_LENGTH, short
from holdover.store.workspace import Workspace
from holdover.text.sentences import sentences

_SHORTEST_WHOLE = 20  # characters; "yes please" is said again without quoting anyone
_SHORTEST_MEMORY = 6
_SHORTEST_SENTENCE = 30
_OPENING = 60  # characters that even a shortened quotation keeps
_MOST_SENTENCES = 40
_SHOWN_ID = re.compile(rf"\[([0-9a-z]{{{SHOWN_LENGTH}}})[0-9a-z]*\]")


class Traces:
    """The ids and the wordings by which purged things can turn up elsewhere."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.wordings: set[str] = set()
        self._shown: set[str] = set()
        self._nearby: set[str] = set()

    def add_ids(self, ids: Iterable[str]) -> None:
        """Add things that are being purged."""
        added = set(ids)
        self.ids |= added
        self._shown.update(map(short, added))

    def add_neighbours(self, ids: Iterable[str]) -> None:
        """Add things that stay, but beside which Holdover may have quoted a part of the text."""
        self._nearby.update(map(short, ids))

    def add_text(self, text: str, *, is_memory: bool = False) -> None:
        """Add a text that is being purged, with those of its parts that could be quoted alone."""
        whole = _flat(text).rstrip(".!")
        if len(whole) >= (_SHORTEST_MEMORY if is_memory else _SHORTEST_WHOLE):
            self.wordings.add(whole)
        parts = [_flat(sentence).rstrip(".!") for sentence in sentences(text)[:_MOST_SENTENCES]]
        self.wordings.update(part for part in parts if len(part) >= _SHORTEST_SENTENCE)
        if len(whole) > _OPENING:
            self.wordings.add(whole[:_OPENING])

    def are_quoted_in(self, text: str) -> bool:
        """Whether a text holds one of the wordings, in any letter case or spacing, or as JSON."""
        if not self.wordings:
            return False
        flat = _flat(text)
        if "\\" in text:
            flat += " " + _flat(re.sub(r'(?:\\u[0-9a-f]{4})+|\\[nrt"\\]', _unescape, text))
        return any(wording in flat for wording in self.wordings)

    def are_cited_in(self, text: str, *, nearby: bool = False) -> bool:
        """Whether a text shows one of the ids, as Holdover does beside every quotation."""
        cited = _SHOWN_ID.findall(text)
        return any(name in self._shown or (nearby and name in self._nearby) for name in cited)


def rewrite(db: sqlite3.Connection) -> None:
    """Rebuild a database's file from what it now holds, and empty its write-ahead log."""
    forget_questions(db)
    compact(db)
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


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _unescape(found: re.Match[str]) -> str:
    return str(json.loads(f'"{found[0]}"'))
