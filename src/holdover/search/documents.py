"""What features put into the search index."""

import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from holdover.store.database import LISTED
from holdover.store.ids import prefix_range

# The kinds that the ranking knows. Other features name their own, such as "handoff".
TURN, COMMIT, MEMORY = "turn", "commit", "memory"
FIRSTHAND = (TURN, COMMIT, MEMORY)

PLACE_BITS = 20  # of a document's number; the rest is its group
NOT_WITHHELD = "documents.id NOT IN (SELECT id FROM withheld)"
_WHOLE = (
    "SELECT documents.*, events.text AS said FROM documents LEFT JOIN events ON events.seq = event"
)


class Document(NamedTuple):
    """One thing that can be found. Its text must already be redacted.

    Documents with one `group` are neighbours, in the order in which they were first put.
    `session` is where it came from, and `files` are relative to the project's root. Only a
    `volunteered` document is ever injected unasked. With an `event` (its seq), the text is kept
    in the journal alone, and the document goes when the event is rewound or purged.
    """

    id: str
    kind: str
    text: str
    at: float
    title: str = ""
    group: str = ""
    session: str = ""
    speaker: str = ""
    type: str = ""
    outcome: str = ""
    marker: str = ""
    files: Sequence[str] = ()
    tags: Sequence[str] = ()
    volunteered: bool = False
    event: int | None = None
    number: int = 0
    utility: float = 0.0  # from -1 to 1; it changes the order of matches, and never makes one


def thread_group(thread_id: int) -> str:
    """The group of a thread's turns."""
    return f"thread {thread_id}"


def project_path(path: str, root: str) -> str:
    """A path as documents name it: from the root, with slashes. '' if it lies outside."""
    whole, prefix = os.path.normpath(os.path.join(root, path)), os.path.join(root, "")
    if not whole.startswith(prefix):
        whole = os.path.realpath(whole)
    return whole[len(prefix) :].replace(os.sep, "/") if whole.startswith(prefix) else ""


def load_documents(db: sqlite3.Connection, numbers: Iterable[int]) -> list[Document]:
    """The documents with these numbers, in the order of their numbers."""
    query = f"{_WHOLE} WHERE number IN {LISTED} ORDER BY number"
    return [_from_row(row) for row in db.execute(query, (json.dumps(list(numbers)),))]


def find_documents(db: sqlite3.Connection, prefix: str) -> list[Document]:
    """The first few documents whose id starts with the prefix, forgotten ones included."""
    query = f"{_WHOLE} WHERE documents.id BETWEEN ? AND ? LIMIT 10"
    return [_from_row(row) for row in db.execute(query, prefix_range(prefix))]


def _from_row(row: sqlite3.Row) -> Document:
    return Document(
        row["id"], row["kind"], row["said"] or row["text"], at=row["at"], title=row["title"],
        session=row["session"], speaker=row["speaker"], type=row["type"], outcome=row["outcome"],
        marker=row["marker"], files=json.loads(row["files"]), tags=json.loads(row["tags"]),
        volunteered=bool(row["volunteered"]), event=row["event"], number=row["number"],
        utility=row["utility"],
    )  # fmt: skip
