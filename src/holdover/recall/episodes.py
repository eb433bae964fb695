"""Hits as episodes: what was asked and concluded, what the user said to it, and the commit."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from holdover.recall.quotes import quote
from holdover.recall.ranking import Candidate, candidates_of, rank
from holdover.recall.reversals import final_word_first
from holdover.search.bm25 import Question
from holdover.search.documents import FIRSTHAND, TURN
from holdover.search.exchanges import Exchange, terms_of
from holdover.search.filters import Filters
from holdover.search.query import Hit, Match, Part
from holdover.session.topics import is_substantial
from holdover.store.workspace import Workspace
from holdover.text.dates import local_day
from holdover.text.rule_cues import objects

_BRIEF, _LONG = 250, 650  # characters
_RANKED = 60
_MOST_COMMITS = 2


def episode_hits(
    workspace: Workspace, question: Question, matches: list[Match], filters: Filters, limit: int
) -> list[Hit]:
    """The matches by exchange, with whatever was overturned below what replaced it."""
    candidates = list(islice(candidates_of(workspace, question, matches), _RANKED + limit))
    if question.sought:
        ranked, rest = rank(candidates[:_RANKED]), candidates[_RANKED:]
        best = final_word_first(_without_retellings(ranked), may_add=filters == Filters())
        placed = {one.exchange.rows[0]["id"] for one in best}
        for one in rest:
            one.score = best[-1].score
        candidates = [*best, *(one for one in rest if one.exchange.rows[0]["id"] not in placed)]
    return [_hit(candidate) for candidate in candidates[:limit]]


def parts_of(exchange: Exchange, question: Question, matched: str = "") -> Iterator[Part]:
    """An exchange in a few lines. `matched` is the id of the turn that led to it."""

    def part(role: str, one: Exchange, row: sqlite3.Row, length: int) -> Part:
        return Part(role, row["id"], quote(one.document(row), question.weights, length))

    def share(row: sqlite3.Row) -> float:
        return question.coverage(set(terms_of(row)))

    asked, conclusion, following = exchange.asked, exchange.conclusion, exchange.following
    if asked:
        before = exchange.preceding
        if before and before.conclusion and not is_substantial(exchange.document(asked).text):
            yield part("proposed", before, before.conclusion, _BRIEF)  # "yes, do that"
        yield part("asked", exchange, asked, _LONG if asked["id"] == matched else _BRIEF)
    steps = [row for row in exchange.rows if row is not asked and row is not conclusion]
    least = share(conclusion) if conclusion else -1
    findings = [row for row in steps if row in exchange.findings]
    told = [
        row for row in steps if row["id"] == matched and (row in findings or share(row) > least)
    ]
    if told := told or [row for row in findings if share(row) > least]:
        yield part("found", exchange, max(told, key=share), _LONG)
    if conclusion:
        yield part("concluded", exchange, conclusion, _LONG)
    for commit in exchange.commits[-_MOST_COMMITS:]:
        yield Part("commit", commit.call.id, f"{commit.reference} {commit.about}".strip())
    if following and following.asked:
        reply = following.document(following.asked).text
        if is_substantial(reply) or objects(reply):  # "commit" says nothing of it
            yield part("user then", following, following.asked, _BRIEF)


def _without_retellings(ranked: list[Candidate]) -> list[Candidate]:
    """Without a handoff whose own conversation answers better."""
    return [
        one
        for at, one in enumerate(ranked)
        if one.exchange.kind in FIRSTHAND
        or all(
            (TURN, one.exchange.session) != (o.exchange.kind, o.exchange.session)
            for o in ranked[:at]
        )
    ]


def _hit(candidate: Candidate) -> Hit:
    question, later = candidate.question, candidate.overturned_by
    hit = candidate.match._replace(score=candidate.score).as_hit(question)
    parts = (
        list(parts_of(candidate.exchange, question, hit.id * bool(question.sought)))
        if hit.kind == TURN
        else []
    )
    parts = [] if [part.id for part in parts] == [hit.id] and not later else parts
    if later:
        parts = [part for part in parts if part.id != later.document.id]
        said = f"{local_day(later.document.at)}: {later.text}"
        parts.append(Part("overturned by", later.document.id, said))
    return replace(hit, episode=tuple(parts), overturned_by=later.document.id if later else "")
