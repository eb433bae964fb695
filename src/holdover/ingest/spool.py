"""Keeping a hook's events in files while the database cannot take them."""

import os
import time
from contextlib import suppress
from typing import Any

from holdover.hook_context import HookContext
from holdover.journal.events import CALL, MISSHAPEN, RESULT, Event
from holdover.journal.log import log
from holdover.journal.marks import claim_recording
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.journal.redaction import redact_all
from holdover.journal.threads import open_thread
from holdover.store.database import Transaction
from holdover.store.files import load_state, names_in, remove, save_state
from holdover.store.workspace import Workspace

_FIELDS = ("kind", "text", "key", "at", "action", "status", "tokens", "data")
_AT_ONCE = 200


def keep_for_later(ctx: HookContext) -> None:
    """Save the payload's words, and where the transcript is. Tool calls are read from there."""
    hook_event = ctx.event
    events = [event for event in hook_event.events if event.kind not in (CALL, RESULT)]
    for event in events:
        event.at = event.at or time.time()
    entry = {
        "thread": [ctx.host.name, hook_event.session, hook_event.agent],
        "transcript": hook_event.transcript,
        "call": hook_event.call_id,
        "events": [redact_all({name: getattr(e, name) for name in _FIELDS}) for e in events],
    }
    name = (hook_event.call_id or f"{time.time_ns()}-{os.getpid()}") + ".json"
    save_state(os.path.join(ctx.workspace.project_folder, "spool", name), entry)


def replay(workspace: Workspace) -> None:
    """Move kept events into the journal. Doing so twice is harmless."""
    folder = os.path.join(workspace.project_folder, "spool")
    for name in names_in(folder)[: _AT_ONCE if workspace.deadline else None]:
        try:
            if entry := load_state(os.path.join(folder, name)):
                _record(workspace, entry)
        except MISSHAPEN as error:
            # It would fail again at every hook of every session.
            log(workspace.home, "note", f"Skipped the damaged entry {name} in {folder}: {error}")
        remove(os.path.join(folder, name))
    with suppress(OSError):  # gone already, or there is more for the next hook
        os.rmdir(folder)


def _record(workspace: Workspace, entry: dict[str, Any]) -> None:
    with Transaction(workspace.db) as db:
        thread = open_thread(db, *entry["thread"])
        thread.update(transcript=entry["transcript"] or thread.transcript)
        if not claim_recording(thread, entry.get("call", "")):
            return
        recorder = Recorder(thread, Pauses(workspace.home, workspace.project_id, thread.session))
        for fields in entry["events"]:
            recorder.add(Event(**fields))
        recorder.finish()
