"""What is tied to a file: memories about it, and the commits and turns that changed it."""

import sqlite3

_NEWEST = 20  # of each kind, for each file
_MOST_PATHS = 5


def tied_to(db: sqlite3.Connection, paths: list[str], *kinds: str) -> list[int]:
    """The numbers of the newest documents of these kinds that name one of these files."""
    query = "SELECT number FROM document_files WHERE path = ? AND kind = ? ORDER BY 1 DESC LIMIT ?"
    numbers = [
        row[0]
        for path in paths[:_MOST_PATHS]
        for kind in kinds
        for row in db.execute(query, (path, kind, _NEWEST))
    ]
    return list(dict.fromkeys(numbers))
