"""How common a word is, and so how little it says about a topic.

Document frequency cannot tell in a small store or among a few skills, so fixed lists do.
"""

from functools import cache

from holdover.text.stems import stem
from holdover.text.terms import terms
from holdover.text.word_lists import ENGLISH, FILLER, FOREIGN_GRAMMAR, RESUME_FILLER

_PARTICLES = "的了是我你他她它们这那个请帮在和就都也吗呢吧把被很又"
_STARTS = {word[:3] for word in ENGLISH}
_ENDINGS = ("e", "y", "s", "l", "er", "al", "ly", "ing", "ion", "ure", "ment", "ement", "ation")
_FILLER_WEIGHT, _SOFTWARE_WEIGHT, _NUMBER_WEIGHT = 0.15, 0.45, 0.3


def is_everyday(term: str) -> bool:
    """Whether a term is too ordinary to show that two texts are on one topic."""
    if len(term) == 1 or term in FOREIGN_GRAMMAR or (term.isdigit() and len(term) < 3):
        return True
    if not term.isascii():
        return any(c in _PARTICLES or "\u3040" <= c <= "\u309f" for c in term)  # and hiragana
    if term[:3] not in _STARTS and len(term) > 3:
        return False
    starts = (term, term[:-1])  # a stem may end in another letter than its word
    return term in ENGLISH or any(
        stem(start + ending) == term
        for start in starts
        for ending in _ENDINGS
        if start + ending in ENGLISH
    )


def specificity(term: str) -> float:
    """From near 0 for a word of any request to 1 for a word that names a topic."""
    if term.isdigit() or (len(term) == 1 and term.isascii()):
        return _NUMBER_WEIGHT
    if not is_everyday(term):
        return 1.0
    is_grammar = term in FOREIGN_GRAMMAR or not term.isascii()
    return _FILLER_WEIGHT if is_grammar or term in _filler_terms() else _SOFTWARE_WEIGHT


def is_distinctive(phrase: str) -> bool:
    """Whether a word or phrase is enough to name a topic."""
    weight = sum(map(specificity, terms(phrase)))
    return weight >= 2 * _SOFTWARE_WEIGHT and phrase.lower() not in RESUME_FILLER


@cache
def _filler_terms() -> set[str]:
    return set(map(stem, FILLER.split()))
