"""Relevance scoring for unasked recall: how strongly a text is about a prompt's topic.

The score is a log-likelihood ratio of the terms that it shares and lacks. Unlike BM25 it means the
same for any prompt and store, so one threshold serves, and its cost does not grow with the store.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from itertools import pairwise
from math import exp, log

from holdover.search.documents import COMMIT, MEMORY, PLACE_BITS
from holdover.text.common_words import is_everyday
from holdover.text.terms import is_unspaced, terms, words

_HEAD, _TAIL = 1_000, 400  # characters read of a long prompt; the middle is mostly a paste
_MOST_TELLING, _FIRST, _LAST = 24, 12, 6
_USUAL_TELLING = 15
_KEY_TERMS = 18

# The chance that a text on the prompt's topic has a term because it is on that topic.
_EVERYDAY_MATCH, _WORD_MATCH, _NAME_MATCH = 0.15, 0.5, 0.6
_SEQUEL_MATCH = 0.25  # an amendment touches only a part of its decision
# Terms that come together say little more than one of them does.
_PART_OF_NAME, _OVERLAPPING_PAIR, _REPEATED = 0.3, 0.6, 1.3
_NUMBER = 0.4  # mostly a sample value, a count or a line
_NAME = 1.3
_EVERYDAY_RATE = 2e-3
_SHORTEST = 80  # terms added to every length: a short text is not that much surer a match
_MOST_REPEATS = 5
_IN_PASSING = 0.85
_MOST_FROM_EVERYDAY = 2.0  # they come in company, so many say little more than a few
_IN_OPENING = 1.35  # a subject line, or the question that began a conversation
_SIDE_BY_SIDE = 2.0
_DECISION_CUES = 2.0
_CUES_WITHIN = 120  # terms
_BARE_COMMIT = 10  # terms of body below which a commit gives no reason for anything
_BARE, _ONE_WORD, _SAVED = -3.0, -2.0, 2.0
BLOCK_BITS = 4  # a block is 16 documents of one group: about one topic in a conversation

_SAMPLE = 64
_FEWEST_POSTINGS, _MOST_POSTINGS = 2_000, 10_000  # read beyond the samples, by the store's size
# A small store is taken to be the start of one with this many terms, in which a word is rare.
_ASSUMED_LENGTH = 30_000
_RAREST = 2e-5
_USUAL_BLOCK = 150  # terms
_BLOCKS = (
    f"SELECT group_concat(rowid >> {BLOCK_BITS}), count(*), max(rowid) FROM"
    " (SELECT rowid FROM document_terms WHERE document_terms MATCH ? AND rowid >= ? LIMIT ?)"
)


class QueryTerm:
    """One term. `rate` is the chance that any one term of an unrelated text is this one."""

    def __init__(self, term: str, weight: float, *, is_name: bool = False) -> None:
        self.term, self.weight, self.is_name = term, weight, is_name
        self.distinctive = is_name or not is_everyday(term)
        usual = _WORD_MATCH if self.distinctive else _EVERYDAY_MATCH
        self.match_probability = _NAME_MATCH if is_name else usual
        self.rate = _EVERYDAY_RATE


class QueryTerms:
    """The terms of a text, and the pairs of them that stand side by side in it."""

    def __init__(self, text: str) -> None:
        if len(text) > _HEAD + _TAIL:
            text = f"{text[:_HEAD]} {text[-_TAIL:]}"
        if "://" in text:  # all but the end of a link is the same in unrelated ones
            text = " ".join(w.rpartition("/")[2] if "://" in w else w for w in text.split())
        self.by_term: dict[str, QueryTerm] = {}
        self.pairs: set[tuple[str, str]] = set()
        previous = ""
        for found in filter(None, map(terms, words(text))):
            if is_unspaced(found[0][0]):
                self._add_minor(found, _OVERLAPPING_PAIR)
                continue
            if found[0].isdigit():
                self._add_minor(found, _NUMBER)
            else:
                self._add_word(found[0], is_name=len(found) > 1 or _is_coined(found[0]))
            self._add_minor(found[1:], _PART_OF_NAME)
            if previous and previous != found[0]:
                self.pairs.add((previous, found[0]))
            previous = found[-1]
        self.distinctive = self._keep_most_distinctive()

    @classmethod
    def of_decision(cls, said: list[str]) -> QueryTerms:
        """Terms that find later words on a topic: its commonest, and of equals the last said."""
        frequent = [term for term, _ in Counter(reversed(said)).most_common(4 * _KEY_TERMS)]
        query_terms = cls("")
        candidates = (
            QueryTerm(t, _OVERLAPPING_PAIR if is_unspaced(t[0]) else 1.0) for t in frequent
        )
        query_terms.distinctive = [one for one in candidates if one.distinctive][:_KEY_TERMS]
        for one in query_terms.distinctive:
            one.match_probability = _SEQUEL_MATCH
            query_terms.by_term[one.term] = one
        known = query_terms.by_term
        query_terms.pairs = {(a, b) for a, b in pairwise(said) if a in known and b in known}
        return query_terms

    def _add_word(self, term: str, *, is_name: bool) -> None:
        known = self.by_term.get(term)
        if known and known.weight >= 1:
            known.weight = _REPEATED
        else:
            self.by_term[term] = QueryTerm(term, _NAME if is_name else 1.0, is_name=is_name)

    def _add_minor(self, found: list[str], weight: float) -> None:
        for term in found:
            if term not in self.by_term:
                self.by_term[term] = QueryTerm(term, weight)

    def _keep_most_distinctive(self) -> list[QueryTerm]:
        distinctive = [one for one in self.by_term.values() if one.distinctive]
        # People say what they want before or after what they paste.
        ends = {*distinctive[:_FIRST], *distinctive[-_LAST:]}
        distinctive.sort(key=lambda one: (one not in ends, -one.weight * min(len(one.term), 6)))
        for one in distinctive[_MOST_TELLING:]:
            del self.by_term[one.term]
        # The longer a prompt, the less of it any one text repeats.
        dilution = min(1.0, (_USUAL_TELLING / max(1, len(distinctive))) ** 0.5)
        for one in self.by_term.values():
            one.match_probability *= dilution
        return distinctive[:_MOST_TELLING]


class Postings:
    """The blocks of one database that hold each term. For a common one there is just a count."""

    def __init__(self, db: sqlite3.Connection, query_terms: list[QueryTerm]) -> None:
        self.db = db
        self.totals: dict[str, int] = dict(
            db.execute(
                "SELECT * FROM index_state WHERE name IN ('documents', 'length', 'taken_in')"
            ).fetchall()
        )
        self.blocks: dict[str, set[str]] = {}
        self.counts: dict[str, float] = {}
        unfinished = []
        for one in query_terms if self.totals["documents"] else ():
            if last := self._read(one.term, 0, _SAMPLE):
                scale = self._whole_over_part(last)
                self.counts[one.term] *= scale
                unfinished.append((_SAMPLE * scale, one.term, last))
        self._finish_rarest(sorted(unfinished))

    def pass_over(self, numbers: range) -> None:
        """Forget the blocks that begin within these numbers. They still count as occurrences."""
        first, end = -(-numbers.start >> BLOCK_BITS), numbers.stop >> BLOCK_BITS
        (last,) = self.db.execute(
            "SELECT coalesce(max(number), 0) FROM documents WHERE number < ?", (numbers.stop,)
        ).fetchone()
        passed = set(map(str, range(first, min(end, (last >> BLOCK_BITS) + 1))))
        for blocks in self.blocks.values():
            blocks -= passed

    def likeliest(self, query_terms: list[QueryTerm], most: int) -> list[tuple[float, int]]:
        """The blocks with the most and rarest terms, each after its worth; of equals, the newer."""
        worth: dict[str, float] = {}
        for one in query_terms:
            gain = one.weight * log(1 + one.match_probability / (one.rate * _USUAL_BLOCK))
            for block in self.blocks.get(one.term, ()):
                worth[block] = worth.get(block, 0.0) + gain
        least = min(sorted(worth.values())[-most:], default=0.0)
        best = [(gain, int(block)) for block, gain in worth.items() if gain >= least]
        return sorted(best, reverse=True)[:most]

    def _read(self, term: str, start: int, most: int) -> int:
        """Add a term's blocks. Returns the last number read if there may be more, else 0."""
        query = (f'"{term}"', start, most)
        listed, count, last = self.db.execute(_BLOCKS, query).fetchone()
        blocks = self.blocks.setdefault(term, set())
        blocks.update(listed.split(",") if listed else ())
        self.counts[term] = max(self.counts.get(term, 0) if count == most else 0, len(blocks))
        return int(last) if count == most else 0

    def _whole_over_part(self, number: int) -> float:
        """How much larger the index is than its part up to this document's group."""
        following = "SELECT start FROM document_groups WHERE id > ? ORDER BY id LIMIT 1"
        row = self.db.execute(following, (number >> PLACE_BITS,)).fetchone()
        return float(self.totals["taken_in"] / max(1, row[0])) if row else 1.0

    def _finish_rarest(self, unfinished: list[tuple[float, str, int]]) -> None:
        room = min(_MOST_POSTINGS, _FEWEST_POSTINGS + self.totals["documents"] // 100)
        for expected, term, last in unfinished:
            if expected <= room:
                known = len(self.blocks[term])
                if self._read(term, last + 1, room):
                    room = 0
                room -= len(self.blocks[term]) - known
            else:  # its oldest few blocks would only mislead
                del self.blocks[term]


def set_rates(query_terms: list[QueryTerm], stores: list[Postings]) -> None:
    """Tell each term how common it is, in all the databases together."""
    length = sum(store.totals["length"] for store in stores) + _ASSUMED_LENGTH
    for one in query_terms:
        one.rate = _RAREST + sum(store.counts.get(one.term, 0) for store in stores) / length


def evidence(query_terms: QueryTerms, rows: list[sqlite3.Row]) -> float:
    """The evidence for neighbouring documents, taken as one text."""
    text = f" {' '.join([row['heading'] + ' ' + row['body'] for row in rows])} "
    present = [term for term in text.split() if term in query_terms.by_term]
    opening = set((rows[0]["heading"] or rows[0]["body"]).split())
    length = sum(row["length"] for row in rows)
    total, ordinary, surprise = 0.0, 0.0, {}
    for term, one in query_terms.by_term.items():
        if count := present.count(term):
            absent = exp(-min(30.0, one.rate * (length + _SHORTEST)))
            stress = _stress(count, length) * (_IN_OPENING if term in opening else 1)
            gain = one.weight * log(1 + one.match_probability * stress * absent / (1 - absent))
            surprise[term] = absent * one.distinctive
        else:
            gain = min(1.0, one.weight) * log(1 - one.match_probability)
        total, ordinary = (total + gain, ordinary) if one.distinctive else (total, ordinary + gain)
    total += min(ordinary, _MOST_FROM_EVERYDAY)
    for first, second in query_terms.pairs:
        if first in surprise and second in surprise and f" {first} {second} " in text:
            total += _SIDE_BY_SIDE * (surprise[first] + surprise[second]) / 2
    if _rests_on_one_word(query_terms, surprise):
        total += _ONE_WORD
    return total + _worth_saying(rows, length) if any(surprise.values()) else float("-inf")


def _is_coined(term: str) -> bool:
    """Whether it mixes letters and digits, as `base64url` or a commit's hash does."""
    return len(term) > 5 and term.isascii() and not term.isalpha()


def _rests_on_one_word(query_terms: QueryTerms, matched: dict[str, float]) -> bool:
    """A word has many senses, and only a second one shows which is meant. A name has one."""
    shared = [one for one in query_terms.distinctive if one.term in matched]
    return len(shared) == 1 and not shared[0].is_name


def _stress(count: int, length: int) -> float:
    """A text that is about something keeps naming it; in a long one, once is in passing."""
    return min(count, _MOST_REPEATS) - _IN_PASSING * length / (length + _SHORTEST)


def _worth_saying(rows: list[sqlite3.Row], length: int) -> float:
    """What is known before the prompt: a rule or a saved memory is more often needed than chat."""
    cues = sum(row["firmness"] for row in rows) * _CUES_WITHIN / (length + _CUES_WITHIN)
    worth = _DECISION_CUES * log(1 + min(cues, 3))
    if rows[0]["kind"] == COMMIT and rows[0]["body"].count(" ") < _BARE_COMMIT and not cues:
        return _BARE
    return max(worth, _SAVED) if rows[0]["kind"] == MEMORY else worth
