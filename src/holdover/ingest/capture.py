"""The first step of every hook but the tool gate: bringing the journal up to this moment."""

from __future__ import annotations

import os
import time

from holdover.hosts import signals
from holdover.ingest.transcripts import catch_up
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.store.database import Transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment

_READING_SHARE = 0.5  # of the hook's time; the other steps need the rest
_WHILE_USER_WAITS = 0.1  # seconds of backlog that a prompt or a request may be held up for


def capture(moment: Moment) -> None:
    """Record the transcript's new lines, then the payload's own events."""
    workspace, signal, thread = moment.workspace, moment.signal, moment.thread
    if os.path.isdir(os.path.join(workspace.project_folder, "spool")):
        from holdover.ingest.spool import replay

        replay(workspace)
        thread.reload()
    thread.update(
        transcript=signal.transcript or thread.transcript,
        root=workspace.root,
        process=signal.process or thread.process,
    )
    seconds = moment.time_left() * _READING_SHARE
    if signal.occasion in (signals.PROMPT, signals.REQUEST, signals.RESULT):
        seconds = min(seconds, _WHILE_USER_WAITS)
    catch_up(workspace, moment.host, thread, seconds)
    record_signal(moment)


def record_signal(moment: Moment) -> None:
    """Record the payload's own events."""
    workspace, signal, thread = moment.workspace, moment.signal, moment.thread
    with Transaction(workspace.db):
        recorder = Recorder(thread, Pauses(workspace.home, workspace.project_id, signal.session))
        for event in signal.events:
            recorder.add(event)
        recorder.finish()
        unannounced = recorder.compactions and not moment.host.announces_compaction
        if signal.occasion == signals.RESTORE or unannounced:
            thread.begin_window()
        elif signal.occasion == signals.START and not thread.owed:
            thread.update(owed=signals.START)
        if signal.occasion == signals.END:
            thread.update(ended=time.time(), end_reason=signal.reason)
        elif signal.occasion in (signals.START, signals.PROMPT):
            thread.update(ended=None, end_reason="", branch=workspace.checkout.branch)
