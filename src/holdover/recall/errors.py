"""Finding what cured the error that a question quotes."""

import sqlite3
from dataclasses import replace
from difflib import SequenceMatcher

from holdover.journal.events import ANSWER, FAILED
from holdover.packing.items import clip
from holdover.pitfalls.render import describe_cure
from holdover.pitfalls.table import cure_of
from holdover.recall.calls import COMMAND, SHELL_CALL, call_hit, recent_events
from holdover.recall.episodes import parts_of
from holdover.search.bm25 import Question
from holdover.search.exchanges import exchange_at
from holdover.search.filters import Filters
from holdover.search.query import Hit, Part
from holdover.text.common_words import is_everyday
from holdover.text.terms import terms

_LONGEST = 200  # characters
_FEWEST_QUOTED, _QUOTED = 3, 0.6  # of a question's terms, which must stand in a row in an error
_ASKING = set(terms("fix cure solve mean error"))
_NEXT_ANSWER = f"""
    SELECT number, documents.id FROM events CROSS JOIN documents ON event = seq
    WHERE thread = ? AND events.kind = '{ANSWER}' AND position >= ? ORDER BY position LIMIT 1"""


def error_hits(db: sqlite3.Connection, question: Question, filters: Filters) -> list[Hit]:
    """The latest failure that the question quotes, with what worked and what was concluded."""
    asked = _telling_terms(question.text)
    distinctive = {term for term in asked if not is_everyday(term)}
    if not (filters.admit(COMMAND) and distinctive and len(asked) > 1):
        return []
    failures = []
    for row in recent_events(db, f"{SHELL_CALL} AND status = '{FAILED}'", filters):
        if not distinctive.isdisjoint(terms(row["output"])):
            length, line = max((_in_a_row(asked, one), one) for one in row["output"].splitlines())
            is_quoted = length >= max(_FEWEST_QUOTED, _QUOTED * len(asked))
            if is_quoted or (length > 1 and question.text.lower() in line.lower()):
                failures.append((length, bool(cure_of(db, row["id"])), row["seq"], line, row))
    return [_hit(db, question, *max(failures)[-2:])] if failures else []


def _hit(db: sqlite3.Connection, question: Question, line: str, row: sqlite3.Row) -> Hit:
    parts = [Part("failed", row["id"], f"`{clip(row['text'], _LONGEST)}`: {clip(line, _LONGEST)}")]
    if cure := cure_of(db, row["id"]):
        parts.append(Part("cure", cure.cure_event, describe_cure(cure, _LONGEST)))
    reaction = db.execute(_NEXT_ANSWER, (row["thread"], row["position"])).fetchone()
    if reaction and (exchange := exchange_at(db, reaction["number"])):
        told = parts_of(exchange, question, reaction["id"])
        parts += [part for part in told if part.role not in ("proposed", "asked")]
    return replace(call_hit(row, question), episode=tuple(parts))


def _telling_terms(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _ASKING and not term.isdigit()]


def _in_a_row(asked: list[str], line: str) -> int:
    matcher = SequenceMatcher(None, asked, _telling_terms(line), autojunk=False)
    return matcher.find_longest_match().size
