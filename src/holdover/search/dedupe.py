"""Deduplicating recall: dropping what is in the context already, or repeats a memory."""

import json
import sqlite3
from collections.abc import Sequence
from functools import cached_property

from holdover.journal.events import ANSWER, PROMPT
from holdover.journal.threads import Thread
from holdover.search.documents import MEMORY, PLACE_BITS, TURN
from holdover.search.episodes import Episode, RowFilter, rows_between, terms_of
from holdover.search.relevance import QueryTerms
from holdover.text.common_words import is_everyday

_LONGEST_REPLY = 40  # terms, of an answer that only acknowledges
_MOST_BESIDE = 1  # telling terms that a message may have beyond its memories, such as "remember"
_MADE_FROM = (
    "SELECT number FROM memory_occurrences AS said CROSS JOIN documents ON id = memory"
    " WHERE said.session = ? AND said.event = ? AND by_user"
)
_SPOKEN = (PROMPT, ANSWER)


class AlreadyInContext:
    """Drops what was said in the thread's current window, or was made from that."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        earlier = thread.latest(PROMPT, before=thread.window_start) if thread.window_start else []
        self.since = earlier[0].at + 1 if earlier else 0.0

    def __call__(self, db: sqlite3.Connection, rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
        is_fork, session = self._is_fork, self.thread.session
        turns = [r["id"] for r in rows if r["event"] and (r["session"] == session or is_fork)]
        present = self._in_window(turns) if turns else set()
        return [row for row in rows if row["id"] not in present and not self._made_here(row)]

    def numbers(self) -> range:
        """The numbers of the window's own documents, which need not even be read."""
        thread = self.thread
        first = thread.db.execute(
            "SELECT number FROM events CROSS JOIN documents ON event = seq"
            " WHERE thread = ? AND events.kind = ? AND position >= ? ORDER BY position LIMIT 1",
            (thread.id, PROMPT, thread.window_start),
        ).fetchone()
        return range(first[0], (first[0] | (1 << PLACE_BITS) - 1) + 1) if first else range(0)

    @cached_property
    def _is_fork(self) -> bool:
        """Whether the window begins with another session's turns."""
        query = (
            "SELECT copy FROM events WHERE thread = ? AND kind = ? AND position >= ?"
            " ORDER BY position LIMIT 1"
        )
        thread = self.thread
        firsts = (thread.db.execute(query, (thread.id, k, thread.window_start)) for k in _SPOKEN)
        return any(copy for rows in firsts for (copy,) in rows)

    def _in_window(self, ids: list[str]) -> set[str]:
        # A fork's copies have the ids of their originals.
        rows = self.thread.db.execute(
            "SELECT id FROM events INDEXED BY events_by_id"
            " WHERE id IN (SELECT value FROM json_each(?)) AND thread = ? AND position >= ?",
            (json.dumps(ids), self.thread.id, self.thread.window_start),
        )
        return {row[0] for row in rows}

    def _made_here(self, row: sqlite3.Row) -> bool:
        is_own = row["session"] == self.thread.session and not self.thread.agent
        return is_own and not row["event"] and row["at"] >= self.since


def without_duplicates(
    databases: Sequence[sqlite3.Connection],
    episodes: list[Episode],
    query_terms: QueryTerms,
    row_filter: RowFilter,
) -> list[Episode]:
    """The episodes in their order, with memories for the conversations that only dictate them."""
    sought = {one.term for one in query_terms.distinctive}
    told: list[Episode] = []
    for episode in episodes:
        memories = _dictated(databases, episode, row_filter) if episode.kind == TURN else []
        relevant = [m for m in memories if not sought.isdisjoint(terms_of(m.rows[0]))]
        told += [
            new for new in relevant or memories or [episode] if not any(map(new.overlaps, told))
        ]
    sources = {episode.rows[0]["session"] for episode in told if episode.kind == MEMORY}
    return [episode for episode in told if not _is_brief_exchange(episode, sources)]


def _dictated(
    databases: Sequence[sqlite3.Connection], conversation: Episode, row_filter: RowFilter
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
            for row in row_filter(db, rows_between(db, number, number))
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
