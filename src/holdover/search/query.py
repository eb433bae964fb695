"""Searching the project's and the user's index as one."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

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
    *("text", "excerpt", "files", "tags", "overturned_by"),
)


@dataclass(frozen=True)
class Part:
    """One line of an episode, such as what was `asked` or `concluded`, and its entry's id."""

    role: str
    id: str
    text: str


@dataclass(frozen=True)
class Hit:
    """Something that was found. `text` is all of it, and `excerpt` the part that matched.

    `kind` is `memory`, `turn`, `commit` or the like, and `type` a memory's type or a turn's role.
    A higher `score` is a better match; the scale is not fixed. `episode` tells what came of it,
    and `overturned_by` is the id of what seems to have replaced it.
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
    episode: tuple[Part, ...] = ()
    overturned_by: str = ""

    def as_json(self) -> dict[str, object]:
        """As `recall --json` prints it."""
        parts = [{"role": part.role, "id": part.id, "text": part.text} for part in self.episode]
        plain = {name: getattr(self, name) for name in _JSON}
        return plain | {"time": self.time.isoformat(), "episode": parts}


class Match(NamedTuple):
    """A document with its score, and the store that it is in."""

    score: float
    scope: str
    document: Document

    def as_hit(self, question: Question) -> Hit:
        """With the part that matched."""
        document = self.document
        return Hit(
            document.id, document.kind, document.type, self.scope, round(self.score, 3),
            datetime.fromtimestamp(document.at, UTC), document.session, document.speaker,
            document.marker, document.title, document.text,
            excerpt(document.text, question.weights, _EXCERPT), tuple(document.files),
            tuple(document.tags),
        )  # fmt: skip


def search(
    workspace: Workspace,
    question: Question,
    filters: Filters | None = None,
    limit: int = 10,
    fuse: Fusion | None = None,
) -> list[Match]:
    """The best matches, best first. For an empty question, the newest documents."""
    filters = filters or Filters()
    scopes = dict(zip((PROJECT, USER), workspace.databases(), strict=False))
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
        Match(scores[scope, document.number] * _favour(document, question), scope, document)
        for scope, db in scopes.items()
        for document in load_documents(db, [number for where, number in best if where == scope])
    ]
    return sorted(found, key=lambda match: (-match.score, -match.document.at))[:limit]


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
