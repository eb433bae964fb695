"""The answers in which an agent says back, in its own words, what it was just told."""

from __future__ import annotations

from holdover.memory.likeness import overlap

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

_MOST_ADDED = 400  # characters; a longer answer does more than acknowledge
_REPEATED = 0.5  # the overlap of the two
_REPLIES = """
    SELECT reply.id, reply.text FROM events AS asked
    CROSS JOIN events AS reply ON reply.thread = asked.thread AND reply.position > asked.position
    WHERE asked.id = ? AND asked.kind = 'prompt' AND reply.kind = 'answer' AND reply.position < (
        SELECT coalesce(min(position), 1 << 62) FROM events
        WHERE thread = asked.thread AND kind = 'prompt' AND position > asked.position)"""


def acknowledgements(db: sqlite3.Connection, prompt_id: str, said: str) -> list[str]:
    """The ids of the short answers to a prompt that repeat these words of it."""
    return [
        name
        for name, text in db.execute(_REPLIES, (prompt_id,))
        if len(text) <= len(said) + _MOST_ADDED and overlap(text, said) >= _REPEATED
    ]
