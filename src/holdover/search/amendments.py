"""Later words on an episode's matter, which may have changed what it decided.

An amendment speaks in the terms of the decision, and often in none of the prompt's. So it is
looked for with the decision's own terms.
"""

from __future__ import annotations

from holdover.search.clues import Clues
from holdover.search.documents import load_documents
from holdover.search.episodes import Episode, find_episodes, terms_of
from holdover.search.everyday import is_everyday
from holdover.search.firmness import revises

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence

    from holdover.search.episodes import Sieve

_KEY_TERMS = 14
_SAME_MATTER = 4.0
_SURELY_SAME = 9.0  # then it is the last word, whether or not it says that something changes
_MOST = 2


def amendments(
    databases: Sequence[sqlite3.Connection], decision: Episode, sieve: Sieve
) -> list[Episode]:
    """The newest few episodes that take the matter up again."""
    known = {row["id"] for row in decision.rows}

    def later(db: sqlite3.Connection, rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
        return sieve(db, [r for r in rows if r["at"] >= decision.at and r["id"] not in known])

    found = [
        episode
        for episode in find_episodes(databases, Clues.of_terms(_key_terms(decision)), later)
        if episode.score >= _SURELY_SAME or (episode.score >= _SAME_MATTER and _revises(episode))
    ]
    return sorted(found, key=lambda episode: -episode.at)[:_MOST]


def _key_terms(episode: Episode) -> list[str]:
    counts: dict[str, int] = {}
    for row in episode.rows:
        for term in terms_of(row):
            counts[term] = counts.get(term, 0) + 1
    frequent = sorted(counts, key=lambda term: -counts[term])[: 5 * _KEY_TERMS]
    return [term for term in frequent if not is_everyday(term)][:_KEY_TERMS]


def _revises(episode: Episode) -> bool:
    documents = load_documents(episode.db, [row["number"] for row in episode.rows])
    return any(revises(document.text) for document in documents)
