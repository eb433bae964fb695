"""Capturing a hook's payload, and the transcript's new lines, in the journal."""

import os
import time

from holdover.hook_context import HookContext
from holdover.hosts.hook_events import EventType
from holdover.hosts.speaker import typed_words
from holdover.ingest.spool import replay
from holdover.ingest.transcripts import catch_up
from holdover.journal import marks
from holdover.journal.events import PROMPT
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.store.database import Transaction

_READING_SHARE = 0.5  # of the hook's time; the other handlers need the rest
_WHILE_USER_WAITS = 0.1  # seconds of backlog that a prompt or a request may be held up for


def capture(ctx: HookContext) -> None:
    """Record the transcript's new lines, then the payload's own events."""
    workspace, hook_event, thread = ctx.workspace, ctx.event, ctx.thread
    if os.path.isdir(os.path.join(workspace.project_folder, "spool")):
        replay(workspace)
        thread.reload()
    if not (ctx.host.announces_start or thread.process or thread.agent or thread.owed):
        thread.update(owed=EventType.START)  # no hook has seen this session before
    thread.update(
        transcript=hook_event.transcript or thread.transcript,
        root=workspace.root,
        process=hook_event.process or thread.process,
    )
    seconds = ctx.time_left() * _READING_SHARE
    if hook_event.type in (EventType.PROMPT, EventType.REQUEST, EventType.RESULT):
        seconds = min(seconds, _WHILE_USER_WAITS)
    catch_up(workspace, ctx.host, thread, seconds)
    record_payload(ctx)


def record_payload(ctx: HookContext) -> None:
    """Record the payload's own events."""
    workspace, hook_event, thread = ctx.workspace, ctx.event, ctx.thread
    with Transaction(workspace.db):
        if not marks.claim_recording(thread, hook_event.call_id):
            return
        recorder = Recorder(
            thread, Pauses(workspace.home, workspace.project_id, hook_event.session)
        )
        for event in hook_event.events:
            if event.kind == PROMPT:  # the transcript will tell what the rest of it is
                event.text = typed_words(event.text)
            recorder.add(event)
        recorder.finish()
        unannounced = recorder.compactions and not ctx.host.announces_compaction
        if hook_event.type == EventType.RESTORE or unannounced:
            thread.begin_window()
        elif hook_event.type == EventType.START and not thread.owed:
            thread.update(owed=EventType.START)
        if hook_event.type == EventType.END:
            thread.update(ended=time.time(), end_reason=hook_event.reason)
        elif hook_event.type in (EventType.START, EventType.PROMPT):
            thread.update(ended=None, end_reason="", branch=workspace.checkout.branch)
