"""Searching the project's and the user's index as one."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from holdover.search.bm25 import Question, lexical_scores
from holdover.search.documents import MEMORY, Document, load_documents
from holdover.search.filters import PROJECT, USER, Filters
from holdover.store.workspace import Workspace
from holdover.text.excerpts import excerpt
from holdover.text.terms import terms

Scores = dict[tuple[str, int], float]  # by scope and document number
Fusion = Callable[[dict[str, sqlite3.Connection], Question, Filters, Scores], Scores]

_EXCERPT = 300
_REREAD = 100
_VERBATIM = _NAMED_SPEAKER = _SAVED = 1.5
_UTILITY = 0.2
_JSON = (
    *("id", "kind", "type", "scope", "score", "time", "session", "speaker", "marker", "title"),
    *("text", "excerpt", "files", "tags"),
)


@dataclass(frozen=True)
class Hit:
    """Something that was found. `text` is all of it, and `excerpt` the part that matched.

    `kind` is `memory`, `turn`, `commit` or the like, and `type` a memory's type or a turn's role.
    A higher `score` is a better match; the scale is not fixed.
    """

    id: str
    kind: str
    type: str
    scope: str
    score: float
    time: datetime
    session: str
    speaker: str
    marker: str
    title: str
    text: str
    excerpt: str
    files: tuple[str, ...]
    tags: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        """As `recall --json` prints it."""
        return {name: getattr(self, name) for name in _JSON} | {"time": self.time.isoformat()}


def search(
    workspace: Workspace,
    text: str,
    filters: Filters | None = None,
    limit: int = 10,
    fuse: Fusion | None = None,
) -> list[Hit]:
    """The best matches for any text, best first. Without a text, the newest documents."""
    filters = filters or Filters()
    text = text.encode(errors="replace").decode().replace("\0", " ").strip()
    scopes = dict(zip((PROJECT, USER), workspace.databases(), strict=False))
    question = Question(text, list(scopes.values()))
    scopes = {scope: db for scope, db in scopes.items() if filters.scope in ("", scope)}
    rank = lexical_scores if question.terms else _literal_matches
    scores = {
        (scope, number): score
        for scope, db in scopes.items()
        for number, score in rank(db, question, filters, limit).items()
    }
    if fuse and question.terms:
        scores = fuse(scopes, question, filters, scores)
    best = sorted(scores, key=lambda key: (-scores[key], -key[1]))[: limit + _REREAD]
    found = [
        (scores[scope, document.number] * _favour(document, question), scope, document)
        for scope, db in scopes.items()
        for document in load_documents(db, [number for where, number in best if where == scope])
    ]
    found.sort(key=lambda entry: (-entry[0], -entry[2].at))
    sought = {form for term in question.sought for form in term.forms}
    return [
        hit_for(document, scope, score, excerpt(document.text, sought, _EXCERPT))
        for score, scope, document in found[:limit]
    ]


def hit_for(document: Document, scope: str, score: float, excerpt: str) -> Hit:
    """A document as a hit."""
    return Hit(
        document.id, document.kind, document.type, scope, round(score, 3),
        datetime.fromtimestamp(document.at, UTC), document.session, document.speaker,
        document.marker, document.title, document.text, excerpt, tuple(document.files),
        tuple(document.tags),
    )  # fmt: skip


def _literal_matches(
    db: sqlite3.Connection, question: Question, filters: Filters, limit: int
) -> dict[int, float]:
    """For a text such as `-x` or `a AND`, which holds no term: the newest that contain it."""
    condition, values = filters.as_sql()
    rows = db.execute(
        "SELECT number FROM documents LEFT JOIN events ON events.seq = event"
        f" WHERE {condition} AND instr(lower(coalesce(events.text, documents.text)), lower(:text))"
        " ORDER BY documents.at DESC LIMIT :limit",
        values | {"text": question.text, "limit": limit},
    )
    return {row[0]: 1.0 for row in rows}


def _favour(document: Document, question: Question) -> float:
    """A factor on the score, whether that came from words or from meaning."""
    factor = 1 + _UTILITY * document.utility
    if document.kind == MEMORY:  # it has no neighbours to share matches with, as a turn has
        factor *= _SAVED
    if question.text.casefold() in document.text.casefold():
        factor *= _VERBATIM
    if not question.speakers.isdisjoint(terms(document.speaker)):
        factor *= _NAMED_SPEAKER
    return factor
