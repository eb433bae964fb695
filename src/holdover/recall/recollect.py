"""Automatic recall: the past decision that a prompt or an edit needs, if any, as packer items."""

from holdover.memory.verification import current_marker
from holdover.packing.items import MEMORY as MEMORY_PRIORITY
from holdover.packing.items import Item, Section, clip
from holdover.search.dedupe import without_duplicates
from holdover.search.documents import COMMIT, MEMORY, TURN, Document, load_documents
from holdover.search.episodes import (
    Episode,
    Passage,
    RowFilter,
    best_first,
    crowd_score,
    find_episodes,
)
from holdover.search.relevance import QueryTerms
from holdover.search.topics import amendments, expand_to_topic
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.dates import local_day
from holdover.text.excerpts import excerpt
from holdover.text.markdown import prose

NO_DOCUMENTS = range(0)
_THRESHOLD = 4.3
_FOR_A_FOLLOW_UP = 1.5  # later prompts lean on their own conversation, and seldom need another
_CROWDING = 0.5  # how much of the also-rans' score the best must have on top of the threshold
_NEAR_IF_OLDER, _NEAR_IF_NEWER = 0.7, 0.45  # shares of the best score
_ROOM, ROOM_AT_EDIT = 2_300, 900  # characters
_SHARES = (0.65, 0.55, 0.25)  # of the room, for the most that are told at once
RECALLED = Section("From the past, newest first; the newer overrides the older", 60, fenced=True)
_BRIEF = 400  # characters
_LONGEST_CONTEXT = 200
_INFERRED = "? INFERRED"
_NAMED_FILES = 3


def recollect(
    workspace: Workspace,
    text: str,
    row_filter: RowFilter | None = None,
    *,
    follows_up: bool = False,
    skip: range = NO_DOCUMENTS,
) -> list[Item]:
    """What clears the threshold for a text, with any amendments, newest first."""
    query_terms = QueryTerms(text)
    if not query_terms.distinctive:
        return []
    row_filter = row_filter or (lambda _, rows: rows)
    found = find_episodes(workspace.databases(), query_terms, row_filter, skip=skip)
    least = _THRESHOLD + _CROWDING * crowd_score(found) + _FOR_A_FOLLOW_UP * follows_up
    if not found or found[0].score < least:
        return []
    sure = [found[0], *(e for e in found[1:] if e.score >= max(least, _to_join(found[0], e)))]
    return episode_items(workspace, sure, query_terms, row_filter, _ROOM)


def episode_items(
    workspace: Workspace,
    episodes: list[Episode],
    query_terms: QueryTerms,
    row_filter: RowFilter,
    room: int,
) -> list[Item]:
    """The first episode is the best. The last word on its topic gets the most room."""
    episodes = best_first(
        [expand_to_topic(episode, query_terms, row_filter) for episode in episodes]
    )
    later = amendments(workspace.databases(), episodes[0], row_filter)
    others = [episode for episode in episodes[1:] if not any(map(episode.overlaps, later))]
    ranked = [*later[:1], episodes[0], *later[1:], *others]
    ranked = without_duplicates(workspace.databases(), ranked, query_terms, row_filter)
    shares = _SHARES if len(ranked) > 1 else (1.0,)
    quoter = _Quoter(workspace, query_terms)
    items = [
        (episode.at, quoter.item(episode, int(room * share), rank))
        for rank, (episode, share) in enumerate(zip(ranked, shares, strict=False))
    ]
    return [item for _, item in sorted(items, key=lambda entry: -entry[0])]


class _Quoter:
    """Quotes episodes with an eye to one prompt."""

    def __init__(self, workspace: Workspace, query_terms: QueryTerms) -> None:
        self.workspace = workspace
        self.sought = {one.term for one in query_terms.distinctive}

    def item(self, episode: Episode, room: int, rank: int) -> Item:
        """An episode in about `room` characters, with shorter renderings for a tight budget."""
        rooms = [size for size in (room, room // 2) if size > _BRIEF] + [_BRIEF]
        quote = self._conversation if episode.kind == TURN else self._statement
        document, renderings = quote(episode, rooms)
        kind = "memories" if episode.kind == MEMORY else "recollections"
        return Item(document.id, kind, RECALLED, MEMORY_PRIORITY + 5 - rank, renderings)

    def _conversation(self, episode: Episode, rooms: list[int]) -> tuple[Document, list[str]]:
        passage = Passage(episode, self.sought)
        last = passage.conclusion
        # Never verified: a line of the user's vouches for nothing that was said around it.
        label = f"{_label(last)} {_INFERRED} conversation"
        return last, [
            label + "".join(f"\n  {_who(turn)}: {words}" for turn, words in passage.quote(room))
            for room in rooms
        ]

    def _statement(self, episode: Episode, rooms: list[int]) -> tuple[Document, list[str]]:
        (document,) = load_documents(episode.db, [episode.rows[-1]["number"]])
        marker, source = document.marker or _INFERRED, document.kind
        if document.kind == MEMORY:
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


def _to_join(best: Episode, other: Episode) -> float:
    """What another episode must score to be told too. A newer one may be the last word."""
    return best.score * (_NEAR_IF_NEWER if other.at > best.at else _NEAR_IF_OLDER)


def _label(document: Document) -> str:
    return f"- [{short(document.id)}] {local_day(document.at)}"


def _who(document: Document) -> str:
    return clip(document.speaker or document.type, 40)
