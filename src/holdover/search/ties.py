"""What is tied to a file: memories about it, and the commits and turns that changed it."""

from __future__ import annotations

from holdover.search.documents import COMMIT, MEMORY, TURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from holdover.search.clues import Clues
    from holdover.search.episodes import Episode, Sieve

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
    db: sqlite3.Connection, numbers: list[int], clues: Clues, sieve: Sieve
) -> list[Episode]:
    """Memories that are not in doubt, and of the rest what the request is likely to be about."""
    from holdover.search.episodes import Episode, best_first, episode_at, rows_between
    from holdover.search.evidence import evidence
    from holdover.search.postings import Postings, set_rates

    set_rates(clues.telling, [Postings(db, clues.telling)])
    found = []
    for row in sieve(db, [row for number in numbers for row in rows_between(db, number, number)]):
        if row["kind"] != MEMORY:
            episode = episode_at(db, row["number"], clues, sieve)
            found += [episode] if episode and episode.score >= _THRESHOLD else []
        elif not row["marker"].startswith(_DOUBTED) and row["utility"] >= 0:
            standing = _THRESHOLD + row["marker"].startswith("✓")
            found.append(Episode(db, [row], standing + max(0.0, evidence(clues, [row]))))
    return best_first(found)[:_MOST]
