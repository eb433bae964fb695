"""BM25 term weights over a skill's name, description and body.

A word's rarity comes from a fixed vocabulary and lengths are compared with fixed norms, so a
skill scores the same whether two or a thousand are installed, and is indexed on its own.
"""

import re
from collections import Counter
from typing import NamedTuple

from holdover.skills.phrases import typos
from holdover.skills.prompt import UNSTEMMED, derived_nouns, pairs, routing_terms
from holdover.text.common_words import FILLER_WEIGHT, added_specificity, specificity
from holdover.text.stems import stem
from holdover.text.terms import words

_NAME_COUNTS_AS, _DESCRIPTION_COUNTS_AS = 3.0, 1.5
_USUAL_DESCRIPTION, _USUAL_BODY = 40, 800  # terms
_LENGTH_EFFECT = 0.75
_HEAD_SATURATION, _BODY_SATURATION = 1.5, 4.0
_BODY_CEILING = 0.7
_PAIR_WORTH = 0.4
_TYPO_WORTH = 0.8
_MOST_TERMS = 600
_MOST_CHARACTERS = 100_000
_DISCLAIMER = re.compile(r"(?is)\b(?:do not use|don't use|not for|never use)\b.*?(?:\.\s|$)")


class Posting(NamedTuple):
    """A term of a skill. The head is the name, triggers and description, less its filler."""

    term: str
    weight: float
    is_in_head: bool
    share_of_name: float
    is_cue: bool


def postings_of(name: str, about: list[str], body: str, cues: list[str]) -> list[Posting]:
    """A skill's most telling terms and pairs of terms."""
    own_name = name.rpartition(":")[2]
    name_terms = routing_terms(own_name)
    head, rest = _head_counts(own_name, about), _body_counts(body)
    cue_terms = {max(found, key=specificity) for cue in cues if (found := routing_terms(cue))}
    telling_head = {*name_terms, *cue_terms, *(t for t in head if _rarity(t) > FILLER_WEIGHT)}
    postings = [
        Posting(
            term,
            _strength(head.get(term, 0), rest.get(term, 0)) * _rarity(term),
            term in telling_head,
            1 / len(set(name_terms)) if term in name_terms else 0,
            term in cue_terms,
        )
        for term in head.keys() | rest.keys()
    ]
    postings.sort(key=lambda p: (-p.share_of_name, -p.is_cue, -p.is_in_head, -p.weight, p.term))
    kept = {posting.term: posting for posting in postings[:_MOST_TERMS]}
    return list((_mistyped([own_name, *cues], kept) | kept).values())


def without_disclaimers(description: str) -> str:
    """What a description says the skill is not for must not count in its favour."""
    return _DISCLAIMER.sub(" ", description[:_MOST_CHARACTERS])


def _head_counts(name: str, about: list[str]) -> dict[str, float]:
    texts = list(map(without_disclaimers, about))
    length = sum(len(routing_terms(text)) for text in texts)
    worth = _DESCRIPTION_COUNTS_AS / _length_factor(length, _USUAL_DESCRIPTION)
    counts = dict.fromkeys(_head_terms(name), _NAME_COUNTS_AS)
    for term in (term for text in texts for term in _head_terms(text)):
        counts[term] = counts.get(term, 0) + worth
    return counts


def _head_terms(text: str) -> list[str]:
    found = routing_terms(text)
    nouns = derived_nouns(words(text.lower().replace("_", " ")))
    return [*found, *pairs(found), *filter(_rarity, nouns)]


def _body_counts(body: str) -> dict[str, float]:
    found = routing_terms(body[:_MOST_CHARACTERS])
    repeated = {pair: count for pair, count in Counter(pairs(found)).items() if count > 1}
    factor = _length_factor(len(found), _USUAL_BODY)
    return {term: count / factor for term, count in {**Counter(found), **repeated}.items()}


def _length_factor(length: int, usual: int) -> float:
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * max(length / usual, 0.5)


def _strength(in_head: float, in_body: float) -> float:
    head = in_head / (in_head + _HEAD_SATURATION)
    return head + (1 - head) * _BODY_CEILING * in_body / (in_body + _BODY_SATURATION)


def _rarity(term: str) -> float:
    if term.startswith(UNSTEMMED):
        return added_specificity(term.removeprefix(UNSTEMMED))
    first, _, second = term.partition(" ")
    if not second:
        return specificity(term)
    return _PAIR_WORTH * min(1, specificity(first) + specificity(second))


def _mistyped(texts: list[str], kept: dict[str, Posting]) -> dict[str, Posting]:
    """Typos of the telling words in a name or trigger are indexed, so a hook just looks them up."""
    distinctive = [
        (word, posting)
        for word in words(" ".join(texts).lower().replace("_", " "))
        if (posting := kept.get(stem(word))) and specificity(posting.term) == 1
    ]
    return {
        typo: posting._replace(term=typo, weight=posting.weight * _TYPO_WORTH)
        for word, posting in distinctive[:20]
        for typo in map(stem, typos(word))
        if specificity(typo) == 1 and len(typo) > 5
    }
