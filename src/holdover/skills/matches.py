"""A skill that a prompt may call for, and what is to be done about it."""

from typing import Any

from holdover.skills.model import Rule, Skill, bare_key

LOAD, SUGGEST, LOG, NOTHING = "load", "suggest", "log", "none"
_FURTHER_SIGN = 0.4  # signs are seldom independent
_PRIORITY_SHIFTS = {"critical": 0.04, "high": 0.02, "medium": 0.0, "low": -0.05}


class Sign:
    """One reason to think that a skill applies. A guess, such as a typo, never leads to a block."""

    def __init__(self, worth: float, reason: str, *, is_guess: bool = False) -> None:
        self.worth, self.reason, self.is_guess = worth, reason, is_guess


class Match:
    """The signs for one skill. `skill` is None when a rule names one that is not installed."""

    def __init__(self, name: str, skill: Skill | None) -> None:
        self.name, self.skill = name, skill
        self.signs: list[Sign] = []
        self.rule: Rule | None = None
        self.veto = ""
        self.is_required = False
        self.action = NOTHING

    @property
    def confidence(self) -> float:
        """From 0 to 1: the best sign, raised a little by each further one."""
        best, *others = sorted((sign.worth for sign in self.signs), reverse=True) or [0.0]
        for worth in others:
            best += (1 - best) * _FURTHER_SIGN * worth
        shift = _PRIORITY_SHIFTS[self.rule.priority] if self.rule else 0
        return round(min(1, max(0, best + shift)), 3)

    def as_json(self) -> dict[str, Any]:
        """The match as `--json` gives it."""
        return {
            "name": self.name,
            "confidence": self.confidence,
            "action": self.action,
            "required": self.is_required and not self.veto,
            "reasons": [sign.reason for sign in self.signs],
            "veto": self.veto or None,
        }


def in_sequence(matches: list[Match]) -> list[Match]:
    """The matches with each after those that `sequence` puts before it, and else as they were."""
    ordered, left = [], list(matches)
    while left:
        free = (m for m in left if not any(_precedes(other, m) for other in left if other is not m))
        ordered.append(next(free, left[0]))  # the first, if they form a circle
        left.remove(ordered[-1])
    return ordered


def _precedes(first: Match, second: Match) -> bool:
    if not first.skill or not second.skill:
        return False
    is_before = bare_key(second.name) in map(bare_key, first.skill.before)
    return is_before or bare_key(first.name) in map(bare_key, second.skill.after)
