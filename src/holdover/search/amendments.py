"""Later words on an episode's matter, which may have changed what it decided.

An amendment speaks in the terms of the decision, and often in none of the prompt's. So it is
looked for with the decision's own terms.
"""

from __future__ import annotations

from holdover.search.clues import Clues
from holdover.search.documents import load_documents
from holdover.search.episodes import Episode, best_first, find_episodes, terms_of
from holdover.search.firmness import revises
from holdover.search.matters import whole_matter

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence

    from holdover.search.episodes import Sieve

_LIKELY = 0.2  # beside the decision itself, which has every one of its terms
_SAME_MATTER = 6.0
_SURELY_SAME = 12.0  # then it is the last word, whether or not it says that something changes
_MOST = 2


def amendments(
    databases: Sequence[sqlite3.Connection], decision: Episode, sieve: Sieve
) -> list[Episode]:
    """The newest few episodes that take the matter up again."""
    known = {row["id"] for row in decision.rows}

    def later(db: sqlite3.Connection, rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
        return sieve(db, [r for r in rows if r["at"] >= decision.at and r["id"] not in known])

    clues = Clues.of_decision([term for row in decision.rows for term in terms_of(row)])
    found = [
        whole_matter(episode, clues, later)
        for episode in find_episodes(databases, clues, later, _LIKELY)
        if episode.score >= _SURELY_SAME or (episode.score >= _SAME_MATTER and _revises(episode))
    ]
    return sorted(best_first(found), key=lambda episode: -episode.at)[:_MOST]


def _revises(episode: Episode) -> bool:
    documents = load_documents(episode.db, [row["number"] for row in episode.rows])
    return any(revises(document.text) for document in documents)
