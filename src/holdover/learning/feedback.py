"""The feedback loop in hooks and reports. Most calls find nothing due, and load nothing more."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.moment import Moment
    from holdover.store.workspace import Workspace

HORIZON = 80  # calls within which an item can show that it was used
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


def at_compacting(moment: Moment) -> None:
    """Judge what was injected long enough ago. Unlike at a turn's end, nobody notices the time."""
    thread = moment.thread
    if thread.db.execute(_DUE, (thread.id, thread.context_window)).fetchone():
        at_end(moment)


def at_end(moment: Moment) -> None:
    """Judge whatever can no longer be used. What there is no time for waits for a later hook."""
    from holdover.learning.trials import close_trials

    close_trials(moment.workspace, min(_MOST_SECONDS, moment.time_left() / 3))


def at_start(moment: Moment) -> None:
    """Catch up with sessions that were killed, and give rested items another chance."""
    db = moment.workspace.db
    if db.execute(_LEFT_OVER, (moment.thread.id,)).fetchone():
        at_end(moment)
    if db.execute(_DOUBTED).fetchone():
        from holdover.learning.utility import wake_rested

        wake_rested(moment.workspace)


def at_index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Judge all that is due."""
    from holdover.learning.trials import close_trials

    return {"judged_items": close_trials(workspace, float("inf"))}


def at_status(workspace: Workspace) -> dict[str, object]:
    """For each kind of item: how many were injected and used, and their tokens."""
    from holdover.learning.statistics import use_by_kind

    return {"use": use_by_kind(workspace)}
