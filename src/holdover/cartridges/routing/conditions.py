"""Situations that an author described in words, such as "no plan exists", tested on a prompt."""

from __future__ import annotations

import re

from holdover.cartridges.routing.prompt import routing_terms
from holdover.search.terms import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from holdover.cartridges.routing.prompt import Prompt

    Condition = dict[str, Any]

_SHARE_NEEDED = 0.75
_LEAST_WEIGHT = 0.6  # less than this is only filler, which any prompt may hold
_NEGATIONS = frozenset(("no", "not", "t", "never", "without", "cannot", "none", "dont", "isnt"))
_ADVICE = r"→|->|=>|—|\s-\s|\(|[;:,]\s*(?:use|see|just|prefer)\b"


def compile_condition(line: str, weigh: Callable[[str], float]) -> Condition | None:
    """A line as weighted terms, without the advice that follows it; None if it says too little."""
    text = re.split(_ADVICE, line)[0].strip()
    weights = {term: weigh(term) for term in routing_terms(text)}
    if sum(weights.values()) < _LEAST_WEIGHT:
        return None
    return {"text": text, "terms": weights, "is_negated": _is_negated(text)}


def compile_vetoes(line: str, weigh: Callable[[str], float]) -> list[Condition]:
    """The conditions of a `skip_when` line, one for each side of an "or"."""
    text = re.split(_ADVICE, line)[0]
    parts = [text] if _is_negated(text) else re.split(r",? or ", text)
    return [condition for part in parts if (condition := compile_condition(part, weigh))]


def holds(condition: Condition, prompt: Prompt) -> bool:
    """Whether the prompt has most of the condition's words, and does not say the opposite."""
    weights: dict[str, float] = condition["terms"]
    present = weights.keys() & prompt.terms
    if sum(weights[term] for term in present) < _SHARE_NEEDED * sum(weights.values()):
        return False
    clauses = re.split(r"[.,;:!?]\s|\n|\b(?:but|and|so|because)\b", prompt.text)
    closest = max(clauses, key=lambda clause: len(present.intersection(routing_terms(clause))))
    return _is_negated(closest) is condition["is_negated"]


def _is_negated(text: str) -> bool:
    return not _NEGATIONS.isdisjoint(words(text.lower()))
