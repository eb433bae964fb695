"""Checking any file that Holdover reads. One bad file never hides the others."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from holdover.constitution import check as constitutions
from holdover.constitution.load import own_paths
from holdover.formats.errors import ERROR, Fault, FormatError, has_error
from holdover.formats.files import read_named
from holdover.handoffs import check as artifacts
from holdover.session.claim_grading import grade_for_session
from holdover.session.claims import Claim
from holdover.skills import check as skills
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_CHECKERS = (constitutions.check_file, skills.check_file, artifacts.check_file)
_ENDINGS = (".md", ".mdc", ".yaml", ".yml", ".json", ".cursorrules")
_SKIPPED_FOLDERS = {".git", ".venv", "node_modules"}
_UNKNOWN = "unknown"


class Verdict(NamedTuple):
    """What a file is, and what is wrong with it."""

    path: str
    kind: str
    faults: list[Fault]
    claims: tuple[Claim, ...] = ()

    @property
    def is_usable(self) -> bool:
        """Whether it has no fault worse than a warning."""
        return not has_error(self.faults)


def check_paths(workspace: Workspace, paths: list[Path]) -> list[Verdict]:
    """A verdict on each file, and on each known file in a folder; by default, on those in force."""
    verdicts: dict[str, Verdict] = {}
    for path in paths or _cartridge_places(workspace):
        if path.is_dir():
            found = [_check(str(file), workspace.root) for file in _files_in(path)]
            found = [verdict for verdict in found if verdict.kind != _UNKNOWN]
        else:
            found = [_check(str(path), workspace.root)]
        verdicts |= {verdict.path: verdict for verdict in found}
    if not verdicts:
        raise HoldoverError("No cartridge was found; name the file to check")
    return list(verdicts.values())


def grade_reports(workspace: Workspace, paths: list[Path], session: str) -> list[Verdict]:
    """Verdicts with each claim graded by what a session did. A report may be of any shape."""
    if not paths:
        raise HoldoverError("--session grades a report; name the report's file")
    verdicts = []
    for verdict in check_paths(workspace, paths):
        try:
            text = read_named(verdict.path, workspace.root)
        except FormatError:  # which its verdict says already
            verdicts.append(verdict)
            continue
        kind, faults = (
            ("report", []) if verdict.kind == _UNKNOWN else (verdict.kind, verdict.faults)
        )
        claims = tuple(grade_for_session(workspace, session, text))
        verdicts.append(Verdict(verdict.path, kind, faults, claims))
    return verdicts


def _cartridge_places(workspace: Workspace) -> list[Path]:
    own = [Path(workspace.home, name) for name in ("skills", "skill-rules.json")]
    places = [*map(Path, own_paths(workspace)), Path(workspace.root, ".holdover"), *own]
    return [place for place in places if place.exists() and place != Path(workspace.home)]


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith(_ENDINGS))


def _check(path: str, root: str) -> Verdict:
    try:
        text = read_named(path, root)
    except FormatError as error:
        return Verdict(path, _recognise(path, "").kind, [error.fault])
    return _recognise(path, text)


def _recognise(path: str, text: str) -> Verdict:
    try:
        for checker in _CHECKERS:
            if result := checker(path, text):
                return Verdict(path, *result)
    except FormatError as error:
        return Verdict(path, "unreadable", [error.fault])
    cure = "name a constitution, a skill, skill rules, a handoff, a ledger, a plan or a report"
    return Verdict(path, _UNKNOWN, [Fault(path, 1, ERROR, "it is of no known kind", cure)])
