"""Bringing back, unasked, the past decision that a prompt or an edit needs. Mostly: nothing."""

from __future__ import annotations

from holdover.journal.events import EDIT, PROMPT
from holdover.search import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence

    from holdover.moment import Moment
    from holdover.packing.items import Item
    from holdover.search.clues import Clues
    from holdover.search.episodes import Episode, Sieve
    from holdover.store.workspace import Workspace

_THRESHOLD = 4.5
_CROWDING = 0.5  # how much of the also-rans' score the best must have on top of the threshold
_NEAR_THE_BEST = 0.6  # the share of the best score that makes another worth telling too
_MOST = 3
_ROOM, _ROOM_FOR_OTHERS, _ROOM_AT_EDIT = 2_000, 500, 900  # characters


def at_prompt(moment: Moment) -> None:
    """Offer what the prompt is surely about."""
    if moment.signal.prompt and settings.AT_PROMPT.of(moment.workspace.config):
        from holdover.search.unheard import Unheard

        moment.offer(*recollect(moment.workspace, moment.signal.prompt, Unheard(moment.thread)))


def at_tool(moment: Moment) -> None:
    """Before an edit, offer what is known of the file. Each item is given once in a window."""
    call, workspace = moment.signal.call, moment.workspace
    if not call or call.action != EDIT or not settings.AT_EDIT.of(workspace.config):
        return
    import os

    from holdover.search.documents import project_path
    from holdover.search.ties import tied_to, worth_offering

    paths = [project_path(os.path.join(moment.signal.cwd, p), workspace.root) for p in call.paths]
    if tied := tied_to(workspace.db, [path for path in paths if path]):
        from holdover.search.clues import Clues
        from holdover.search.unheard import Unheard

        request = " ".join(prompt.text for prompt in moment.thread.latest(PROMPT))
        clues, sieve = Clues(request), Unheard(moment.thread)
        if episodes := worth_offering(workspace.db, tied, clues, sieve):
            moment.offer(*_items([workspace.db], episodes, clues, sieve, _ROOM_AT_EDIT))


def recollect(workspace: Workspace, text: str, sieve: Sieve | None = None) -> list[Item]:
    """What clears the threshold for a text, with any amendments, newest first."""
    from holdover.search.clues import Clues

    clues = Clues(text)
    if not clues.telling:
        return []
    from holdover.search.episodes import crowd_score, find_episodes

    databases, sieve = workspace.databases(), sieve or (lambda _, rows: rows)
    found = find_episodes(databases, clues, sieve)
    least = _THRESHOLD + _CROWDING * crowd_score(found)
    least = max([least, *(_NEAR_THE_BEST * episode.score for episode in found)])
    sure = [episode for episode in found if episode.score >= least]
    return _items(databases, sure, clues, sieve, _ROOM) if sure else []


def _items(
    databases: Sequence[sqlite3.Connection],
    episodes: list[Episode],
    clues: Clues,
    sieve: Sieve,
    room: int,
) -> list[Item]:
    """The first episode is the best. The last word on its matter gets the most room."""
    from holdover.assembly.quoting import episode_item
    from holdover.search.amendments import amendments

    later = amendments(databases, episodes[0], sieve)
    others = [episode for episode in episodes[1:] if not any(map(episode.overlaps, later))]
    ranked = [*later[:1], episodes[0], *later[1:], *others][:_MOST]
    sought = {clue.term for clue in clues.telling}
    rooms = [room] if len(ranked) == 1 else [room * 3 // 4, room // 2, _ROOM_FOR_OTHERS]
    items = [
        (episode.at, episode_item(episode, sought, sieve, rooms[rank], rank))
        for rank, episode in enumerate(ranked)
    ]
    return [item for _, item in sorted(items, key=lambda entry: -entry[0])]
