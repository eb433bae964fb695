"""How strongly a stretch of text is about a prompt's matter.

The measure is a log-likelihood ratio: how much likelier its shared and missing terms are if it is
on that matter than if it is not. Unlike BM25 it means the same for any prompt and in any store,
so one threshold serves.
"""

from __future__ import annotations

from math import exp, log

from holdover.search.documents import COMMIT, MEMORY

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from holdover.search.clues import Clues

_SHORTEST = 80  # terms added to every length: a short text is not that much surer a match
_MOST_REPEATS = 5
_IN_PASSING = 0.85
_MOST_FROM_EVERYDAY = 2.0  # they come in company, so many say little more than a few
_IN_OPENING = 1.35  # a subject line, or the question that began a conversation
_SIDE_BY_SIDE = 2.0
_FIRM = 2.0
_FIRM_WITHIN = 120  # terms
_BARE_COMMIT = 10  # terms of body below which a commit gives no reason for anything
_BARE, _ONE_WORD, _SAVED = -3.0, -2.0, 2.0


def evidence(clues: Clues, rows: list[sqlite3.Row]) -> float:
    """The evidence for neighbouring documents, taken as one text."""
    text = f" {' '.join([row['heading'] + ' ' + row['body'] for row in rows])} "
    present = [term for term in text.split() if term in clues.by_term]
    opening = set((rows[0]["heading"] or rows[0]["body"]).split())
    length = sum(row["length"] for row in rows)
    total, ordinary, surprise = 0.0, 0.0, {}
    for term, clue in clues.by_term.items():
        if count := present.count(term):
            absent = exp(-min(30.0, clue.rate * (length + _SHORTEST)))
            stress = _stress(count, length) * (_IN_OPENING if term in opening else 1)
            gain = clue.weight * log(1 + clue.echo * stress * absent / (1 - absent))
            surprise[term] = absent * clue.telling
        else:
            gain = min(1.0, clue.weight) * log(1 - clue.echo)
        total, ordinary = (total + gain, ordinary) if clue.telling else (total, ordinary + gain)
    total += min(ordinary, _MOST_FROM_EVERYDAY)
    for first, second in clues.pairs:
        if first in surprise and second in surprise and f" {first} {second} " in text:
            total += _SIDE_BY_SIDE * (surprise[first] + surprise[second]) / 2
    if _rests_on_one_word(clues, surprise):
        total += _ONE_WORD
    return total + _worth_saying(rows, length) if any(surprise.values()) else float("-inf")


def _rests_on_one_word(clues: Clues, matched: dict[str, float]) -> bool:
    """A word has many senses, and only a second one shows which is meant. A name has one."""
    shared = [clue for clue in clues.telling if clue.term in matched]
    return len(shared) == 1 and not shared[0].is_name


def _stress(count: int, length: int) -> float:
    """A text that is about something keeps naming it; in a long one, once is in passing."""
    return min(count, _MOST_REPEATS) - _IN_PASSING * length / (length + _SHORTEST)


def _worth_saying(rows: list[sqlite3.Row], length: int) -> float:
    """What is known before the prompt: a rule or a saved memory is more often needed than chat."""
    cues = sum(row["firmness"] for row in rows) * _FIRM_WITHIN / (length + _FIRM_WITHIN)
    worth = _FIRM * log(1 + min(cues, 3))
    if rows[0]["kind"] == COMMIT and rows[0]["body"].count(" ") < _BARE_COMMIT and not cues:
        return _BARE
    return max(worth, _SAVED) if rows[0]["kind"] == MEMORY else worth
