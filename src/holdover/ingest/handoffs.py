"""When handoffs are derived: at a session's end, or later for a host that was killed."""

from __future__ import annotations

import time

from holdover.continuity import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.moment import Moment
    from holdover.store.workspace import Workspace

_RECENT = 8  # sessions that may have been cut off unseen
_SHARE_OF_A_HOOK = 0.4


def at_stop(moment: Moment) -> None:
    """Note where the checkout stands."""
    from holdover.continuity.handoffs.heads import note_stop

    note_stop(moment.thread, moment.workspace.checkout)


def at_end(moment: Moment) -> None:
    """Derive this session's handoff."""
    from holdover.continuity.handoffs.sessions import handoff_of

    if moment.thread.updated and not moment.thread.agent:
        handoff_of(moment.thread)


def at_start(moment: Moment) -> None:
    """Derive the handoffs of recent sessions that never said goodbye."""
    marks.write_mark(moment.thread, marks.OPENED, str(time.time()))
    refresh(moment.workspace, moment.time_left() * _SHARE_OF_A_HOOK, closed_only=True)


def at_index(workspace: Workspace, progress: Callable[..., object]) -> dict[str, int]:
    """Derive every handoff that is missing or out of date."""
    return {"handoffs": refresh(workspace, float("inf"))}


def refresh(workspace: Workspace, seconds: float = 5.0, *, closed_only: bool = False) -> int:
    """Bring handoffs up to date, the latest first, and count those that were derived."""
    from holdover.continuity.handoffs.processes import is_running
    from holdover.continuity.handoffs.sessions import handoff_of, outdated_sessions

    deadline, count = time.monotonic() + seconds, 0
    read_last_words(workspace, seconds / 2, closed_only=closed_only)
    for thread in outdated_sessions(workspace.db, _RECENT if closed_only else -1):
        if time.monotonic() < deadline and not (closed_only and is_running(thread)):
            count += handoff_of(thread) is not None
    return count


def read_last_words(workspace: Workspace, seconds: float, *, closed_only: bool = False) -> None:
    """A killed host wrote more to its transcript than any hook has seen."""
    from holdover.continuity.handoffs.processes import is_running
    from holdover.hosts.table import HOSTS, load_host
    from holdover.ingest.cursor import Cursor
    from holdover.ingest.transcripts import catch_up
    from holdover.journal.threads import recent_sessions

    deadline = time.monotonic() + seconds
    for thread in recent_sessions(workspace.db, _RECENT):
        seconds = deadline - time.monotonic()
        is_unread = thread.ended is None or Cursor(thread.cursor).gaps
        is_readable = thread.transcript and thread.host in HOSTS and seconds > 0
        if is_unread and is_readable and not (closed_only and is_running(thread)):
            catch_up(workspace, load_host(thread.host), thread, seconds)
