"""What joins a session's brief and its restored text: the ledger, MEMORY.md and the digests."""

from __future__ import annotations

import time

from holdover.continuity import settings
from holdover.journal.threads import recent_sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment

_DAY = 24 * 3600
_MOST_SESSIONS = 8


def at_start(moment: Moment) -> None:
    """Offer MEMORY.md, and to a fresh session the last day's work."""
    _offer_files(moment, with_ledger=False)
    # After a clear the user wants an empty desk, and a resumed session has its own past.
    if moment.signal.reason not in ("clear", "resume", "fork"):
        _offer_digests(moment)


def at_restore(moment: Moment) -> None:
    """Offer all three, but not to a subagent, which has only its own task to mind."""
    if not moment.signal.agent:
        _offer_files(moment, with_ledger=True)
        _offer_digests(moment)


def _offer_files(moment: Moment, *, with_ledger: bool) -> None:
    workspace = moment.workspace
    if not workspace.db.execute("SELECT 1 FROM artifacts WHERE gist != '{}'").fetchone():
        return
    from holdover.continuity.artifacts.briefing import ledger_items, memory_items, spoken_of

    files = spoken_of(workspace)
    if with_ledger and settings.LEDGER.of(workspace.config):
        moment.offer(*ledger_items(workspace, files, moment.thread))
    if settings.MEMORY_FILES.of(workspace.config):
        moment.offer(*memory_items(files, moment.host.loaded_files(workspace.root)))


def _offer_digests(moment: Moment) -> None:
    thread = moment.thread
    if not settings.DIGESTS.of(moment.workspace.config):
        return
    # The session whose handoff was offered or resumed is spoken of there.
    told = {item.id.partition(" ")[0] for item in moment.items if item.kind == "handoffs"}
    since = time.time() - _DAY
    sessions = [
        one
        for one in recent_sessions(thread.db, _MOST_SESSIONS, since=since)
        if one.latest("call") and (one.id != thread.id or one.started < time.time() // 3600 * 3600)
    ]
    if told and sessions:
        from holdover.continuity.handoffs.records import id_for

        sessions = [one for one in sessions if id_for(one.session) not in told]
    if sessions:
        from holdover.continuity.digests.briefing import digest_items

        deadline = time.monotonic() + moment.time_left() / 2
        moment.offer(*digest_items(sessions, thread, since, deadline))
