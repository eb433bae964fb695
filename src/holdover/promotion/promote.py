"""Reviewing, promoting, rejecting and undoing: what every surface calls.

`by` is 'user' only once a person has confirmed. Results are JSON data.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, NamedTuple, NotRequired, TypedDict

from filelock import FileLock, Timeout

from holdover.journal.redaction import redact
from holdover.lessons.store import live_lessons
from holdover.memory.model import USER
from holdover.promotion import table
from holdover.promotion.candidates import LAW, LEARNED, Candidate, entry_id
from holdover.promotion.existing_rules import ExistingRules
from holdover.promotion.file_changes import (
    Change,
    Target,
    addition,
    check_place,
    is_written,
    removal,
)
from holdover.promotion.finder import SINCE_DAYS, CandidateFinder, find_candidates
from holdover.promotion.occurrences import mark_of, scan_sessions
from holdover.promotion.table import PROMOTED, REJECTED
from holdover.promotion.wording import as_rule
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.files import make_private_folder
from holdover.store.ids import prefix_range, short
from holdover.store.workspace import Workspace

MOST_A_RUN = 3
_PRIVATE = Target()
_TIMEOUT = 30  # seconds
_LONGEST_WORDING = 2_000
_SHORTEST_PREFIX = 3


class CandidateReport(TypedDict):
    """A candidate as JSON. `path` and `diff` tell of the change that promoting it makes."""

    id: str
    kind: str
    text: str
    status: str
    score: float
    occurrences: int
    endorsed: bool
    fixed_failure: bool
    contradicted_by: str | None
    conflict: str | None
    evidence: list[dict[str, Any]]
    path: NotRequired[str]
    diff: NotRequired[str]


def review(
    workspace: Workspace, since_days: int = SINCE_DAYS, *, target: Target = _PRIVATE
) -> list[CandidateReport]:
    """Each candidate with its score, its evidence and the diff that it would make, best first."""
    with _deciding(workspace):
        return [_preview(workspace, *entry, target) for entry in _ranked(workspace, since_days)]


def promote(
    workspace: Workspace, by: str, since_days: int = SINCE_DAYS, *, target: Target = _PRIVATE
) -> list[CandidateReport]:
    """Promote the best few that pass the threshold, and return every candidate."""
    if target.is_shared:
        _require_person(by, "share a promotion")
    with _deciding(workspace):
        return [
            _promote(workspace, candidate, by, target)
            if status == "ready"
            else _preview(workspace, candidate, status, target)
            for candidate, status in _ranked(workspace, since_days)
        ]


def accept(
    workspace: Workspace,
    prefix: str,
    by: str,
    *,
    wording: str | None = None,
    target: Target = _PRIVATE,
) -> CandidateReport:
    """Promote one candidate whatever its score, perhaps in other words, or share a private one."""
    _require_person(by, "accept a candidate")
    with _deciding(workspace):
        candidate = reworded(find_candidate(workspace, prefix, target), wording)
        earlier = [d for d in decisions(workspace, candidate.id) if _stands(d)]
        moved = [_removal(workspace, decision) for decision in earlier]
        report = _promote(workspace, candidate, by, target)
        for change in moved:  # last, so that a failure leaves it in force
            change.write(shared=False)
        return report


def reject(
    workspace: Workspace,
    prefix: str,
    by: str,
    *,
    wording: str | None = None,
    target: Target = _PRIVATE,
) -> CandidateReport:
    """Never propose a candidate again, in any wording. The user's choices are kept with it."""
    _require_person(by, "reject a candidate")
    with _deciding(workspace):
        candidate = reworded(find_candidate(workspace, prefix), wording)
        path = target.file and os.path.join(workspace.root, target.file)
        table.record(
            workspace, candidate, REJECTED, by, path=path, shared=target.is_shared, hard=target.hard
        )
        return describe(candidate, REJECTED)


def reworded(candidate: Candidate, wording: str | None) -> Candidate:
    """A copy of the candidate, in these words if there are any."""
    candidate = copy(candidate)
    if wording is not None:
        if not 0 < len(wording.strip()) <= _LONGEST_WORDING:
            raise HoldoverError(f"A wording takes 1 to {_LONGEST_WORDING:,} characters; change it")
        candidate.text = " ".join(redact(wording).split())
    return candidate


def decisions(workspace: Workspace, prefix: str = "") -> list[table.Decision]:
    """The decisions, oldest first. A promotion is as its file now has it, edits included."""
    existing = ExistingRules(workspace)
    return [
        decision._replace(wording=entry.rule, hard=entry.is_hard)
        if (entry := existing.entry(entry_id(decision.id)))
        else decision
        for decision in table.load_decisions(workspace, prefix)
    ]


def undo(workspace: Workspace, prefix: str, by: str) -> dict[str, Any]:
    """Remove one promotion from its file. It is not proposed again."""
    with _deciding(workspace):
        promoted = [d for d in decisions(workspace) if d.state == PROMOTED]
        decision = promoted[_pick([d.id for d in promoted], prefix, "promotion")]
        if decision.by == USER:
            _require_person(by, "undo a promotion of theirs")
        change = _undo(workspace, decision)
    about = {"id": decision.id, "kind": decision.kind, "path": decision.path}
    return about | {"status": table.UNDONE, "diff": change.diff()}


class Standing(NamedTuple):
    """A promotion in force, and the id of what the user has since said against it, or ''."""

    decision: table.Decision
    contradicted_by: str

    def as_json(self) -> dict[str, object]:
        """As `promote --json` prints it."""
        fields = ("id", "kind", "by", "at", "shared", "path")
        about = {name: getattr(self.decision, name) for name in fields}
        return about | {"contradicted_by": self.contradicted_by or None}


def in_force(workspace: Workspace) -> list[Standing]:
    """The promotions that stand."""
    standing = [d for d in table.load_decisions(workspace) if d.state == PROMOTED]
    against = CandidateFinder(workspace).disputes() if standing else {}
    return [Standing(d, against[d.id].source if d.id in against else "") for d in standing]


def find_candidate(workspace: Workspace, prefix: str, target: Target = _PRIVATE) -> Candidate:
    """The candidate with this id, of any age, or the law that the lesson with this id would be.

    One that was decided is found as it was then worded; if it stands, only for sharing it.
    """
    bare = _bare(prefix)
    lesson = next((one for one in live_lessons(workspace) if one.id.startswith(bare)), None)
    decided = [
        decision
        for decision in decisions(workspace)
        if decision.id.startswith(bare) or (lesson and lesson.id in decision.sources)
    ][-1:]
    for decision in decided:
        if _stands(decision) and (decision.shared or not target.is_shared):
            name = short(decision.id)
            raise HoldoverError(f"[{name}] is promoted already; `promote undo {name}` removes it")
    marks = {mark_of(lesson.id)} if lesson else {mark for d in decided for mark in d.sightings}
    finder = CandidateFinder(workspace)
    if not (candidate := finder.decided(marks)):
        candidates = finder.with_id(bare)
        return candidates[_pick([candidate.id for candidate in candidates], prefix, "candidate")]
    for decision in decided:
        candidate.id, candidate.kind = decision.id, decision.kind
        candidate.text = decision.wording or candidate.text
    if lesson:
        candidate.kind = LAW
        candidate.text = "".join(d.wording for d in decided) or as_rule(lesson.content)
        candidate.conflict = ExistingRules(workspace).conflict(candidate)
    return candidate


def describe(candidate: Candidate, status: str) -> CandidateReport:
    """A candidate as JSON data."""
    return {
        "id": candidate.id,
        "kind": candidate.kind,
        "text": candidate.text,
        "status": status,
        "score": candidate.score,
        "occurrences": candidate.occurrences,
        "endorsed": candidate.endorsed,
        "fixed_failure": candidate.fixed_failure,
        "contradicted_by": candidate.contradicted_by or None,
        "conflict": candidate.conflict or None,
        "evidence": [
            {"id": s.source, "session": s.session, "at": s.at, "by": s.by, "text": s.text}
            for s in candidate.evidence
        ],
    }


@contextmanager
def _deciding(workspace: Workspace) -> Iterator[None]:
    """One decision at a time, on evidence that is up to date."""
    make_private_folder(workspace.project_folder)
    try:
        with FileLock(os.path.join(workspace.project_folder, "promotion.lock"), _TIMEOUT, 0o600):
            scan_sessions(workspace.db)
            yield
            CandidateFinder(workspace).save_summary()
    except Timeout as error:
        raise HoldoverError("Another promotion is under way; try again when it ends") from error


def _ranked(workspace: Workspace, since_days: int) -> Iterator[tuple[Candidate, str]]:
    if not 0 < since_days <= 100_000:
        raise HoldoverError(f"The period cannot be {since_days} days; give 1 to 100,000")
    candidates = find_candidates(workspace, since_days)
    for rank, candidate in enumerate(sorted(candidates, key=lambda c: not c.is_ready)):
        if candidate.is_ready:
            yield candidate, "ready" if rank < MOST_A_RUN else "deferred"
        else:
            yield candidate, "conflict" if candidate.conflict else "below_threshold"


def _preview(
    workspace: Workspace, candidate: Candidate, status: str, target: Target
) -> CandidateReport:
    change = addition(workspace, candidate, target, verify=False)
    return describe(candidate, status) | {"path": change.path, "diff": change.diff()}


def _promote(
    workspace: Workspace, candidate: Candidate, by: str, target: Target
) -> CandidateReport:
    if target.hard and candidate.kind != LAW:
        raise HoldoverError(f"Only a law can be hard, and this is a {candidate.kind}; omit it")
    change = addition(workspace, candidate, target)
    with Transaction(workspace.db):  # a file that cannot be written leaves no record
        table.record(
            workspace, candidate, PROMOTED, by,
            path=change.path, shared=target.is_shared, hard=target.hard,
            fingerprint=change.fingerprint,
        )  # fmt: skip
        change.write(shared=target.is_shared)
    return describe(candidate, PROMOTED) | {"path": change.path, "diff": change.diff()}


def _stands(decision: table.Decision) -> bool:
    return decision.state == PROMOTED and is_written(decision)


def _removal(workspace: Workspace, decision: table.Decision) -> Change:
    if decision.shared:
        check_place(workspace, decision.path)
    elif not os.path.abspath(decision.path).startswith(os.path.join(workspace.home, "")):
        # A record may have come from an import.
        raise HoldoverError(f"{decision.path} is not Holdover's to change; edit it yourself")
    earlier = table.fingerprints(workspace, decision.id)
    return removal(decision.path, decision.kind, decision.id, earlier)


def _undo(workspace: Workspace, decision: table.Decision) -> Change:
    change = _removal(workspace, decision)
    with Transaction(workspace.db) as db:
        table.set_wording(db, decision.id, redact(decision.wording), hard=decision.hard)
        table.record_undo(workspace, decision.id)
        if change.after != change.before:
            change.write(shared=decision.shared)
    return change


def _pick(ids: list[str], prefix: str, noun: str) -> int:
    found = [at for at, name in enumerate(ids) if name.startswith(_bare(prefix))]
    if len(found) != 1:
        cause = f"Several {noun}s have" if found else f"No {noun} has"
        raise HoldoverError(f"{cause} the id {prefix!r}; `holdover promote` lists them")
    return found[0]


def _bare(prefix: str) -> str:
    bare = prefix_range(prefix)[0].removeprefix(LEARNED)
    if len(bare) < _SHORTEST_PREFIX:
        raise HoldoverError(f"{prefix!r} is too short for an id; give 3 characters or more")
    return bare


def _require_person(by: str, effect: str) -> None:
    if by != USER:
        raise HoldoverError(f"Only the user can {effect}; they can in a terminal, or with --yes")
