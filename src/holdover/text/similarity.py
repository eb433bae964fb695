"""Text similarity and duplicate detection.

Similarity only finds candidates: "prefer pnpm over npm" and its reverse are as similar as two
sentences can be. Two memories that should have been one cost a line; a wrong merge loses a fact.
"""

import re

from holdover.store.ids import stable_id
from holdover.text.stems import stem
from holdover.text.terms import is_unspaced, terms, words
from holdover.text.word_lists import CLAIM_FILLER, CLAIM_NEGATIONS, STOP_WORDS, word_set

SIMILAR = 0.85
RELATED = 0.6  # the overlap from which two statements may contradict each other
# Added to a statement, one of these turns it round or narrows it. They match in any form.
_TURNING_WORDS = word_set(
    """stop avoid skip fail refuse forbid forbidden ban omit prevent disable exclude ignore remove
    drop deprecated rarely seldom hardly sometimes usually optionally almost formerly previously
    legacy old new wrong false least"""
)
_TURNING = set(map(stem, _TURNING_WORDS))
# Search ignores these words, but they change what a statement claims.
_QUALIFIERS = word_set(
    """before after only until unless except if without above below over under more most few off up
    down out or some may might against during once was were from"""
)
_NUMBERS = word_set(
    """zero one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty
    forty fifty sixty seventy eighty ninety hundred thousand million billion dozen double twice half
    first second third last"""
) | set("零一二两三四五六七八九十百千万億亿半")
_FILLER_TERMS = set(terms(" ".join(CLAIM_FILLER)))
_HENCEFORTH = r"(?i)from (?:now|here) on|going forward|in (?:the )?future,|as a rule"
_HIDDEN_NOT = r"(?i)\b(?:can|won|(\w+)n)['’]t\b|\bused to\b|ない|なく|ません"
_EDGES = "\"'`“”‘’()[]{},;:.!?*。，！"


class Wording:
    """What a statement says: its telling words in order, and those that must match exactly."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.exact: list[str] = []
        text = re.sub(_HENCEFORTH, " ", text)
        spelled_out = re.sub(_HIDDEN_NOT, r"\1 not ", text)
        for place, chunk in enumerate(spelled_out.split()):
            self._add(chunk.rstrip(_EDGES).lstrip(_EDGES.replace(".", "")), place)

    def _add(self, chunk: str, place: int) -> None:
        if _is_literal(chunk):
            self.words.append(chunk)
            self.exact.append(chunk)
            return
        for word in words(chunk):
            for part in word if is_unspaced(word[0]) else [word.lower()]:
                is_name = place > 0 and len(word) == 1 and word.isupper() and word != "I"
                if part in CLAIM_NEGATIONS:
                    self.words.append("not")
                    self.exact.append("not")
                elif is_name or part in _QUALIFIERS or part in _NUMBERS or not part.isalpha():
                    self.words.append(part)
                    self.exact.append(part)
                elif part not in STOP_WORDS and part not in CLAIM_FILLER:
                    self.words.append(stem(part))
                    self.exact += _TURNING.intersection(self.words[-1:])


def fingerprint(text: str) -> str:
    """A hash of a wording, whatever its letter case, spacing and final stop."""
    return stable_id(" ".join(text.casefold().split()).rstrip(".!。"))


def is_duplicate(one: str, other: str, cosine: float = 0.0) -> bool:
    """Whether the two are similar, by their words or a model's cosine, and claim the same."""
    first, second = Wording(one), Wording(other)
    if not (first.words and second.words):
        return one.strip() == other.strip()
    shorter, longer = sorted((first.words, second.words), key=len)
    similarity = max(cosine, 2 * len(shorter) / (len(shorter) + len(longer)))
    # A word may be added, but one that is swapped for another may be the whole point.
    rest = iter(longer)
    in_order = all(word in rest for word in shorter)
    return similarity >= SIMILAR and first.exact == second.exact and in_order


def says_more(one: str, other: str) -> bool:
    """Whether the first has more telling words than the second."""
    return len(Wording(one).words) > len(Wording(other).words)


def subject(text: str) -> set[str]:
    """The terms that say what a statement is about."""
    return set(terms(re.sub(_HENCEFORTH, " ", text))) - _FILLER_TERMS


def overlap(one: str, other: str) -> float:
    """The share of the shorter statement's subject that the other has too."""
    return overlap_of(subject(one), subject(other))


def overlap_of(one: set[str], other: set[str]) -> float:
    """The overlap coefficient of two sets."""
    return len(one & other) / max(1, min(len(one), len(other)))


def _is_literal(chunk: str) -> bool:
    """A number, an identifier, a path or a flag."""
    if not chunk.isascii() or chunk in ("", "-", "--"):
        return False
    has_hump = chunk[1:] != chunk[1:].lower() and chunk != chunk.upper()
    return has_hump or chunk[0] == "-" or any(c.isdigit() or c in "_./=<>+#@" for c in chunk)
