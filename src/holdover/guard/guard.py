"""`Holdover.guard`: restoring the working state in a program's own list of messages."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from holdover.context.delivery import pack_offers, record_delivery
from holdover.guard.conversation import Conversation, Loss
from holdover.guard.history_diff import Change
from holdover.handoffs import refresh
from holdover.handoffs.previous_work import left_on_branch, taken_up
from holdover.handoffs.resume import resume
from holdover.hook_context import HookContext, HookTimeout
from holdover.hosts.base import Host
from holdover.hosts.hook_events import EventType, HookEvent
from holdover.hosts.loop.messages import (
    SYSTEM,
    Message,
    read_messages,
    restored_message,
    safe_place,
)
from holdover.journal import events as kinds
from holdover.journal.threads import Thread
from holdover.pipeline.run import run_handlers
from holdover.session.resume_intent import asks_to_go_on
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.settings import INJECT_HANDOFFS
from holdover.store.workspace import Workspace

_SECONDS = 5.0
_VISIBLE_LOSSES = (Loss.CUT, Loss.SUMMARY, Loss.RESET)
_FAULTS = (sqlite3.Error, OSError)
_REMOVED = (
    "SELECT 1 FROM json_each(?) WHERE EXISTS (SELECT 1 FROM withheld WHERE withheld.id = value)"
    " OR EXISTS (SELECT 1 FROM memories WHERE memories.id = value AND state != 'live')"
)


def guard_messages(
    workspace: Workspace, session: str, messages: Iterable[Any], *, compacted: bool = False
) -> list[Any]:
    """Journal the messages, and return them with the restored state if history has been lost.

    A store that cannot be written does not stop the caller's loop: the next call catches up.
    """
    entries = list(messages) if isinstance(messages, Iterator) else messages
    parsed = read_messages(entries)
    try:
        return _guard(workspace, session, list(entries), parsed, compacted)
    except _FAULTS as error:
        _warn(error)
        return list(entries)


def _guard(
    workspace: Workspace, session: str, entries: list[Any], parsed: list[Message], compacted: bool
) -> list[Any]:
    spoken = [message for message in parsed if message.role != SYSTEM and not message.bare]
    with Transaction(workspace.db):
        conversation = Conversation(workspace, session)
        is_new = not conversation.marks and [message.is_prompt for message in spoken] == [True]
        cause = _take_in(conversation, spoken, compacted)
        conversation.save()
    if is_new and not cause and not conversation.is_off:
        _take_up_earlier_work(workspace, conversation, spoken[0].text)
    if conversation.is_off or conversation.anchor is None:
        return entries
    text = _given_text(workspace, conversation.thread)
    if text and any(message.restored for message in parsed):
        return entries
    text = text or _restore(workspace, conversation, cause)
    if not text:
        return entries
    place = safe_place(spoken, conversation.anchor)
    index = spoken[place].index if place < len(spoken) else len(entries)
    stale = {message.index for message in parsed if message.bare}
    guarded = [entry for at, entry in enumerate(entries) if at not in stale]
    guarded.insert(index - sum(at < index for at in stale), restored_message(text))
    return guarded


def _take_in(conversation: Conversation, messages: list[Message], compacted: bool) -> Loss | None:
    """Bring the journal up to this list, and return the cause of any new loss."""
    change, thread = Change(conversation, messages), conversation.thread
    is_repeat = len(change.kept) == len(messages) and thread.window_start == thread.position
    if compacted and not change.cause and not (is_repeat and thread.context_window):
        change.declare(Loss.CALLER)
    if change.undone and not (compacted and len(change.undone) > 1):
        conversation.undo(change.undone)
    conversation.view = [
        change.kept[at]
        if at in change.kept
        else conversation.add(message, summary=at in change.summaries)
        for at, message in enumerate(messages)
    ]
    if change.cause:
        conversation.anchor = change.place
        conversation.note_loss(change.cause)
    return change.cause


def _take_up_earlier_work(workspace: Workspace, conversation: Conversation, prompt: str) -> None:
    """A new session gets the last one's work only if its first prompt asks to go on."""
    if not asks_to_go_on(prompt) or not INJECT_HANDOFFS.of(workspace.config):
        return
    thread = conversation.thread
    refresh.refresh_handoffs(workspace, _SECONDS)
    if record := taken_up(prompt, left_on_branch(workspace, thread.session, asked_in=thread.host)):
        ctx = _context(workspace, thread)
        ctx.results += resume(workspace, record, thread)
        ctx.event_types = []  # a handoff has the budget of a restore, and not its heading
        if (packed := pack_offers(ctx, set())).text:
            with Transaction(workspace.db):
                record_delivery(ctx, packed)
                conversation.anchor = 0
                conversation.save()


def _given_text(workspace: Workspace, thread: Thread) -> str:
    """The text of the last restore, while it holds. Repeating it keeps a provider's cache valid."""
    given = thread.latest(kinds.INJECTION)
    if thread.owed or not given or given[0].position < thread.window_start:
        return ""
    items = workspace.db.execute("SELECT item FROM injected WHERE event = ?", (given[0].seq,))
    ids = json.dumps([item.partition("#")[0] for (item,) in items])
    has_removed = any(db.execute(_REMOVED, (ids,)).fetchone() for db in workspace.databases())
    return "" if has_removed else given[0].text


def _restore(workspace: Workspace, conversation: Conversation, cause: Loss | None) -> str:
    thread = conversation.thread
    ctx = _context(workspace, thread)
    try:
        run_handlers(ctx, _warn_if_expected)
    except HookTimeout as error:  # what was found in time is still worth restoring
        _warn(error)
    # What the list still holds is not said again, unless the model cannot see all of the list.
    visible = set(map(conversation.event_id, conversation.view if cause in _VISIBLE_LOSSES else []))
    packed = pack_offers(ctx, visible - {event.id for event in thread.latest(kinds.PROMPT)})
    thread.update(owed="")
    if not packed.text:
        return ""
    with Transaction(workspace.db):
        record_delivery(ctx, packed)
        conversation.fold_sliding()
    return thread.latest(kinds.INJECTION)[0].text


def _context(workspace: Workspace, thread: Thread) -> HookContext:
    hook_event = HookEvent(EventType.RESTORE, thread.session, workspace.root)
    ctx = HookContext(workspace, Host(), hook_event, _SECONDS)
    ctx.thread, ctx.in_context = thread, set()
    return ctx


def _warn_if_expected(error: Exception) -> None:
    if not isinstance(error, (HoldoverError, *_FAULTS)):
        raise error
    _warn(error)


def _warn(error: BaseException) -> None:
    logging.getLogger("holdover").warning("Holdover failed: %s; run `holdover doctor`", error)
