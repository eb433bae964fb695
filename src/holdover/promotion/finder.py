"""Finding the candidates for promotion. Nothing that a person owns is changed."""

import time
from collections.abc import Iterable

from holdover.memory.model import USER
from holdover.promotion.candidates import THRESHOLD, Candidate, candidate_id, entry_id
from holdover.promotion.clusters import Clusters
from holdover.promotion.evidence import fixed_failure, is_independent, prevented_failure
from holdover.promotion.existing_rules import ExistingRules
from holdover.promotion.occurrences import (
    EVERYTHING,
    PROCEDURE,
    Occurrence,
    find_occurrences,
)
from holdover.search.index import write_state
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace
from holdover.text.dates import DAY

SINCE_DAYS = 7
_WEIGHED = 10  # occurrences of one idea whose sessions are searched for a fix
# It changes with every memory, and failure.
VERSION = """SELECT (SELECT coalesce(max(seq), 0) FROM memory_versions)
    + (SELECT count(*) FROM command_failures)"""
_PROMOTED = """SELECT id, at, group_concat(sighting) FROM promotions
JOIN promotion_sources ON promotion = id WHERE state = 'promoted' GROUP BY id"""


class CandidateFinder:
    """The ideas in the latest `most` sessions and memories, as last scanned."""

    def __init__(self, workspace: Workspace, most: int = EVERYTHING) -> None:
        self._workspace, self._existing = workspace, ExistingRules(workspace)
        (self._version,) = workspace.db.execute(VERSION).fetchone()
        self._clusters = Clusters(find_occurrences(workspace, most))

    def candidates(self, since_days: float) -> list[Candidate]:
        """The undecided ideas that were seen in the period, best first."""
        return self._undecided(self._seen_in(since_days))

    def with_id(self, prefix: str) -> list[Candidate]:
        """The undecided ideas, of any age, whose id starts so."""
        groups = self._clusters.groups
        return self._undecided(one for one in groups if candidate_id(one).startswith(prefix))

    def decided(self, marks: set[str]) -> Candidate | None:
        """The idea that has one of these marks, whatever was decided about it."""
        return next((self._weigh(g) for g in self._clusters.groups if _has(g, marks)), None)

    def disputes(self) -> dict[str, Occurrence]:
        """The promotions that the user has since spoken against, each with what they said."""
        found = []
        for name, at, marks in self._workspace.db.execute(_PROMOTED).fetchall():
            cited = set(marks.split(","))
            group = next((g for g in self._clusters.groups if _has(g, cited)), [])
            affirmed = max([at, *(s.at for s in group if s.by == USER)])
            objection = self._clusters.objection(group, affirmed, by_user=True)
            if objection and self._existing.wording(entry_id(name)):
                found.append((name, objection))
        return dict(sorted(found, key=lambda dispute: dispute[1].at))

    def save_summary(self) -> None:
        """Store what a session's start has to tell."""
        # What came up only once cannot reach the threshold, and weighing is slow.
        repeated = (group for group in self._seen_in(SINCE_DAYS) if len(group) > 1)
        waiting = [c for c in self._undecided(repeated) if c.score >= THRESHOLD]
        ends = [str(int(c.evidence[-1].at + SINCE_DAYS * DAY)) for c in waiting]
        disputes = [f"{name} {said.source}" for name, said in self.disputes().items()]
        with Transaction(self._workspace.db) as db:
            write_state(db, "waiting", " ".join(ends))
            write_state(db, "disputed", "".join(disputes[-1:]))
            write_state(db, "surveyed", self._version)

    def _seen_in(self, days: float) -> list[list[Occurrence]]:
        since = time.time() - days * DAY
        return [group for group in self._clusters.groups if group[-1].at >= since]

    def _undecided(self, groups: Iterable[list[Occurrence]]) -> list[Candidate]:
        rows = self._workspace.db.execute("SELECT sighting FROM promotion_sources")
        decided, found = {row[0] for row in rows}, []
        for group in groups:
            if not _is_more_than_a_one_off(group) or _has(group, decided):
                continue
            candidate = self._weigh(group)
            if not self._existing.cover(candidate):
                candidate.conflict = self._existing.conflict(candidate)
                found.append(candidate)
        return sorted(found, key=lambda c: (-c.score, -c.occurrences, -c.evidence[-1].at))

    def _weigh(self, group: list[Occurrence]) -> Candidate:
        db = self._workspace.db
        votes = [group[0], *(s for s in group[1:] if is_independent(db, s, group))]
        candidate = Candidate(votes)
        candidate.fixed_failure = any(
            fixed_failure(db, s) or prevented_failure(db, s) for s in votes[-_WEIGHED:]
        )
        candidate.contradicted_by = self._clusters.contradiction(votes)
        return candidate


def find_candidates(workspace: Workspace, since_days: float) -> list[Candidate]:
    """The undecided ideas that were seen in the period, best first."""
    return CandidateFinder(workspace).candidates(since_days)


def _has(group: list[Occurrence], marks: set[str]) -> bool:
    return bool(marks) and any(not marks.isdisjoint(s.marks) for s in group)


def _is_more_than_a_one_off(group: list[Occurrence]) -> bool:
    """What was done once, and nobody chose to save, belongs to its task."""
    if any(s.memory for s in group):
        return True
    return len({s.session for s in group}) >= 2 + (group[0].kind == PROCEDURE)
