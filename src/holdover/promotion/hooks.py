"""Telling the user of candidates that wait, and of promotions that their agent applied."""

import sqlite3
import time
from collections.abc import Callable

from holdover.hook_context import HookContext, Notice, Results
from holdover.promotion.finder import CandidateFinder
from holdover.promotion.occurrences import scan_sessions
from holdover.promotion.table import mark_told
from holdover.search.index import read_state, write_state
from holdover.store.ids import short
from holdover.store.settings import PROMOTION_NOTICE
from holdover.store.workspace import Workspace

_MOST = 300  # sessions, memories, or events of one kind, that a hook looks at
_MOST_SECONDS = 0.05
_CHANGED = """SELECT 1 FROM (
    SELECT id, updated FROM threads WHERE agent = '' AND id != ? ORDER BY updated DESC LIMIT 3
) AS recent LEFT JOIN gleanings ON thread = id
WHERE recent.updated > coalesce(gleanings.updated, 0)"""
_IS_STALE = """SELECT 1 WHERE (SELECT coalesce(max(seq), 0) FROM memory_versions)
!= coalesce((SELECT value FROM index_state WHERE name = 'surveyed'), 0)"""


def announce_candidates(ctx: HookContext) -> Results:
    """Say in one line that a promotion is in doubt, or how many candidates are waiting."""
    db = ctx.workspace.db
    yield from announce_promotions(ctx)
    # A session's end normally sees to this, but sessions get killed.
    if db.execute(_CHANGED, (ctx.thread.id,)).fetchone() or db.execute(_IS_STALE).fetchone():
        count_candidates(ctx)
    if (line := _dispute(db) or _waiting(db)) and PROMOTION_NOTICE.of(ctx.workspace.config):
        yield Notice(line)


def announce_promotions(ctx: HookContext) -> Results:
    """Tell the user, once, of what the agent has promoted."""
    db = ctx.workspace.db
    for name, kind in db.execute("SELECT id, kind FROM promotions WHERE NOT told").fetchall():
        mark_told(db, name)
        commands = f"see: holdover show {short(name)}; undo: holdover promote undo {short(name)}"
        yield Notice(f"Holdover: the agent promoted a lesson to a {kind} ({commands})")


def count_candidates(ctx: HookContext) -> None:
    """Count the candidates again if there is new evidence."""
    db = ctx.workspace.db
    scan_sessions(db, _MOST, min(_MOST_SECONDS, ctx.time_left() / 4))
    if db.execute(_IS_STALE).fetchone():
        CandidateFinder(ctx.workspace, _MOST).note()


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Search every session for evidence."""
    progress("Looking for candidates to promote")
    scan_sessions(workspace.db)
    CandidateFinder(workspace).note()
    return {}


def _dispute(db: sqlite3.Connection) -> str:
    """This is said once: the user may have meant an exception, and want the law kept."""
    latest = read_state(db, "disputed", "")
    if latest in ("", read_state(db, "dispute told", "")):
        return ""
    write_state(db, "dispute told", latest)
    name, said = map(short, latest.split())
    undoing = f"`holdover promote undo {name}` removes it"
    return f"Holdover: what you said in [{said}] goes against the promoted [{name}]; {undoing}."


def _waiting(db: sqlite3.Connection) -> str:
    ends = str(read_state(db, "waiting", "")).split()
    count = sum(int(end) > time.time() for end in ends)
    lessons = "1 lesson is" if count == 1 else f"{count} lessons are"
    return f"Holdover: {lessons} waiting to be promoted. See `holdover promote`." if count else ""
