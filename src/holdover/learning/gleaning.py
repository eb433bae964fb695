"""Noting where in each session there is evidence, so that the journal is searched only once."""

from __future__ import annotations

import json
import time

from holdover.journal import events as kinds
from holdover.journal.threads import Thread
from holdover.learning.remarks import remarks_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

_EVERYTHING = -1
_COMMANDS = (kinds.SHELL, kinds.CHECK, kinds.OUTWARD)


def glean(db: sqlite3.Connection, most: int = _EVERYTHING, seconds: float = float("inf")) -> None:
    """Search the sessions that changed, and at most so many events of each kind in one."""
    deadline = time.monotonic() + seconds
    rows = db.execute(
        "SELECT threads.*, prompts, routines FROM threads LEFT JOIN gleanings ON thread = id"
        " WHERE agent = '' AND threads.updated > coalesce(gleanings.updated, 0)"
        " ORDER BY threads.updated DESC LIMIT ?",
        (most,),
    )
    for row in rows.fetchall():
        thread = Thread(db, row)
        found = (json.dumps(_prompts(thread, most)), json.dumps(_routines(thread, most)))
        if found != (row["prompts"] or "[]", row["routines"] or "[]"):
            db.execute("INSERT OR REPLACE INTO index_state VALUES ('surveyed', -1)")
        save = "INSERT OR REPLACE INTO gleanings VALUES (?, ?, ?, ?)"
        db.execute(save, (thread.id, thread.updated, *found))
        if time.monotonic() > deadline:
            break


def _prompts(thread: Thread, most: int) -> list[tuple[int, bool]]:
    """A name means that several people speak, and then none of them need be the user."""
    opening = [prompt.seq for prompt in thread.first(kinds.PROMPT)]
    return [
        (prompt.seq, prompt.seq in opening)
        for prompt in thread.latest(kinds.PROMPT, most)
        if not (prompt.copy or prompt.data.get("name"))
        and remarks_in(prompt.text, opens_session=False)
    ]


def _routines(thread: Thread, most: int) -> list[list[int]]:
    calls = [call for action in _COMMANDS for call in thread.actions(action, most)]
    if len(calls) < 2:
        return []
    from holdover.learning.routines import find_routines

    events = calls + thread.actions(kinds.EDIT, most) + thread.latest(kinds.PROMPT, most)
    events.sort(key=lambda event: (event.position, event.seq))
    return [[call.seq for call in routine] for routine in find_routines(events)]
