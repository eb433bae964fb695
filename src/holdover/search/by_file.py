"""What is tied to a file: memories about it, and the commits and turns that changed it."""

import sqlite3

from holdover.search.documents import COMMIT, MEMORY, TURN
from holdover.search.episodes import Episode, RowFilter, best_first, episode_at, rows_between
from holdover.search.relevance import Postings, QueryTerms, evidence, set_rates

_NEWEST = {MEMORY: 20, COMMIT: 30, TURN: 6}  # how many of each kind are considered
_MOST_PATHS = 5
_MOST = 2
_THRESHOLD = 3.5  # no allowance is made for the store's size, since the file has narrowed it
_DOUBTED = "✗"


def tied_to(db: sqlite3.Connection, paths: list[str]) -> list[int]:
    """The numbers of the newest documents that name one of these files."""
    query = "SELECT number FROM document_files WHERE path = ? AND kind = ? ORDER BY 1 DESC LIMIT ?"
    numbers = [
        row[0]
        for path in paths[:_MOST_PATHS]
        for kind, most in _NEWEST.items()
        for row in db.execute(query, (path, kind, most))
    ]
    return list(dict.fromkeys(numbers))


def worth_offering(
    db: sqlite3.Connection, numbers: list[int], query_terms: QueryTerms, row_filter: RowFilter
) -> list[Episode]:
    """Memories that are not in doubt, and of the rest what the request is likely to be about."""
    set_rates(query_terms.distinctive, [Postings(db, query_terms.distinctive)])
    found = []
    for row in row_filter(
        db, [row for number in numbers for row in rows_between(db, number, number)]
    ):
        if row["kind"] != MEMORY:
            episode = episode_at(db, row["number"], query_terms, row_filter)
            found += [episode] if episode and episode.score >= _THRESHOLD else []
        elif not row["marker"].startswith(_DOUBTED) and row["utility"] >= 0:
            standing = _THRESHOLD + row["marker"].startswith("✓")
            found.append(Episode(db, [row], standing + max(0.0, evidence(query_terms, [row]))))
    return best_first(found)[:_MOST]
