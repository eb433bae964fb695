"""Finding what cured the error that a question quotes."""

import re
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
# The terms that must stand in a row in both, as a share of the shorter of question and output.
_FEWEST_QUOTED, _QUOTED = 3, 0.6
_EACH_END = 150  # terms that are read of a long paste
_MOST_TRIED = 10
_ASKING = set(terms("fix cure solve mean error exit code"))
_SAYS_ERROR = r"(?i)(?:error|exception|fatal)\b.{0,12}:"
_NEXT_ANSWER = f"""
    SELECT number, documents.id FROM events CROSS JOIN documents ON event = seq
    WHERE thread = ? AND events.kind = '{ANSWER}' AND position >= ? ORDER BY position LIMIT 1"""


def error_hits(db: sqlite3.Connection, question: Question, filters: Filters) -> list[Hit]:
    """The latest failure that the question quotes, with what worked and what was concluded."""
    asked = _telling_terms(question.text)
    asked[_EACH_END:-_EACH_END] = []
    distinctive = {term for term in asked if not is_everyday(term)}
    if not (filters.admit(COMMAND) and distinctive and len(asked) > 1):
        return []
    failures, typed = [], question.text.lower()
    for row in recent_events(db, f"{SHELL_CALL} AND status = '{FAILED}'", filters):
        said = _telling_terms(row["output"])
        if not distinctive.isdisjoint(said):
            length = _in_a_row(asked, said)
            is_quoted = length >= max(_FEWEST_QUOTED, _QUOTED * min(len(asked), len(said)))
            if is_quoted or (length > 1 and typed in row["output"].lower()):
                failures.append((length, bool(cure_of(db, row["id"])), row["seq"], row))
    for *_, row in sorted(failures, reverse=True)[:_MOST_TRIED]:
        line = _quoted_line(asked, row["output"])
        # Different errors share the frames of a stack trace.
        if "\n" not in typed or re.search(_SAYS_ERROR, line) or not re.search(_SAYS_ERROR, typed):
            return [_hit(db, question, line, row)]
    return []


def _quoted_line(asked: list[str], output: str) -> str:
    """Of the lines that the question quotes, the one that reads as an error, or the longest."""

    def rank(line: str) -> tuple[bool, int]:
        length = _in_a_row(asked, _telling_terms(line))
        return length > 1 and bool(re.search(_SAYS_ERROR, line)), length

    return max(output.splitlines(), key=rank)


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
    text = re.sub(r"\bhttps?://[^/\s]*", " ", text)  # a server is named in each of its errors
    return [term for term in terms(text) if term not in _ASKING and not term.isdigit()]


def _in_a_row(asked: list[str], said: list[str]) -> int:
    return SequenceMatcher(None, asked, said, autojunk=False).find_longest_match().size
