"""A question as weighted terms. The statistics are pooled, so scores compare across databases."""

from __future__ import annotations

import json
import math
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from holdover.search.everyday import is_everyday
from holdover.search.index import read_state
from holdover.search.periods import period_in
from holdover.search.stems import stem
from holdover.search.terms import terms, words

_MOST_TERMS = 64
_EVERYDAY = 0.7
_RELATED = 0.5  # the worth of a longer or shorter word, or of a corrected one
_SHORTEST_PREFIX = 4
_SHORTEST_TYPO = 5
_MOST_RELATED = 8
_MOST_CORRECTED = 8
_STORED = "SELECT doc, term FROM json_each(?) CROSS JOIN vocabulary ON term = value"


@dataclass(frozen=True)
class Sought:
    """One term of a question: what matches it and how well, and how much it tells."""

    forms: dict[str, float]
    documents: int
    weight: float


class Question:
    """What is looked for."""

    def __init__(self, text: str, databases: Sequence[sqlite3.Connection]) -> None:
        self.text, self.databases = text, databases
        self.period = period_in(text)
        self.size: int = sum(read_state(db, "documents", 0) for db in databases)
        length: int = sum(read_state(db, "length", 0) for db in databases)
        self.usual_length = max(1.0, length / max(1, self.size))
        self.terms = list(dict.fromkeys(terms(text)))[:_MOST_TERMS]
        self.speakers = {term for term in self.terms if self._is_speaker(term)}
        forms = {term: self._forms(term) for term in self.terms}
        self._correct_typos(forms)
        self.sought = [self._weigh(term, found) for term, found in forms.items() if found]

    @property
    def subject(self) -> str:
        """The text without the speakers that it names, whose names their own words do not hold."""
        if not self.speakers or self.speakers.issuperset(self.terms):
            return self.text
        return " ".join(word for word in self.text.split() if self.speakers.isdisjoint(terms(word)))

    def _weigh(self, term: str, forms: dict[str, float]) -> Sought:
        count = min(self.size, sum(map(self._count, forms)))
        rarity = math.log(1 + (self.size - count + 0.5) / (count + 0.5))
        return Sought(forms, count, rarity * (_EVERYDAY if is_everyday(term) else 1))

    def _forms(self, term: str) -> dict[str, float]:
        related: list[str] = []
        if len(term) >= _SHORTEST_PREFIX and term.isalpha() and not is_everyday(term):
            longer = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? LIMIT ?"
            for db in self.databases:
                bounds = (term + "a", term + "\uffff", _MOST_RELATED)
                related += [row[0] for row in db.execute(longer, bounds)]
            starts = (term[:end] for end in range(max(_SHORTEST_PREFIX, len(term) - 3), len(term)))
            related += filter(self._count, starts)
        return dict.fromkeys(related, _RELATED) | ({term: 1.0} if self._count(term) else {})

    def _correct_typos(self, forms: dict[str, dict[str, float]]) -> None:
        unknown = [
            (found[0], word)
            for word in dict.fromkeys(words(self.text.lower()))
            if _SHORTEST_TYPO <= len(word) <= 30
            and word.isalpha()
            and len(found := terms(word)) == 1
            if found[0] in forms and found[0] not in forms[found[0]] and not is_everyday(found[0])
        ]
        for term, word in unknown[:_MOST_CORRECTED]:
            near = (json.dumps(list(set(map(stem, _one_slip_from(word))))),)
            stored = [tuple(row) for db in self.databases for row in db.execute(_STORED, near)]
            if stored:
                forms[term][max(stored)[1]] = _RELATED

    def _count(self, term: str) -> int:
        query = "SELECT doc FROM vocabulary WHERE term = ?"
        return sum(row[0] for db in self.databases for row in db.execute(query, (term,)))

    def _is_speaker(self, term: str) -> bool:
        query = "SELECT 1 FROM document_terms WHERE document_terms MATCH ? LIMIT 1"
        return not is_everyday(term) and any(
            db.execute(query, (f'voice: "{term}"',)).fetchone() for db in self.databases
        )


def _one_slip_from(word: str) -> set[str]:
    """Every word that one missed, extra, wrong or swapped letter turns into this one."""
    letters = {*"abcdefghijklmnopqrstuvwxyz", *word}
    near = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        near |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        if head:  # the first letter is rarely the wrong one, and changing it makes other words
            near |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return near
