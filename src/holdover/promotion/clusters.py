"""Clustering the occurrences of one idea, and finding what contradicts it.

Rewordings are one idea when they are for and against the same things, and one only says more. A
swapped word makes another idea. The grammar is English; elsewhere the words must largely agree.
"""

from collections import Counter
from itertools import chain

from holdover.memory import model
from holdover.promotion.occurrences import Occurrence
from holdover.text.stance import Relation, compare, is_near

_FEW_TERMS = 3  # with more on both sides, one shared term is never near
_LATEST = 40  # of those with one term; comparing all would take quadratic time


class Clusters:
    """Occurrences in groups, each of which is one idea."""

    def __init__(self, occurrences: list[Occurrence]) -> None:
        self.groups: list[list[Occurrence]] = []
        self._by_term: dict[str, list[Occurrence]] = {}
        self._by_memory: dict[str, list[Occurrence]] = {}
        self._short: set[Occurrence] = set()
        self._group_of: dict[Occurrence, list[Occurrence]] = {}
        routines: dict[str, list[Occurrence]] = {}
        for occurrence in occurrences:
            if occurrence.steps:
                routines.setdefault(occurrence.routine, []).append(occurrence)
            else:
                self._place(occurrence)
        self.groups += routines.values()
        for group in self.groups:
            group.sort(key=lambda one: one.at)

    def contradiction(self, group: list[Occurrence]) -> str:
        """The id of what corrected or withdrew an idea after it was last affirmed, or ''."""
        has_user = any(one.by == model.USER for one in group)
        last = [one for one in group if one.by == model.USER or not has_user][-1]
        own = {one.memory.id for one in group if one.memory}
        if last.memory and last.memory.superseded_by not in ("", *own):
            return last.memory.superseded_by
        later = self.objection(group, last.at, by_user=has_user)
        return later.source if later else ""

    def objection(
        self, group: list[Occurrence], after: float, *, by_user: bool
    ) -> Occurrence | None:
        """The latest thing that was said against an idea, or in its place, after a time."""
        own = {one.memory.id for one in group if one.memory}
        heirs = {one.memory.superseded_by for one in group if one.memory} - own
        found = [later for name in heirs for later in self._by_memory.get(name, ())]
        found += [
            later
            for occurrence in _wordings(group)
            for later in self._near(occurrence)
            if compare(later.stance, occurrence.stance) == Relation.OPPOSED
        ]
        found = [one for one in found if one.at > after and (one.by == model.USER or not by_user)]
        return max(found, key=lambda later: later.at, default=None)

    def _place(self, occurrence: Occurrence) -> None:
        if not self._join(occurrence):
            self.groups.append([occurrence])
            self._group_of[occurrence] = self.groups[-1]
        self._index(occurrence)

    def _join(self, occurrence: Occurrence) -> bool:
        """Join every group that it rewords, as long as they hold no two different ideas."""
        joined = [occurrence]
        for other in self._near(occurrence):
            group = self._group_of.get(other)
            if group is None or other in joined or not _is_same(occurrence, other):
                continue
            if any(
                _differ(one, member) for one in _wordings(joined) for member in _wordings(group)
            ):
                continue
            if len(joined) > 1:
                self.groups.remove(joined)
            group += joined
            joined = group
            self._group_of.update(dict.fromkeys(group, group))
        return len(joined) > 1

    def _index(self, occurrence: Occurrence) -> None:
        if occurrence.memory:
            self._by_memory.setdefault(occurrence.memory.id, []).append(occurrence)
        if len(occurrence.stance.terms) <= _FEW_TERMS:
            self._short.add(occurrence)
        for term in occurrence.stance.terms:
            self._by_term.setdefault(term, []).append(occurrence)

    def _near(self, occurrence: Occurrence) -> list[Occurrence]:
        terms = occurrence.stance.terms
        # Counting is much quicker than comparing, and most share just one common term.
        holders = [self._by_term.get(term, []) for term in sorted(terms)]
        shared = Counter(chain.from_iterable(some[-_LATEST:] for some in holders))
        may_undercount = len(terms) <= _FEW_TERMS or any(len(some) > _LATEST for some in holders)
        return [
            other
            for other, count in shared.items()
            if (count > 1 or may_undercount or other in self._short)
            and is_near(terms, other.stance.terms)
        ]


def _wordings(group: list[Occurrence]) -> list[Occurrence]:
    return list({one.claim: one for one in group}.values())


def _is_same(one: Occurrence, other: Occurrence) -> bool:
    is_one_memory = one.memory and other.memory and one.memory.id == other.memory.id
    return bool(is_one_memory) or _relation(one, other) == Relation.SAME


def _differ(one: Occurrence, other: Occurrence) -> bool:
    return _relation(one, other) in (Relation.OPPOSED, Relation.DISTINCT)


def _relation(one: Occurrence, other: Occurrence) -> Relation:
    found = compare(one.stance, other.stance)
    warns = [bool(s.memory and s.memory.type == model.FAILED_APPROACH) for s in (one, other)]
    differs = found == Relation.SAME and warns[0] != warns[1] and one.by != model.USER
    return Relation.DISTINCT if differs else found
