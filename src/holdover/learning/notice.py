"""Telling the user of candidates that wait, and of promotions that their agent applied."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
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
_STATE = "SELECT coalesce((SELECT value FROM index_state WHERE name = ?), '')"


def at_start(moment: Moment) -> None:
    """Say in one line that a promotion is in doubt, or how many candidates are waiting."""
    db = moment.workspace.db
    at_stop(moment)
    # A session's end normally sees to this, but sessions get killed.
    if db.execute(_CHANGED, (moment.thread.id,)).fetchone() or db.execute(_IS_STALE).fetchone():
        at_end(moment)
    if line := _dispute(db) or _waiting(db):
        from holdover.learning.settings import NOTICE

        if NOTICE.of(moment.workspace.config):
            moment.notify(line)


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
        from holdover.learning.survey import Survey

        Survey(moment.workspace, _MOST).note()


def at_index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Search every session for evidence."""
    from holdover.learning.gleaning import glean
    from holdover.learning.survey import Survey

    progress("Looking for candidates to promote")
    glean(workspace.db)
    Survey(workspace).note()
    return {}


def at_show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The promotions and candidates whose ids start with the prefix."""
    from holdover.learning.lookup import entries

    return entries(workspace, prefix)


def _dispute(db: sqlite3.Connection) -> str:
    """This is said once: the user may have meant an exception, and want the law kept."""
    (latest,) = db.execute(_STATE, ("disputed",)).fetchone()
    if latest in ("", db.execute(_STATE, ("dispute told",)).fetchone()[0]):
        return ""
    from holdover.store.ids import short

    db.execute("INSERT OR REPLACE INTO index_state VALUES ('dispute told', ?)", (latest,))
    name, said = map(short, latest.split())
    undoing = f"`holdover promote undo {name}` removes it"
    return f"Holdover: what you said in [{said}] goes against the promoted [{name}]; {undoing}."


def _waiting(db: sqlite3.Connection) -> str:
    ends = str(db.execute(_STATE, ("waiting",)).fetchone()[0]).split()
    count = sum(int(end) > time.time() for end in ends)
    lessons = "1 lesson is" if count == 1 else f"{count} lessons are"
    return f"Holdover: {lessons} waiting to be promoted. See `holdover promote`." if count else ""
