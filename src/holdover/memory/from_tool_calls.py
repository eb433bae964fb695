"""Memories from a session's tool calls: the todos that it left open."""

import time

from holdover.journal.events import PROMPT, TODO
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.edit import retire, revise
from holdover.memory.save import save_derived
from holdover.memory.table import select
from holdover.memory.validate import draft
from holdover.packing.items import clip
from holdover.store import settings
from holdover.store.workspace import Workspace

_GUESSES = (
    "state = 'live' AND type IN ('ERROR_FIX', 'FAILED_APPROACH') AND by = 'holdover'"
    " AND author = '' AND NOT tentative AND NOT json_extract(verification, '$.factors.reviewed')"
)
_OPENING, _BETWEEN = "Left open: ", "; "
_MOST_NAMED = 6
_STILL_KEPT_UP = 2  # prompts since the list last changed; after more, it was merely neglected


def note_loose_ends(workspace: Workspace, thread: Thread, is_open: dict[str, bool]) -> int:
    """Save a session's open todos as one memory, and close those that it has finished."""
    (last,) = thread.actions(TODO, 1)
    names = {clip(text, 120).replace(_BETWEEN, ", "): state for text, state in is_open.items()}
    since = [p for p in thread.latest(PROMPT, _STILL_KEPT_UP + 1) if p.position > last.position]
    left = [name for name, state in names.items() if state] if len(since) <= _STILL_KEPT_UP else []
    text = _OPENING + _BETWEEN.join(left[:_MOST_NAMED]) if left else ""
    for earlier in select(workspace, "type = 'OPEN_THREAD' AND by = 'holdover' AND state = 'live'"):
        entries = earlier.content.removeprefix(_OPENING).split(_BETWEEN)
        taken_over = earlier.session == thread.session or names.keys() >= set(entries)
        if taken_over and earlier.at <= last.at and earlier.content != text:
            retire(workspace, earlier, model.EXPIRED, model.HOLDOVER)
    days = settings.RETENTION_OPEN_THREAD_DAYS.of(workspace.config)
    if not left or last.copy or (days and last.at < time.time() - days * 86_400):
        return 0
    context = f"On branch {thread.branch}" if thread.branch else ""
    memory = draft(workspace, text, model.HOLDOVER, type=model.OPEN_THREAD, context=context)
    proof = [("assumption", "The agent's todo list had them open when the session ended")]
    memory.verification, memory.files = model.verification(model.PARTIALLY_VERIFIED, proof), {}
    saved = save_derived(workspace, memory, thread, last)
    return int(bool(saved and not saved.merged))


def demote_guesses(workspace: Workspace) -> None:
    """Take the ✓ from stored fixes and dead ends that Holdover guessed, and stop offering them."""
    for memory in select(workspace, _GUESSES):
        proof = [("assumption", "It was guessed from the order of edits and checks")]
        verification = model.verification(model.PARTIALLY_VERIFIED, proof)
        revise(workspace, memory, model.HOLDOVER, tentative=True, verification=verification)
