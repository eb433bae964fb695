"""Telling the user of candidates that wait, and of promotions that their agent applied."""

import sqlite3
import time
from collections.abc import Callable

from holdover.hook_context import HookContext, Notice, Results
from holdover.promotion.finder import VERSION, CandidateFinder
from holdover.promotion.occurrences import scan_sessions
from holdover.promotion.table import mark_told
from holdover.search.index import read_state, write_state
from holdover.store.ids import short
from holdover.store.settings import PROMOTION_NOTICE
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted

_MOST = 300  # sessions and memories that a hook looks at


def announce_candidates(ctx: HookContext) -> Results:
    """Say in one line that a promotion is in doubt, or how many candidates are waiting."""
    db = ctx.workspace.db
    yield from announce_promotions(ctx)
    count_candidates(ctx)  # a session's end normally sees to this, but sessions get killed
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
    if db.execute(VERSION).fetchone()[0] != read_state(db, "surveyed", 0):
        CandidateFinder(ctx.workspace, _MOST).save_summary()


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Search every session for evidence."""
    progress("Looking for candidates to promote")
    scan_sessions(workspace.db)
    CandidateFinder(workspace).save_summary()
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
    lessons = counted(count, "lesson is", "lessons are")
    return f"Holdover: {lessons} waiting to be promoted. See `holdover promote`." if count else ""
