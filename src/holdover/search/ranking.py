"""Lexical scores: BM25 over a document's fields and those of its neighbours."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable

from holdover.search.documents import PLACE_BITS
from holdover.search.filters import Filters
from holdover.search.questions import Question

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


def lexical_scores(
    db: sqlite3.Connection, question: Question, filters: Filters, limit: int
) -> dict[int, float]:
    """The score of each document that matches or lies next to a match, by its number."""
    seeds = _seeds(db, question, filters, max(_SEEDS, limit))
    rows = _rows(db, {seed + step for seed in seeds for step in _SPREAD}, filters)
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
            present = Counter(row[field].split())
            for place, sought in enumerate(question.sought):
                for form in sought.forms.keys() & present.keys():
                    found[place] += weight * sought.forms[form] * present[form] / norm
    return found


def _spread(own: dict[int, float], rows: dict[int, sqlite3.Row]) -> dict[int, float]:
    shared: dict[int, float] = defaultdict(float)
    for number, count in own.items():
        for step, share in _SPREAD.items():
            if number + step in rows:
                is_reply = step == 1 and rows[number]["asks"]
                shared[number + step] += count * (_TO_A_REPLY if is_reply else share)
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
