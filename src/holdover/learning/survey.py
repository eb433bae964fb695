"""Finding the candidates for promotion. Nothing that a person owns is changed."""

from __future__ import annotations

import time

from holdover.learning.candidates import Candidate
from holdover.learning.ideas import Ideas
from holdover.learning.precedents import Precedents
from holdover.learning.proof import fixed_failure, is_independent
from holdover.learning.sightings import PROCEDURE, Sighting, find_sightings
from holdover.memory.model import HOLDOVER
from holdover.search.index import write_state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

SINCE_DAYS = 7
EVERYTHING = -1
_DAY = 86_400
_WEIGHED = 10  # sightings of one idea whose sessions are searched for a fix


def survey(workspace: Workspace, since_days: float, most: int = EVERYTHING) -> list[Candidate]:
    """The undecided ideas that were seen in the period, best first, from what has been gleaned."""
    since, precedents = time.time() - since_days * _DAY, Precedents(workspace)
    decided = {row[0] for row in workspace.db.execute("SELECT sighting FROM promotion_sources")}
    ideas, found = Ideas(find_sightings(workspace, most)), []
    for group in ideas.groups:
        if group[-1].at < since or not decided.isdisjoint(sighting.key for sighting in group):
            continue
        candidate = _weigh(workspace, ideas, group) if _is_more_than_a_remark(group) else None
        if candidate and not precedents.cover(candidate):
            candidate.conflict = precedents.conflict(candidate)
            found.append(candidate)
    return sorted(found, key=lambda c: (-c.score, -c.occurrences, -c.sightings[-1].at))


def decided_candidate(workspace: Workspace, keys: set[str]) -> Candidate | None:
    """The idea that has one of these sightings, whatever was decided about it."""
    ideas = Ideas(find_sightings(workspace, EVERYTHING))
    groups = (group for group in ideas.groups if any(s.key in keys for s in group))
    return next((_weigh(workspace, ideas, group) for group in groups), None)


def note_waiting(workspace: Workspace, most: int = EVERYTHING) -> None:
    """Store until when each ready candidate is in the default period, for the start's notice."""
    (saved,) = workspace.db.execute("SELECT coalesce(max(seq), 0) FROM memory_versions").fetchone()
    ready = [c for c in survey(workspace, SINCE_DAYS, most) if c.is_ready]
    ends = [str(int(candidate.sightings[-1].at + SINCE_DAYS * _DAY)) for candidate in ready]
    write_state(workspace.db, "waiting", " ".join(ends))
    write_state(workspace.db, "surveyed", saved)


def _is_more_than_a_remark(group: list[Sighting]) -> bool:
    """What was said or done once, and nobody chose to save, belongs to its task."""
    if any(s.memory and s.memory.by != HOLDOVER for s in group):
        return True
    return len({sighting.session for sighting in group}) >= 2 + (group[0].sort == PROCEDURE)


def _weigh(workspace: Workspace, ideas: Ideas, group: list[Sighting]) -> Candidate:
    db = workspace.db
    votes = [group[0], *(s for s in group[1:] if is_independent(db, s, group))]
    candidate = Candidate(votes)
    candidate.fixed_failure = any(fixed_failure(db, sighting) for sighting in votes[-_WEIGHED:])
    candidate.contradicted_by = ideas.contradiction(votes)
    return candidate
