"""The few stretches of the past that a prompt is surely about."""

from __future__ import annotations

import sqlite3
from math import log

from holdover.search.documents import NOT_WITHHELD, PLACE_BITS
from holdover.search.evidence import evidence
from holdover.search.postings import BLOCK_BITS, Postings, set_rates

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from holdover.search.clues import Clues

    Sieve = Callable[[sqlite3.Connection, list[sqlite3.Row]], list[sqlite3.Row]]

_TRIED, _WEIGHED = 24, 6  # blocks, in each database
_LIKELY = 0.4
_BEFORE, _AFTER = 4, 8  # documents around a block, since a matter does not keep to one
_CROWD = 3  # the rank from which other matches show what chance alone achieves
_NOTHING = range(0)
_ROWS = (
    "SELECT number, id, event, kind, type, session, marker, at, utility, length, firmness,"
    f" heading, body FROM documents WHERE number BETWEEN ? AND ?"
    f" AND volunteered AND {NOT_WITHHELD}"
)


class Episode:
    """A memory, a commit, or neighbouring turns; `score` is the evidence that it is needed."""

    def __init__(self, db: sqlite3.Connection, rows: list[sqlite3.Row], score: float) -> None:
        self.db, self.rows, self.score = db, rows, score
        self.kind: str = rows[0]["kind"]
        self.at: float = rows[-1]["at"]

    def overlaps(self, other: Episode) -> bool:
        """Whether the two share a document."""
        return not {row["id"] for row in self.rows}.isdisjoint(row["id"] for row in other.rows)


def find_episodes(
    databases: Sequence[sqlite3.Connection],
    clues: Clues,
    sieve: Sieve,
    least: float = _LIKELY,
    *,
    heard: range = _NOTHING,
) -> list[Episode]:
    """The best candidates, best first. `sieve` drops the documents that may not be recalled.

    A block is weighed only if it looks at least `least` as likely as the likeliest.
    `heard` are numbers in the first database that the sieve would drop anyway.
    """
    stores = [Postings(db, clues.telling) for db in databases]
    set_rates(clues.telling, stores)
    if heard:
        stores[0].pass_over(heard)
    found = [episode for store in stores for episode in _weigh(store, clues, sieve, least)]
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


def episode_at(db: sqlite3.Connection, number: int, clues: Clues, sieve: Sieve) -> Episode | None:
    """The documents around a block, from the first to the last that holds a telling clue."""
    first = max(number - _BEFORE, number >> PLACE_BITS << PLACE_BITS)
    rows = sieve(db, rows_between(db, first, number + (1 << BLOCK_BITS) + _AFTER - 1))
    telling = {clue.term for clue in clues.telling}
    places = [at for at, row in enumerate(rows) if not telling.isdisjoint(terms_of(row))]
    if not places or (len(rows) == 1 and _is_same_request(rows[0], telling)):
        return None
    rows = rows[places[0] : places[-1] + 1]
    return Episode(db, rows, evidence(clues, rows))


def _weigh(store: Postings, clues: Clues, sieve: Sieve, least: float) -> list[Episode]:
    found: list[Episode] = []
    floor = 0.0  # set by the first block that may be recalled: the session's own often lead
    for worth, block in store.likeliest(clues.telling, _TRIED):
        if worth < floor or len(found) == _WEIGHED:
            break
        if episode := episode_at(store.db, block << BLOCK_BITS, clues, sieve):
            found.append(episode)
            floor = floor or least * worth
    return found


def _is_same_request(row: sqlite3.Row, telling: set[str]) -> bool:
    """Whether a turn asks the same and no more. Unanswered, it has nothing to tell."""
    said = set(terms_of(row))
    return row["type"] == "user" and telling <= said and len(said) <= 3 * len(telling)


def rows_between(db: sqlite3.Connection, first: int, last: int) -> list[sqlite3.Row]:
    """The documents in a range of numbers that may be recalled unasked, without their texts."""
    return db.execute(_ROWS, (first, last)).fetchall()


def terms_of(row: sqlite3.Row) -> list[str]:
    """A document's terms."""
    return f"{row['heading']} {row['body']}".split()
