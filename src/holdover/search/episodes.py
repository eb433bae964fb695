"""Finding the episodes of past conversation that a prompt is about, and quoting them."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Sequence
from math import log

from holdover.search.documents import NOT_WITHHELD, PLACE_BITS, Document, load_documents
from holdover.search.relevance import BLOCK_BITS, Postings, QueryTerms, evidence, set_rates
from holdover.text.excerpts import excerpt
from holdover.text.markdown import prose
from holdover.text.pasted import marked_excerpt

RowFilter = Callable[[sqlite3.Connection, list[sqlite3.Row]], list[sqlite3.Row]]


_TRIED, _WEIGHED = 24, 6  # blocks, in each database
_LIKELY = 0.4
_BEFORE, _AFTER = 4, 8  # documents around a block, since a topic does not keep to one
_CROWD = 3  # the rank from which other matches show what chance alone achieves
_NOTHING = range(0)
_ROWS = (
    "SELECT number, id, event, kind, type, session, marker, at, utility, length, firmness,"
    " heading, body FROM documents WHERE number BETWEEN ? AND ?"
    f" AND volunteered AND {NOT_WITHHELD}"
)
_SUBSTANTIAL = 8  # terms; fewer is a thank-you, unless it lays something down
_LONGEST_REMARK = 20  # terms, of what the agent says between two tool calls
_CONCLUSION_SHARE = 0.65  # of the room
_LONGEST_OTHER, _SHORTEST_OTHER = 600, 150  # characters


class Episode:
    """A memory, a commit, or neighbouring turns; `score` is the evidence that it is needed."""

    def __init__(self, db: sqlite3.Connection, rows: list[sqlite3.Row], score: float) -> None:
        self.db, self.rows, self.score = db, rows, score
        self.kind: str = rows[0]["kind"]
        self.at: float = rows[-1]["at"]

    def overlaps(self, other: Episode) -> bool:
        """Whether the two share a document."""
        return not {row["id"] for row in self.rows}.isdisjoint(row["id"] for row in other.rows)


class Passage:
    """One topic's turns, and the one of them that concludes it."""

    def __init__(self, episode: Episode, sought: set[str]) -> None:
        self.rows, self.sought = episode.rows, sought
        self.turns = load_documents(episode.db, [row["number"] for row in self.rows])
        places = range(len(self.rows))
        substantial = [at for at in places if self._is_substantial(at)]
        self.last = (substantial or places)[-1]
        self.conclusion = self.turns[self.last]

    def quote(self, room: int) -> list[tuple[Document, str]]:
        """The conclusion and the most that fits of what led to it, in the order it was said."""
        quotes = {self.last: self._quote(self.last, max(int(room * _CONCLUSION_SHARE), 400))}
        room -= len(quotes[self.last])
        for at in sorted(filter(self._supports, range(len(self.rows))), key=self._worth)[::-1]:
            if room < _SHORTEST_OTHER:
                break
            quotes[at] = self._quote(at, min(room, _LONGEST_OTHER))
            room -= len(quotes[at]) + 20
        return [(self.turns[at], quotes[at]) for at in sorted(quotes) if quotes[at]]

    def _is_substantial(self, at: int) -> bool:
        return bool(self.rows[at]["length"] >= _SUBSTANTIAL or self.rows[at]["firmness"])

    def _quote(self, at: int, length: int) -> str:
        text = self.turns[at].text
        quote = excerpt(prose(text).strip() or text, self.sought, length)
        return marked_excerpt(quote, text) if self.turns[at].type == "user" else quote

    def _supports(self, at: int) -> bool:
        """The user's words count wherever they are, and the agent's early guesses do not."""
        row = self.rows[at]
        if at >= self.last or row["type"] == "user":
            return at != self.last and row["length"] > 1
        goes_on = at + 1 < len(self.rows) and self.rows[at + 1]["type"] != "user"
        says_enough = row["length"] >= _LONGEST_REMARK if goes_on else self._is_substantial(at)
        return bool(says_enough and (self.last - at <= 2 or row["firmness"]))

    def _worth(self, at: int) -> float:
        row = self.rows[at]
        nearness = 3 / abs(self.last - at)
        return float(nearness + min(2, row["firmness"]) + (row["type"] == "user") + (at == 0))


def find_episodes(
    databases: Sequence[sqlite3.Connection],
    query_terms: QueryTerms,
    row_filter: RowFilter,
    least: float = _LIKELY,
    *,
    skip: range = _NOTHING,
) -> list[Episode]:
    """The best candidates, best first. `row_filter` drops the documents that may not be recalled.

    A block is weighed only if it looks at least `least` as likely as the likeliest.
    `skip` are numbers in the first database that it would drop anyway.
    """
    stores = [Postings(db, query_terms.distinctive) for db in databases]
    set_rates(query_terms.distinctive, stores)
    if skip:
        stores[0].pass_over(skip)
    found = [
        episode for store in stores for episode in _weigh(store, query_terms, row_filter, least)
    ]
    # Among more documents, more match by chance.
    chance = log(20 + sum(store.totals["documents"] for store in stores) / 2) / 2
    for episode in found:
        episode.score -= chance
    return best_first(found)


def best_first(episodes: list[Episode]) -> list[Episode]:
    """The episodes in order, without any that overlaps a better one. Utility breaks near ties."""
    distinct: list[Episode] = []
    for episode in sorted(episodes, key=lambda e: -e.score - e.rows[-1]["utility"]):
        if not any(map(episode.overlaps, distinct)):
            distinct.append(episode)
    return distinct


def crowd_score(episodes: list[Episode]) -> float:
    """What the also-rans score: it is high for a prompt that resembles much of the past."""
    return max(0.0, episodes[_CROWD].score) if len(episodes) > _CROWD else 0.0


def episode_at(
    db: sqlite3.Connection, number: int, query_terms: QueryTerms, row_filter: RowFilter
) -> Episode | None:
    """The documents around a block, from the first to the last that holds a distinctive term."""
    first = max(number - _BEFORE, number >> PLACE_BITS << PLACE_BITS)
    rows = row_filter(db, rows_between(db, first, number + (1 << BLOCK_BITS) + _AFTER - 1))
    distinctive = {one.term for one in query_terms.distinctive}
    places = [at for at, row in enumerate(rows) if not distinctive.isdisjoint(terms_of(row))]
    if not places or (len(rows) == 1 and _is_same_request(rows[0], distinctive)):
        return None
    rows = rows[places[0] : places[-1] + 1]
    return Episode(db, rows, evidence(query_terms, rows))


def rows_between(db: sqlite3.Connection, first: int, last: int) -> list[sqlite3.Row]:
    """The documents in a range of numbers that may be recalled unasked, without their texts."""
    return db.execute(_ROWS, (first, last)).fetchall()


def terms_of(row: sqlite3.Row) -> list[str]:
    """A document's terms."""
    return f"{row['heading']} {row['body']}".split()


def _weigh(
    store: Postings, query_terms: QueryTerms, row_filter: RowFilter, least: float
) -> list[Episode]:
    found: list[Episode] = []
    floor = 0.0  # set by the first block that may be recalled: the session's own often lead
    for worth, block in store.likeliest(query_terms.distinctive, _TRIED):
        if worth < floor or len(found) == _WEIGHED:
            break
        if episode := episode_at(store.db, block << BLOCK_BITS, query_terms, row_filter):
            found.append(episode)
            floor = floor or least * worth
    return found


def _is_same_request(row: sqlite3.Row, distinctive: set[str]) -> bool:
    """Whether a turn asks the same and no more. Unanswered, it has nothing to tell."""
    said = set(terms_of(row))
    return row["type"] == "user" and distinctive <= said and len(said) <= 3 * len(distinctive)
