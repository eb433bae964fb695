"""What a search returns."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime

from holdover.search.documents import Document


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


def hit_for(document: Document, scope: str, score: float, excerpt: str) -> Hit:
    """A document as a hit."""
    return Hit(
        document.id, document.kind, document.type, scope, round(score, 3),
        datetime.fromtimestamp(document.at, UTC), document.session, document.speaker,
        document.marker, document.title, document.text, excerpt, tuple(document.files),
        tuple(document.tags),
    )  # fmt: skip
