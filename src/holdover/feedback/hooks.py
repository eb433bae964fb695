"""Hook handlers that judge whether injected items were used."""

from collections.abc import Callable

from holdover.feedback.trials import close_trials
from holdover.feedback.usage_detection import HORIZON
from holdover.feedback.utility import wake_rested
from holdover.hook_context import HookContext
from holdover.store.workspace import Workspace

_MOST_SECONDS = 0.1
_DUE = f"""SELECT 1 FROM (
    SELECT context_window, position FROM trials INDEXED BY open_trials
    WHERE thread = ?1 AND open ORDER BY position LIMIT 1
) AS oldest WHERE context_window < ?2 OR EXISTS (
    SELECT 1 FROM events WHERE thread = ?1 AND kind = 'call' AND position >= oldest.position
    LIMIT 1 OFFSET {HORIZON}
)"""
_LEFT_OVER = "SELECT 1 FROM trials INDEXED BY open_trials WHERE open AND thread != ? LIMIT 1"
_DOUBTED = "SELECT 1 FROM utilities WHERE utility < 0 LIMIT 1"


def judge_if_due(ctx: HookContext) -> None:
    """Judge what was injected long enough ago. Unlike at a turn's end, nobody notices the time."""
    thread = ctx.thread
    if thread.db.execute(_DUE, (thread.id, thread.context_window)).fetchone():
        judge_injections(ctx)


def judge_injections(ctx: HookContext) -> None:
    """Judge whatever can no longer be used. What there is no time for waits for a later hook."""
    close_trials(ctx.workspace, min(_MOST_SECONDS, ctx.time_left() / 3))


def judge_missed_injections(ctx: HookContext) -> None:
    """Catch up with sessions that were killed, and give rested items another chance."""
    db = ctx.workspace.db
    if db.execute(_LEFT_OVER, (ctx.thread.id,)).fetchone():
        judge_injections(ctx)
    if db.execute(_DOUBTED).fetchone():
        wake_rested(ctx.workspace)


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Judge all that is due."""
    return {"judged_items": close_trials(workspace, float("inf"))}
