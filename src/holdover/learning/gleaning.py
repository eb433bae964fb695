"""Noting where in each session there is evidence, so that the journal is searched only once."""

from __future__ import annotations

import json
import time

from holdover.journal import events as kinds
from holdover.journal.threads import Thread
from holdover.learning.remarks import ECHO, remarks_in
from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable

EVERYTHING = -1  # as a limit
_COMMANDS = (kinds.SHELL, kinds.CHECK, kinds.OUTWARD)


def glean(db: sqlite3.Connection, most: int = EVERYTHING, seconds: float = float("inf")) -> None:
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
        prompts = _prompts(thread, most)
        found = (json.dumps([entry for entry, _ in prompts]), json.dumps(_routines(thread, most)))
        known = json.loads(row["prompts"] or "[]")
        new = [remark for entry, said in prompts if entry not in known for remark in said]
        is_gone = any(old not in [entry for entry, _ in prompts] for old in known)
        if is_gone or found[1] != (row["routines"] or "[]") or _may_count(db, new):
            db.execute("INSERT OR REPLACE INTO index_state VALUES ('surveyed', -1)")
        save = "INSERT OR REPLACE INTO gleanings VALUES (?, ?, ?, ?)"
        db.execute(save, (thread.id, thread.updated, *found))
        if time.monotonic() > deadline:
            break


def hashed(terms: Iterable[str]) -> list[str]:
    """Terms in a form that can be compared, and is too short to keep a purged word."""
    return sorted(stable_id(term)[:3] for term in terms)


def _may_count(db: sqlite3.Connection, remarks: list[tuple[str, str]]) -> bool:
    """Nearly every session has an echo, which matters only if it is near a known idea."""
    if not remarks or any(sort != ECHO for sort, _ in remarks):
        return bool(remarks)
    row = db.execute("SELECT value FROM index_state WHERE name = 'subjects'").fetchone()
    if not (row and row[0]):
        return False
    from holdover.learning.stances import Stance, is_near

    subjects = [set(subject.split(",")) for subject in str(row[0]).split()]
    echoes = [set(hashed(Stance(text).terms)) for _, text in remarks]
    return any(is_near(echo, subject) for echo in echoes for subject in subjects)


def _prompts(thread: Thread, most: int) -> list[tuple[list[int], list[tuple[str, str]]]]:
    """Each message with remarks, as its number and whether it opens the session, and those."""
    opening = [prompt.seq for prompt in thread.first(kinds.PROMPT)]
    # A name means that several people speak, and then none of them need be the user.
    own = (p for p in thread.latest(kinds.PROMPT, most) if not (p.copy or p.data.get("name")))
    return [
        ([prompt.seq, prompt.seq in opening], remarks)
        for prompt in own
        if (remarks := remarks_in(prompt.text, opens_session=prompt.seq in opening))
    ]


def _routines(thread: Thread, most: int) -> list[list[int]]:
    calls = [call for action in _COMMANDS for call in thread.actions(action, most)]
    if len(calls) < 2:
        return []
    from holdover.learning.routines import find_routines

    events = calls + thread.actions(kinds.EDIT, most) + thread.latest(kinds.PROMPT, most)
    events.sort(key=lambda event: (event.position, event.seq))
    return [[call.seq for call in routine] for routine in find_routines(events)]
