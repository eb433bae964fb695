"""Keeping a conversation from being told what is already in its context."""

from __future__ import annotations

import json
from functools import cached_property

from holdover.journal.events import ANSWER, PROMPT
from holdover.search.documents import PLACE_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from holdover.journal.threads import Thread

_SPOKEN = (PROMPT, ANSWER)


class Unheard:
    """A sieve that drops what was said in the thread's current window, or was made from that."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        earlier = thread.latest(PROMPT, before=thread.window_start) if thread.window_start else []
        self.since = earlier[0].at + 1 if earlier else 0.0

    def __call__(self, db: sqlite3.Connection, rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
        is_fork, session = self._is_fork, self.thread.session
        turns = [r["id"] for r in rows if r["event"] and (r["session"] == session or is_fork)]
        heard = self._in_window(turns) if turns else set()
        return [row for row in rows if row["id"] not in heard and not self._made_here(row)]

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
