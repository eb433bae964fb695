"""Finding the memories that are about the same as a text."""

from __future__ import annotations

from holdover.memory.likeness import subject
from holdover.memory.model import Memory
from holdover.memory.rows import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

_MOST_CANDIDATES = 12
_MOST_TERMS = 24
# The unary plus keeps SQLite from running the match once for each memory.
_BEST_MATCHES = """id IN (
    SELECT id FROM document_terms CROSS JOIN documents ON number = document_terms.rowid
    WHERE document_terms MATCH ?
        AND +document_terms.rowid IN (SELECT number FROM documents WHERE kind = 'memory')
    ORDER BY bm25(document_terms) LIMIT ?
)"""


def neighbours(workspace: Workspace, text: str) -> list[Memory]:
    """The live memories that share most with a text."""
    wanted = sorted(subject(text), key=lambda term: (-len(term), term))[:_MOST_TERMS]
    if not wanted:
        return []
    match = "body: (" + " OR ".join(f'"{term}"' for term in wanted) + ")"
    return select(workspace, _BEST_MATCHES, match, _MOST_CANDIDATES)
