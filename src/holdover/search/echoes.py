"""Giving a memory once, and not also the conversation that it was made from."""

from __future__ import annotations

from holdover.search.documents import MEMORY, TURN
from holdover.search.episodes import Episode, rows_between, terms_of
from holdover.search.everyday import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence

    from holdover.search.clues import Clues
    from holdover.search.episodes import Sieve

_LONGEST_REPLY = 40  # terms, of an answer that only acknowledges
_MOST_BESIDE = 1  # telling terms that a message may have beyond its memories, such as "remember"
_MADE_FROM = (
    "SELECT number FROM memory_occurrences AS said CROSS JOIN documents ON id = memory"
    " WHERE said.session = ? AND said.event = ? AND by_user"
)


def without_echoes(
    databases: Sequence[sqlite3.Connection], episodes: list[Episode], clues: Clues, sieve: Sieve
) -> list[Episode]:
    """The episodes in their order, with memories for the conversations that only dictate them."""
    sought = {clue.term for clue in clues.telling}
    told: list[Episode] = []
    for episode in episodes:
        memories = _dictated(databases, episode, sieve) if episode.kind == TURN else []
        relevant = [m for m in memories if not sought.isdisjoint(terms_of(m.rows[0]))]
        told += [
            new for new in relevant or memories or [episode] if not any(map(new.overlaps, told))
        ]
    sources = {episode.rows[0]["session"] for episode in told if episode.kind == MEMORY}
    return [episode for episode in told if not _is_brief_exchange(episode, sources)]


def _dictated(
    databases: Sequence[sqlite3.Connection], conversation: Episode, sieve: Sieve
) -> list[Episode]:
    """The memories made from a conversation, newest first, if it holds nothing else."""
    memories: list[Episode] = []
    for turn in reversed(conversation.rows):
        if turn["type"] != "user":
            if turn["length"] > _LONGEST_REPLY:
                return []
            continue
        made = [
            Episode(db, [row], conversation.score)
            for db in databases
            for (number,) in db.execute(_MADE_FROM, (turn["session"], turn["id"])).fetchall()
            for row in sieve(db, rows_between(db, number, number))
        ]
        beside = set(terms_of(turn)).difference(*(terms_of(memory.rows[0]) for memory in made))
        if not made or sum(not is_everyday(term) for term in beside) > _MOST_BESIDE:
            return []
        memories += made
    return memories


def _is_brief_exchange(episode: Episode, sessions: set[str]) -> bool:
    return (
        episode.kind == TURN and len(episode.rows) <= 2 and episode.rows[0]["session"] in sessions
    )
