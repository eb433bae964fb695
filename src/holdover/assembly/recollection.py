"""Bringing back, unasked, the past decision that a prompt or an edit needs. Mostly: nothing."""

from __future__ import annotations

from holdover.journal.events import EDIT, PROMPT
from holdover.search import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment
    from holdover.packing.items import Item
    from holdover.search.clues import Clues
    from holdover.search.episodes import Episode, Sieve
    from holdover.store.workspace import Workspace

_NOTHING = range(0)
_THRESHOLD = 4.3
_FOR_A_FOLLOW_UP = 1.5  # later prompts lean on their own conversation, and seldom need another
_CROWDING = 0.5  # how much of the also-rans' score the best must have on top of the threshold
_NEAR_IF_OLDER, _NEAR_IF_NEWER = 0.7, 0.45  # shares of the best score
_ROOM, _ROOM_AT_EDIT = 2_300, 900  # characters
_SHARES = (0.65, 0.55, 0.25)  # of the room, for the most that are told at once


def at_prompt(moment: Moment) -> None:
    """Offer what the prompt is surely about."""
    prompt, workspace = moment.signal.prompt, moment.workspace
    if prompt and settings.AT_PROMPT.of(workspace.config):
        from holdover.search.unheard import Unheard

        follows_up = len(moment.thread.latest(PROMPT, 2)) > 1
        sieve = Unheard(moment.thread)
        heard = sieve.numbers() if follows_up else _NOTHING
        moment.offer(*recollect(workspace, prompt, sieve, follows_up=follows_up, heard=heard))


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
            moment.offer(*_items(workspace, episodes, clues, sieve, _ROOM_AT_EDIT))


def recollect(
    workspace: Workspace,
    text: str,
    sieve: Sieve | None = None,
    *,
    follows_up: bool = False,
    heard: range = _NOTHING,
) -> list[Item]:
    """What clears the threshold for a text, with any amendments, newest first."""
    from holdover.search.clues import Clues

    clues = Clues(text)
    if not clues.telling:
        return []
    from holdover.search.episodes import crowd_score, find_episodes

    sieve = sieve or (lambda _, rows: rows)
    found = find_episodes(workspace.databases(), clues, sieve, heard=heard)
    least = _THRESHOLD + _CROWDING * crowd_score(found) + _FOR_A_FOLLOW_UP * follows_up
    if not found or found[0].score < least:
        return []
    sure = [found[0], *(e for e in found[1:] if e.score >= max(least, _to_join(found[0], e)))]
    return _items(workspace, sure, clues, sieve, _ROOM)


def _to_join(best: Episode, other: Episode) -> float:
    """What another episode must score to be told too. A newer one may be the last word."""
    return best.score * (_NEAR_IF_NEWER if other.at > best.at else _NEAR_IF_OLDER)


def _items(
    workspace: Workspace, episodes: list[Episode], clues: Clues, sieve: Sieve, room: int
) -> list[Item]:
    """The first episode is the best. The last word on its matter gets the most room."""
    from holdover.assembly.quoting import Quoter
    from holdover.search.amendments import amendments
    from holdover.search.echoes import without_echoes
    from holdover.search.episodes import best_first
    from holdover.search.matters import whole_matter

    episodes = best_first([whole_matter(episode, clues, sieve) for episode in episodes])
    later = amendments(workspace.databases(), episodes[0], sieve)
    others = [episode for episode in episodes[1:] if not any(map(episode.overlaps, later))]
    ranked = [*later[:1], episodes[0], *later[1:], *others]
    ranked = without_echoes(workspace.databases(), ranked, clues, sieve)
    shares = _SHARES if len(ranked) > 1 else (1.0,)
    quoter = Quoter(workspace, clues)
    items = [
        (episode.at, quoter.item(episode, int(room * share), rank))
        for rank, (episode, share) in enumerate(zip(ranked, shares, strict=False))
    ]
    return [item for _, item in sorted(items, key=lambda entry: -entry[0])]
