"""Finding and erasing copies of purged text: quotations, free pages, logs and backups."""

import json
import re
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from holdover.maintenance.backup import back_up, backups_of, discard_backups, path_of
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
        # By a pair of words from inside each, so that a text is not searched for them all.
        self._wordings: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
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
            self.add_string(whole)
        parts = [_flat(sentence).rstrip(".!") for sentence in sentences(text)[:_MOST_SENTENCES]]
        for part in parts:
            if len(part) >= _SHORTEST_SENTENCE:
                self.add_string(part)
        if len(whole) > _OPENING:
            self.add_string(whole[:_OPENING])

    def add_string(self, text: str) -> None:
        """Add a string that is to go wherever it occurs, however short."""
        wording = _flat(text)
        pairs = list(pairwise(wording.split()[1:-1]))  # its ends may be parts of longer words
        rarest = min(pairs, key=lambda pair: len(self._wordings.get(pair, ())), default=())
        self._wordings[rarest].add(wording)

    def are_quoted_in(self, text: str) -> bool:
        """Whether a text holds one of the wordings, in any letter case or spacing, or as JSON."""
        if not self._wordings:
            return False
        flat = _flat(text)
        if "\\" in text:
            flat += " " + _flat(re.sub(r'(?:\\u[0-9a-f]{4})+|\\[nrt"\\]', _unescape, text))
        pairs = self._wordings.keys() & {(), *pairwise(flat.split())}
        return any(wording in flat for pair in pairs for wording in self._wordings[pair])

    def are_cited_in(self, text: str, *, nearby: bool = False) -> bool:
        """Whether a text shows one of the ids, as Holdover does beside every quotation."""
        cited = _SHOWN_ID.findall(text)
        return any(name in self._shown or (nearby and name in self._nearby) for name in cited)


def rewrite(db: sqlite3.Connection) -> None:
    """Rebuild a database's file from what it now holds, empty its log, and renew its backup."""
    discard_backups(path_of(db))
    forget_questions(db)
    compact(db)
    db.execute("VACUUM")
    back_up(path_of(db))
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
    clear_backups(workspace)
    for name in ("backups", "spool", "handoffs", "ledgers") if whole_project else ("backups",):
        shutil.rmtree(project / name, ignore_errors=True)


def clear_backups(workspace: Workspace) -> None:
    """Delete `repair`'s copies. One holds text in pieces that no search finds, so it goes whole."""
    home = Path(workspace.home)
    renewed = backups_of(home / "memory.db")  # by `rewrite`
    for backup in sorted(home.glob("backups/**/*"), reverse=True):
        if (
            backup.is_file()
            and backup not in renewed
            and _may_hold(backup, home, workspace.project_id)
        ):
            backup.unlink()


def _may_hold(backup: Path, home: Path, project_id: str) -> bool:
    """Only a backup that is plainly another project's cannot."""
    name = str(backup.relative_to(home))
    return project_id in name or not any(p.name in name for p in home.glob("projects/*"))


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _unescape(found: re.Match[str]) -> str:
    return str(json.loads(f'"{found[0]}"'))
