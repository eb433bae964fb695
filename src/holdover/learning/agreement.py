"""Whether two statements are one idea, opposites, or neither.

A sentence model is no help here: it finds "pnpm over npm" and its reverse all but identical. One
wording may say more than another, but a word that is swapped may be the whole point.
"""

from __future__ import annotations

from holdover.learning.stances import Side, Stance

SAME, OPPOSED, DISTINCT, UNRELATED = "same", "opposed", "distinct", "unrelated"
_SAME_SHARE, _OPPOSED_SHARE = 0.5, 0.6


def compare(one: Stance, other: Stance) -> str:
    """SAME, OPPOSED, DISTINCT (alike but for one telling word) or UNRELATED."""
    if one.terms.isdisjoint(other.terms):
        return UNRELATED
    if _covers(one.wanted, other.refused, _OPPOSED_SHARE) or _covers(
        one.refused, other.wanted, _OPPOSED_SHARE
    ):
        return OPPOSED if _same_limits(one, other) else DISTINCT
    if _chooses_otherwise(one, other):
        return OPPOSED
    pairs = [(one.wanted, other.wanted), (one.refused, other.refused)]
    pairs = [(a, b) for a, b in pairs if a.terms and b.terms]
    if any(_swapped(a, b) for a, b in pairs[:1]):
        return DISTINCT
    same_choices = len(pairs) == 2 and all(a.choice and a.choice == b.choice for a, b in pairs)
    if not (same_choices or any(_covers(a, b, _SAME_SHARE) for a, b in pairs[:1])):
        return UNRELATED
    if _reverses_order(one, other):
        return OPPOSED
    return SAME if _same_limits(one, other) and _numbers(one) == _numbers(other) else DISTINCT


def _covers(one: Side, other: Side, share: float) -> bool:
    """Whether one says all that the other does, and not much else."""
    small, large = sorted((set(one.terms), set(other.terms)), key=len)
    if not small or not small <= large:
        return False
    is_same_choice = not one.listed.isdisjoint(other.listed) and len(large) <= 4
    return is_same_choice or (len(small) >= share * len(large) and len(small) > 1) or small == large


def _swapped(one: Side, other: Side) -> tuple[str, str] | None:
    """The one term that each has in place of the other's."""
    only_one, only_other = set(one.terms) - set(other.terms), set(other.terms) - set(one.terms)
    if len(only_one) == len(only_other) == 1 and one.choice != other.choice:
        return only_one.pop(), only_other.pop()
    is_in_place = len(one.terms) == len(other.terms) > 1 and len(only_one) == 1
    return (only_one.pop(), only_other.pop()) if is_in_place and not one.choice else None


def _chooses_otherwise(one: Stance, other: Stance) -> bool:
    """Such as "use tabs to indent" and "use spaces to indent", or two values of one limit."""
    swap = _swapped(one.wanted, other.wanted)
    if not swap:
        return False
    is_choice = swap == (one.wanted.choice, other.wanted.choice)
    return is_choice or all(term[0].isdigit() for term in swap)


def _reverses_order(one: Stance, other: Stance) -> bool:
    return bool(one.order[0] & other.order[1] and one.order[1] & other.order[0])


def _same_limits(one: Stance, other: Stance) -> bool:
    return one.limits == other.limits


def _numbers(stance: Stance) -> set[str]:
    return {term for term in stance.terms if term[0].isdigit()}
