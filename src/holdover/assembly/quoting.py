"""Recalled episodes as items for the packer: dated, marked, and each with its id."""

from __future__ import annotations

from holdover.packing.items import MEMORY as MEMORY_PRIORITY
from holdover.packing.items import Item, Section, clip
from holdover.search.documents import COMMIT, MEMORY, TURN, Document, load_documents
from holdover.search.excerpts import excerpt, prose
from holdover.store.dates import local_day
from holdover.store.ids import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.search.clues import Clues
    from holdover.search.episodes import Episode
    from holdover.store.workspace import Workspace

RECALLED = Section("From the past, newest first; the newer overrides the older", 60, fenced=True)

_BRIEF = 400  # characters
_LONGEST_CONTEXT = 200
_BY_THE_USER, _BY_OTHERS = "✓ VERIFIED", "? INFERRED"
_NAMED_FILES = 3


class Quoter:
    """Quotes episodes with an eye to one prompt."""

    def __init__(self, workspace: Workspace, clues: Clues) -> None:
        self.workspace = workspace
        self.sought = {clue.term for clue in clues.telling}

    def item(self, episode: Episode, room: int, rank: int) -> Item:
        """An episode in about `room` characters, with shorter renderings for a tight budget."""
        rooms = [size for size in (room, room // 2) if size > _BRIEF] + [_BRIEF]
        quote = self._conversation if episode.kind == TURN else self._statement
        document, renderings = quote(episode, rooms)
        kind = "memories" if episode.kind == MEMORY else "recollections"
        return Item(document.id, kind, RECALLED, MEMORY_PRIORITY + 5 - rank, renderings)

    def _conversation(self, episode: Episode, rooms: list[int]) -> tuple[Document, list[str]]:
        from holdover.search.passages import Passage

        passage = Passage(episode, self.sought)
        last = passage.conclusion
        is_users_word = last.type == "user" and not last.text.endswith(("?", "？"))
        label = f"{_label(last)} {_BY_THE_USER if is_users_word else _BY_OTHERS} conversation"
        return last, [
            label + "".join(f"\n  {_who(turn)}: {words}" for turn, words in passage.quote(room))
            for room in rooms
        ]

    def _statement(self, episode: Episode, rooms: list[int]) -> tuple[Document, list[str]]:
        (document,) = load_documents(episode.db, [episode.rows[-1]["number"]])
        marker, source = document.marker or _BY_OTHERS, document.kind
        if document.kind == MEMORY:
            from holdover.memory.staleness import current_marker

            marker, source = current_marker(self.workspace, document.id, marker), _who(document)
        elif document.kind == COMMIT:
            source = f"commit {document.tags[0]}"
        if 0 < len(document.files) <= _NAMED_FILES:
            source += f" ({', '.join(document.files)})"
        label = " ".join(f"{_label(document)} {marker} {source}".split())
        is_repeated = document.text.startswith(document.title)
        context = "" if is_repeated else f" ({clip(document.title, _LONGEST_CONTEXT)})"
        text = document.text if len(document.text) <= rooms[0] else prose(document.text)
        return document, [f"{label}: {excerpt(text, self.sought, room)}{context}" for room in rooms]


def _label(document: Document) -> str:
    return f"- [{short(document.id)}] {local_day(document.at)}"


def _who(document: Document) -> str:
    return clip(document.speaker or document.type, 40)
