"""BM25F term weights over a skill's name, description and body.

Lengths are compared with fixed norms, so each skill is indexed on its own.
"""

import re
from collections import Counter
from typing import NamedTuple

from holdover.skills.phrases import typos
from holdover.skills.prompt import routing_terms
from holdover.text.common_words import is_everyday, specificity
from holdover.text.stems import stem
from holdover.text.terms import words

# What one mention counts for in a field of the usual length, and that length in terms.
_NAME, _DESCRIPTION, _BODY = 3.0, 1.5, 0.3
_USUAL_DESCRIPTION, _USUAL_BODY = 40, 800
_SATURATION = 1.5
_WHOLE_NAME = 1.2  # shared out among the name's terms
_EVERYDAY_WORTH = _TYPO_WORTH = 0.8
_MOST_TERMS, _MOST_HEAD_TERMS = 600, 100
_MOST_CHARACTERS = 100_000
_DISCLAIMER = re.compile(r"(?is)\b(?:do not use|don't use|not for|never use)\b.*?(?:\.\s|$)")


class Posting(NamedTuple):
    """A term of a skill. Skills are looked up by the head: their cues and strongest terms."""

    term: str
    weight: float
    is_in_head: bool
    is_cue: bool


def postings_of(name: str, about: list[str], body: str, cues: list[str]) -> list[Posting]:
    """A skill's strongest terms. A cue is the most telling term of one of its triggers."""
    own_name = name.rpartition(":")[2]
    weights = _weights(own_name, " ".join(map(without_disclaimers, about)), body)
    cue_terms = {max(found, key=specificity) for cue in cues if (found := routing_terms(cue))}
    strongest = sorted(weights, key=lambda term: (term not in cue_terms, -weights[term], term))
    kept = {
        term: Posting(term, weights[term], place < _MOST_HEAD_TERMS, term in cue_terms)
        for place, term in enumerate(strongest[:_MOST_TERMS])
    }
    return list((_mistyped([own_name, *cues], kept) | kept).values())


def without_disclaimers(description: str) -> str:
    """What a description says the skill is not for must not count in its favour."""
    return _DISCLAIMER.sub(" ", description[:_MOST_CHARACTERS])


def _weights(name: str, description: str, body: str) -> dict[str, float]:
    named = set(routing_terms(name))
    counts = dict.fromkeys(named, _NAME)
    fields = (description, _DESCRIPTION, _USUAL_DESCRIPTION), (body, _BODY, _USUAL_BODY)
    for text, worth, usual in fields:
        found = routing_terms(text[:_MOST_CHARACTERS])
        for term, count in Counter(found).items():
            counts[term] = counts.get(term, 0) + worth * count / max(len(found) / usual, 0.5)
    weights = {
        term: count / (count + _SATURATION) * (_EVERYDAY_WORTH if is_everyday(term) else 1)
        for term, count in counts.items()
    }
    return weights | {term: weights[term] + _WHOLE_NAME / len(named) for term in named}


def _mistyped(texts: list[str], kept: dict[str, Posting]) -> dict[str, Posting]:
    """Typos of the telling words in a name or trigger are indexed, so a hook just looks them up."""
    distinctive = [
        (word, posting)
        for word in words(" ".join(texts).lower().replace("_", " "))
        if (posting := kept.get(stem(word))) and not is_everyday(posting.term)
    ]
    return {
        typo: posting._replace(term=typo, weight=posting.weight * _TYPO_WORTH)
        for word, posting in distinctive[:20]
        for typo in map(stem, typos(word))
        if len(typo) > 5 and not is_everyday(typo)
    }
