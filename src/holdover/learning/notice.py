"""Telling the user of candidates that wait, and of promotions that their agent applied."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.moment import Moment
    from holdover.store.workspace import Workspace

_MOST = 300  # sessions, memories, or events of one kind, that a hook looks at
_MOST_SECONDS = 0.05
_CHANGED = """SELECT 1 FROM (
    SELECT id, updated FROM threads WHERE agent = '' AND id != ? ORDER BY updated DESC LIMIT 3
) AS recent LEFT JOIN gleanings ON thread = id
WHERE recent.updated > coalesce(gleanings.updated, 0)"""
_IS_STALE = """SELECT 1 WHERE (SELECT coalesce(max(seq), 0) FROM memory_versions)
!= coalesce((SELECT value FROM index_state WHERE name = 'surveyed'), 0)"""
_WAITING = "SELECT coalesce((SELECT value FROM index_state WHERE name = 'waiting'), '')"


def at_start(moment: Moment) -> None:
    """Say in one line how many candidates are ready."""
    db = moment.workspace.db
    at_stop(moment)
    # A session's end normally sees to this, but sessions get killed.
    if db.execute(_CHANGED, (moment.thread.id,)).fetchone() or db.execute(_IS_STALE).fetchone():
        at_end(moment)
    ends = db.execute(_WAITING).fetchone()[0].split()
    if count := sum(int(end) > time.time() for end in ends):
        from holdover.learning.settings import NOTICE

        if NOTICE.of(moment.workspace.config):
            lessons = "1 lesson is" if count == 1 else f"{count} lessons are"
            moment.notify(f"Holdover: {lessons} ready to be promoted. See `holdover promote`.")


def at_stop(moment: Moment) -> None:
    """Tell the user, once, of what the agent has promoted."""
    db = moment.workspace.db
    for name, kind in db.execute("SELECT id, kind FROM promotions WHERE NOT told").fetchall():
        from holdover.store.ids import short

        db.execute("UPDATE promotions SET told = 1 WHERE id = ?", (name,))
        commands = f"see: holdover show {short(name)}; undo: holdover promote undo {short(name)}"
        moment.notify(f"Holdover: the agent promoted a lesson to a {kind} ({commands})")


def at_end(moment: Moment) -> None:
    """Count the candidates again if there is new evidence."""
    from holdover.learning.gleaning import glean

    db = moment.workspace.db
    glean(db, _MOST, min(_MOST_SECONDS, moment.time_left() / 4))
    if db.execute(_IS_STALE).fetchone():
        from holdover.learning.survey import note_waiting

        note_waiting(moment.workspace, _MOST)


def at_index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Search every session for evidence."""
    from holdover.learning.gleaning import glean
    from holdover.learning.survey import note_waiting

    progress("Looking for candidates to promote")
    glean(workspace.db)
    note_waiting(workspace)
    return {}


def at_show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The promotions and candidates whose ids start with the prefix."""
    from holdover.learning.lookup import entries

    return entries(workspace, prefix)
