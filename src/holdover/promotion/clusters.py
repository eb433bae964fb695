"""Gathering the sightings of one idea, and finding what speaks against it."""

from __future__ import annotations

from collections import Counter
from itertools import chain

from holdover.memory import model
from holdover.promotion import rule_detection
from holdover.promotion.occurrences import Occurrence
from holdover.text.stance import DISTINCT, OPPOSED, SAME, compare, is_near

_FEW_TERMS = 3  # with more on both sides, one shared term is never near
_WITHDRAWN_SHARE = 0.5  # of an idea's terms, which a retraction must name


class Clusters:
    """Sightings in groups, each of which is one idea."""

    def __init__(self, sightings: list[Occurrence]) -> None:
        self.groups: list[list[Occurrence]] = []
        self._by_term: dict[str, list[Occurrence]] = {}
        self._short: set[Occurrence] = set()
        self._group_of: dict[Occurrence, list[Occurrence]] = {}
        routines: dict[str, list[Occurrence]] = {}
        for sighting in sightings:
            if sighting.steps:
                routines.setdefault(sighting.text, []).append(sighting)
            elif sighting.sort in (rule_detection.RETRACTION, rule_detection.ECHO):
                self._index(sighting)
            else:
                self._place(sighting)
        for echo in (sighting for sighting in sightings if sighting.sort == rule_detection.ECHO):
            self._join(echo)
        self.groups += routines.values()
        for group in self.groups:
            group.sort(key=lambda sighting: sighting.at)

    def contradiction(self, group: list[Occurrence]) -> str:
        """The id of what corrected or withdrew an idea after it was last affirmed, or ''."""
        has_user = any(sighting.by == model.USER for sighting in group)
        last = [sighting for sighting in group if sighting.by == model.USER or not has_user][-1]
        own = {sighting.memory.id for sighting in group if sighting.memory}
        if last.memory and last.memory.superseded_by not in ("", *own):
            return last.memory.superseded_by
        later = self.objection(group, last.at, by_user=has_user)
        return later.source if later else ""

    def objection(
        self, group: list[Occurrence], after: float, *, by_user: bool
    ) -> Occurrence | None:
        """The latest thing that was said against an idea after a time."""
        found = [
            later
            for sighting in _wordings(group)
            for later in self._near(sighting)
            if later.at > after
            and (later.by == model.USER or not by_user)
            and _speaks_against(later, sighting)
        ]
        return max(found, key=lambda later: later.at, default=None)

    def _place(self, sighting: Occurrence) -> None:
        if not self._join(sighting):
            self.groups.append([sighting])
            self._group_of[sighting] = self.groups[-1]
        self._index(sighting)

    def _join(self, sighting: Occurrence) -> bool:
        """Join every group that it rewords, as long as they hold no two different ideas."""
        joined = [sighting]
        for other in self._near(sighting):
            group = self._group_of.get(other)
            if group is None or other in joined or not _is_same(sighting, other):
                continue
            if any(
                _differ(one, member) for one in _wordings(joined) for member in _wordings(group)
            ):
                continue
            if len(joined) > 1:
                if sighting.sort == rule_detection.ECHO:
                    break
                self.groups.remove(joined)
            group += joined
            joined = group
            self._group_of.update(dict.fromkeys(group, group))
        return len(joined) > 1

    def _index(self, sighting: Occurrence) -> None:
        if len(sighting.stance.terms) <= _FEW_TERMS:
            self._short.add(sighting)
        for term in sighting.stance.terms:
            self._by_term.setdefault(term, []).append(sighting)

    def _near(self, sighting: Occurrence) -> list[Occurrence]:
        terms = sighting.stance.terms
        # Counting is much quicker than comparing, and most share just one common term.
        shared = Counter(chain.from_iterable(self._by_term.get(t, ()) for t in sorted(terms)))
        is_short = len(terms) <= _FEW_TERMS
        return [
            other
            for other, count in shared.items()
            if (count > 1 or is_short or other in self._short)
            and is_near(terms, other.stance.terms)
        ]


def _wordings(group: list[Occurrence]) -> list[Occurrence]:
    return list({sighting.text: sighting for sighting in group}.values())


def _is_same(one: Occurrence, other: Occurrence) -> bool:
    is_one_memory = one.memory and other.memory and one.memory.id == other.memory.id
    return bool(is_one_memory) or _relation(one, other) == SAME


def _differ(one: Occurrence, other: Occurrence) -> bool:
    return _relation(one, other) in (OPPOSED, DISTINCT)


def _relation(one: Occurrence, other: Occurrence) -> str:
    found = compare(one.stance, other.stance)
    warns = [bool(s.memory and s.memory.type == model.FAILED_APPROACH) for s in (one, other)]
    return DISTINCT if found == SAME and warns[0] != warns[1] and one.by != model.USER else found


def _speaks_against(later: Occurrence, sighting: Occurrence) -> bool:
    if later.sort != rule_detection.RETRACTION:
        return compare(later.stance, sighting.stance) == OPPOSED
    terms = sighting.stance.terms
    named = len(terms & later.stance.terms) >= _WITHDRAWN_SHARE * len(terms)
    # "Don't use npm any more" withdraws "use npm", and agrees with "use pnpm, not npm".
    return named and not set(sighting.stance.refused.terms) & set(later.stance.refused.terms)
