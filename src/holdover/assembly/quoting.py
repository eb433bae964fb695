"""Recalled episodes as items for the packer: dated, marked, and each with its id."""

from __future__ import annotations

import time

from holdover.packing.items import MEMORY as MEMORY_PRIORITY
from holdover.packing.items import Item, Section
from holdover.search.documents import COMMIT, MEMORY, TURN, Document, load_documents
from holdover.search.excerpts import excerpt, prose
from holdover.store.ids import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from holdover.search.episodes import Episode, Sieve

RECALLED = Section(
    "From the past, newest first; where they differ, the newer holds", 60, fenced=True
)

_BRIEF = 400  # characters
_BY_THE_USER, _BY_OTHERS = "✓ VERIFIED", "? INFERRED"
_NAMED_FILES = 3


def episode_item(
    episode: Episode, sought: Collection[str], sieve: Sieve, room: int, rank: int
) -> Item:
    """An episode in about `room` characters, with shorter renderings for a tight budget."""
    rooms = [size for size in (room, room // 2) if size > _BRIEF] + [_BRIEF]
    if episode.kind == TURN:
        from holdover.search.passages import Passage

        passage = Passage(episode, sieve)
        document = passage.conclusion
        renderings = [_conversation(document, passage.quote(sought, size)) for size in rooms]
    else:
        (document,) = load_documents(episode.db, [episode.rows[-1]["number"]])
        renderings = [_statement(document, sought, size) for size in rooms]
    return Item(document.id, "recollections", RECALLED, MEMORY_PRIORITY + 5 - rank, renderings)


def _conversation(conclusion: Document, quotes: Sequence[tuple[Document, str]]) -> str:
    marker = _BY_THE_USER if conclusion.type == "user" else _BY_OTHERS
    lines = [f"  {turn.speaker or turn.type}: {words}" for turn, words in quotes]
    return "\n".join([f"{_label(conclusion)} conversation {marker}", *lines])


def _statement(document: Document, sought: Collection[str], room: int) -> str:
    what = document.type if document.kind == MEMORY else document.kind
    text = document.text if len(document.text) <= room else prose(document.text)
    if document.kind == COMMIT:
        what += f" {document.tags[0]}"
    elif not text.startswith(document.title):
        text = f"{document.title}: {text}"
    files = f" ({', '.join(document.files)})" if 0 < len(document.files) <= _NAMED_FILES else ""
    marker = document.marker or _BY_OTHERS
    return f"{_label(document)} {what} {marker}{files}: {excerpt(text, sought, room)}"


def _label(document: Document) -> str:
    return f"- [{short(document.id)}] {time.strftime('%Y-%m-%d', time.localtime(document.at))}"
