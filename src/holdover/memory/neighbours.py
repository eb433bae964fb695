"""Finding the memories that are about the same as a text."""

from __future__ import annotations

import json
import sqlite3

from holdover.memory import model
from holdover.memory.likeness import subject
from holdover.memory.model import Memory
from holdover.memory.rows import select
from holdover.search.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

_MOST_CANDIDATES = 12
_MOST_TERMS = 24
_MOST_POSTINGS = 500  # of one term, the newest first
# Memories are told from the far more numerous messages by their speaker, inside the index.
_SPEAKERS = " OR ".join(terms(f"{model.USER} {model.AGENT} {model.HOLDOVER} colleague"))
_POSTINGS = (
    "SELECT rowid FROM document_terms WHERE document_terms MATCH ? ORDER BY rowid DESC LIMIT ?"
)
_IDS = (
    "SELECT documents.id FROM json_each(?) AS best CROSS JOIN documents ON number = value"
    " WHERE documents.kind = 'memory' ORDER BY best.key LIMIT ?"
)


def neighbours(workspace: Workspace, text: str) -> list[Memory]:
    """The live memories that share most with a text, the closest first in each scope."""
    wanted = sorted(subject(text), key=lambda term: (-len(term), term))[:_MOST_TERMS]
    ids = [name for db in workspace.databases() for name in _closest(db, wanted)]
    found = select(workspace, "id IN (SELECT value FROM json_each(?))", json.dumps(ids))
    return sorted(found, key=lambda memory: ids.index(memory.id))


def _closest(db: sqlite3.Connection, wanted: list[str]) -> list[str]:
    scores: dict[int, float] = {}
    for term in wanted:
        match = f'voice: ({_SPEAKERS}) AND body: "{term}"'
        rows = db.execute(_POSTINGS, (match, _MOST_POSTINGS)).fetchall()
        for (number,) in rows:
            scores[number] = scores.get(number, 0.0) + len(rows) ** -0.25
    best = sorted(scores, key=lambda number: (-scores[number], -number))[: 10 * _MOST_CANDIDATES]
    return [row[0] for row in db.execute(_IDS, (json.dumps(best), _MOST_CANDIDATES))]
