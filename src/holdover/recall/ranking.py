"""Ranking exchanges for a question, so that the final word comes first.

The weights were fitted to 67 model-labelled questions about four teams' histories, and kept their
signs and rough sizes with each team left out.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from holdover.search.bm25 import Question
from holdover.search.documents import FIRSTHAND, MEMORY, Document
from holdover.search.exchanges import Exchange, exchange_at, terms_of
from holdover.search.filters import PROJECT
from holdover.search.query import Match
from holdover.store.workspace import Workspace
from holdover.text.excerpts import statements
from holdover.text.pasted import typed_text
from holdover.text.rule_cues import objects, undoes
from holdover.text.terms import terms

_WEIGHTS = {
    "best_turn": 4.8,  # its score, as a share of the best of all
    "best_passage": 3.2,  # the share of the question that two sentences hold
    "phrases": 2.7,  # the share of the question's neighbouring words that are neighbours here
    "reversal": 3.7,  # the share of the question in a sentence that takes something back
    "goes_on": -3.2,  # the share that the next exchange holds: then this is not the last word
    "newness": 1.8,  # its place by date among the others
    "is_secondhand": -1.1,  # a handoff or a note, which mostly repeats a conversation
}
_LONGEST_SENTENCE = 300


class Statement:
    """A sentence, with the share of the question that it holds."""

    def __init__(self, document: Document, text: str, question: Question) -> None:
        self.document, self.text, self.terms = document, text, set(terms(text))
        self.share = question.coverage(self.terms)


class Candidate:
    """An exchange, with the match that led to it."""

    def __init__(self, exchange: Exchange, match: Match, question: Question) -> None:
        self.exchange, self.match, self.question = exchange, match, question
        self.score = match.score
        self.overturned_by: Statement | None = None

    @cached_property
    def statements(self) -> list[Statement]:
        """All that was said, but for narration."""
        findings = {row["id"] for row in self.exchange.findings}
        return [
            Statement(document, text, self.question)
            for document in self.exchange.documents
            if document.id in findings
            for text in statements(document.text, _LONGEST_SENTENCE)
        ]

    @cached_property
    def passage(self) -> set[str]:
        """The terms of the two sentences that hold most of the question."""
        said = [one.terms for one in self.statements]
        pairs = (first | second for first, second in pairwise([*said, set()]))
        return max(pairs, key=self.question.coverage, default=set())

    @cached_property
    def objections(self) -> list[Statement]:
        """The sentences in which the user, or a memory of theirs, turns something down."""
        first = self.exchange.documents[0]
        is_users = first.type == "user" or first.kind == MEMORY
        typed = statements(typed_text(first.text), _LONGEST_SENTENCE) if is_users else []
        return [Statement(first, text, self.question) for text in typed if objects(text)]

    @cached_property
    def reversal(self) -> Statement | None:
        """Of the objections and the reports of undoing, the one that is most on the subject."""
        last = self.exchange.documents[-1]
        reports = self.statements if last.kind in FIRSTHAND and last.type != "user" else []
        found = [one for one in reports if one.document is last and undoes(one.text)]
        return max([*self.objections, *found], key=lambda one: one.share, default=None)


def candidates_of(
    workspace: Workspace, question: Question, matches: list[Match]
) -> Iterator[Candidate]:
    """One for each exchange, in the order of the matches. A text that was repeated counts once."""
    seen: set[str] = set()
    for match in matches:
        db = workspace.db if match.scope == PROJECT else workspace.user_db
        if seen.isdisjoint((match.document.id, match.document.text)) and (
            exchange := exchange_at(db, match.document.number)
        ):
            seen.update([match.document.text, *(row["id"] for row in exchange.rows)])
            yield Candidate(exchange, match, question)


def rank(candidates: list[Candidate]) -> list[Candidate]:
    """Best first, with new scores."""
    best = max((one.match.score for one in candidates), default=1.0) or 1.0
    by_date = sorted(candidates, key=lambda one: one.exchange.at)
    for place, one in enumerate(by_date):
        features = _features(one) | {
            "best_turn": one.match.score / best,
            "newness": place / len(by_date),
        }
        total = sum(_WEIGHTS[name] * value for name, value in features.items())
        one.score = math.exp(total / _WEIGHTS["best_turn"])
    return sorted(candidates, key=lambda one: -one.score)


def _features(one: Candidate) -> dict[str, float]:
    question, exchange = one.question, one.exchange
    said = {pair for row in exchange.rows for pair in pairwise(terms_of(row))}
    pairs = set(pairwise(question.terms))
    return {
        "best_passage": question.coverage(one.passage),
        "phrases": len(pairs & said) / max(1, len(pairs)),
        "reversal": one.reversal.share if one.reversal else 0.0,
        "goes_on": question.coverage(exchange.following.terms) if exchange.following else 0.0,
        "is_secondhand": exchange.kind not in FIRSTHAND,
    }
