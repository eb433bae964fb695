"""BM25 ranking over a document's fields and its neighbours, with statistics pooled by scope."""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from holdover.search.documents import PLACE_BITS
from holdover.search.filters import Filters
from holdover.search.index import read_state
from holdover.text.common_words import is_everyday
from holdover.text.dates import period_in
from holdover.text.stems import stem
from holdover.text.terms import terms, words

_MOST_TERMS = 64
_EVERYDAY = 0.7
_RELATED = 0.5  # the worth of a longer or shorter word, or of a corrected one
_SHORTEST_PREFIX = 4
_SHORTEST_TYPO = 5
_MOST_RELATED = 8
_MOST_CORRECTED = 8
_STORED = "SELECT doc, term FROM json_each(?) CROSS JOIN vocabulary ON term = value"

_FIELDS = {"heading": 2.0, "body": 1.0, "asked": 2.0}
_SEEDS = 400
_MOST_POSTINGS = 200_000
_LENGTH_PENALTY = 0.5
# What a match is worth to the documents that come this many places after it. A reply seldom
# repeats the words of the question that it answers.
_SPREAD = {0: 1.0, 1: 0.3, 2: 0.35, -1: 0.25, -2: 0.1}
_TO_A_REPLY = 1.0
_WHOLE_GROUP = 0.2
_NAMED_PERIOD = 8.0
_SUBSTANCE = 0.1


@dataclass(frozen=True)
class Sought:
    """One term of a question: what matches it and how well, and how much it tells."""

    forms: dict[str, float]
    documents: int
    weight: float


class Question:
    """What is looked for."""

    def __init__(self, text: str, databases: Sequence[sqlite3.Connection]) -> None:
        text = text.encode(errors="replace").decode().replace("\0", " ").strip()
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
        self.weights = {
            form: one.weight * worth for one in self.sought for form, worth in one.forms.items()
        }

    def coverage(self, present: Collection[str]) -> float:
        """The share of the question, by weight, that these terms hold."""
        held = sum(
            one.weight * max((w for form, w in one.forms.items() if form in present), default=0)
            for one in self.sought
        )
        return held / (sum(one.weight for one in self.sought) or 1)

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


def lexical_scores(
    db: sqlite3.Connection, question: Question, filters: Filters, limit: int
) -> dict[int, float]:
    """The score of each document that matches or lies next to a match, by its number."""
    seeds = _seeds(db, question, filters, max(_SEEDS, limit))
    rows = _rows(db, {seed + offset for seed in seeds for offset in _SPREAD}, filters)
    counts = {number: _counts(row, question) for number, row in rows.items()}
    scores: dict[int, float] = defaultdict(float)
    group_scores: dict[int, float] = defaultdict(float)
    for place, sought in enumerate(question.sought):
        own = {number: found[place] for number, found in counts.items() if place in found}
        for number, count in _spread(own, rows).items():
            scores[number] += sought.weight * _saturate(count)
        for group, count in _by_group(own).items():
            group_scores[group] += sought.weight * _saturate(count)
    return {
        number: _adjust(
            score + _WHOLE_GROUP * group_scores[number >> PLACE_BITS], rows[number], question
        )
        for number, score in scores.items()
    }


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


def _seeds(db: sqlite3.Connection, question: Question, filters: Filters, limit: int) -> list[int]:
    """FTS5's best matches. In a huge store the commonest terms only help to order these."""
    forms: list[str] = []
    postings = 0
    for sought in sorted(question.sought, key=lambda sought: sought.documents):
        postings += sought.documents
        if not forms or postings <= _MOST_POSTINGS:
            forms += sought.forms
    if not forms:
        return []
    condition, values = filters.as_sql()
    match = " OR ".join(f'"{form}"' for form in forms)
    rows = db.execute(
        "SELECT number FROM document_terms CROSS JOIN documents ON number = document_terms.rowid"
        f" WHERE document_terms MATCH :match AND {condition}"
        " ORDER BY bm25(document_terms, 2, 1, 0.5, 2), number DESC LIMIT :limit",
        values | {"match": match, "limit": limit},
    )
    return [row[0] for row in rows]


def _rows(
    db: sqlite3.Connection, numbers: Iterable[int], filters: Filters
) -> dict[int, sqlite3.Row]:
    condition, values = filters.as_sql()
    rows = db.execute(
        "SELECT number, at, length, asks, heading, body, asked FROM documents"
        f" WHERE number IN (SELECT value FROM json_each(:numbers)) AND {condition}",
        values | {"numbers": json.dumps(list(numbers))},
    )
    return {row["number"]: row for row in rows}


def _counts(row: sqlite3.Row, question: Question) -> dict[int, float]:
    """How often a document has each sought term, weighted by field and set against its length."""
    norm = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * row["length"] / question.usual_length
    found: dict[int, float] = defaultdict(float)
    for field, weight in _FIELDS.items():
        if row[field]:
            said = row[field].split()
            present = question.weights.keys() & said
            for place, sought in enumerate(question.sought if present else ()):
                for form in sought.forms.keys() & present:
                    found[place] += weight * sought.forms[form] * said.count(form) / norm
    return found


def _spread(own: dict[int, float], rows: dict[int, sqlite3.Row]) -> dict[int, float]:
    shared: dict[int, float] = defaultdict(float)
    for number, count in own.items():
        for offset, share in _SPREAD.items():
            if number + offset in rows:
                is_reply = offset == 1 and rows[number]["asks"]
                shared[number + offset] += count * (_TO_A_REPLY if is_reply else share)
    return shared


def _by_group(own: dict[int, float]) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for number, count in own.items():
        totals[number >> PLACE_BITS] += count
    return totals


def _saturate(count: float) -> float:
    return 2 * count / (count + 1)


def _adjust(score: float, row: sqlite3.Row, question: Question) -> float:
    if question.period:
        score += _NAMED_PERIOD * question.period.closeness(row["at"])
    substance = min(3.0, (row["length"] + 3) / (question.usual_length + 3)) ** _SUBSTANCE
    return float(score * substance)
