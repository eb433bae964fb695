"""Hook handlers that offer, resume and derive handoffs, and add ledgers, MEMORY.md and digests."""

import time

from holdover.handoffs.checkout import changes_since, note_stop
from holdover.handoffs.file_index import refresh_files
from holdover.handoffs.model import load_record
from holdover.handoffs.previous_work import (
    cleared_before,
    left_by,
    left_on_branch,
    points_back,
    singled_out,
    taken_up,
)
from holdover.handoffs.refresh import handoff_of, refresh_handoffs
from holdover.handoffs.render import background_item, change_items, earlier_item
from holdover.handoffs.render_files import ledger_items, load_artifacts, memory_items
from holdover.handoffs.resume import resume
from holdover.hook_context import HookContext, Results, Withdrawal
from holdover.journal import events as kinds
from holdover.journal import marks
from holdover.journal.threads import recent_sessions
from holdover.packing.items import STATE, Item, Section
from holdover.session.digests import digest_items
from holdover.session.resume_intent import asks_to_go_on
from holdover.session.state import WorkingState
from holdover.session.todos import current_todos
from holdover.session.topics import subject_terms
from holdover.store import settings
from holdover.store.ids import handoff_id
from holdover.text.dates import DAY

_REMINDER = (
    "All your todos are done. If the next session should know of a decision or a next step that "
    "the record of this one does not show, call `save_handoff`."
)
_FRESH = "fresh"  # in the mark AWAITED: no cleared session says which work is meant
_GREETING = 24  # characters
_MOST_SESSIONS = 8
_DERIVING_SHARE = 0.4
_INDEXING_SHARE = 0.35


def offer_previous_work(ctx: HookContext) -> Results:
    """Give three lines on the work that this session may be going on with."""
    thread, reason = ctx.thread, ctx.event.reason
    if thread.agent or reason == "fork" or not settings.INJECT_HANDOFFS.of(ctx.workspace.config):
        return
    if reason == "resume" or thread.latest(kinds.ANSWER) or thread.latest(kinds.CALL):
        yield from _tell_changes(ctx)
        return
    if cleared := cleared_before(thread, announced=reason == "clear"):
        offered = left_by(cleared)
    else:
        offered = [] if reason == "clear" else left_on_branch(ctx.workspace, "")
    if offered:
        marks.write_mark(thread, marks.OFFERED, " ".join(record.id for record in offered))
    is_fresh = not cleared and reason != "clear"
    if offered or (is_fresh and left_on_branch(ctx.workspace, "", any_branch=True)):
        marks.write_mark(thread, marks.AWAITED, _FRESH if is_fresh else "yes")
    if len(offered) == 1 and (cleared or not offered[0].is_finished):
        yield background_item(offered[0])


def resume_if_asked(ctx: HookContext) -> Results:
    """Hand over the work on offer if the prompt takes it up; remind of `save_handoff` once."""
    if not ctx.event.prompt or ctx.thread.agent:
        return
    if marks.read_mark(ctx.thread, marks.AWAITED):
        yield from _answer_first_prompt(ctx, marks.read_mark(ctx.thread, marks.OFFERED).split())
    else:
        yield from _remind(ctx)


def restore_resumed_handoff(ctx: HookContext) -> Results:
    """A compaction takes the resumed handoff too; the user's words are in the session's state."""
    resumed = marks.read_mark(ctx.thread, marks.RESUMED)
    if not resumed or not settings.INJECT_HANDOFFS.of(ctx.workspace.config):
        return
    if record := load_record(ctx.workspace.db, resumed):
        yield earlier_item(record)


def offer_background(ctx: HookContext) -> Results:
    """Offer MEMORY.md, and to a fresh session the last day's work if the user has asked for it."""
    yield from _offer_files(ctx, with_ledger=False)
    # After a clear the user wants an empty desk, and a resumed session has its own past.
    is_fresh = ctx.event.reason not in ("clear", "resume", "fork")
    if is_fresh and settings.INJECT_DIGESTS.is_set(ctx.workspace.config):
        yield from _offer_digests(ctx)


def restore_background(ctx: HookContext) -> Results:
    """Offer the ledger, MEMORY.md and the digests, but not to a subagent."""
    if not ctx.event.agent:
        yield from _offer_files(ctx, with_ledger=True)
        yield from _offer_digests(ctx)


def note_checkout(ctx: HookContext) -> None:
    """Note where the checkout stands."""
    note_stop(ctx.thread, ctx.workspace.checkout)


def derive_handoff(ctx: HookContext) -> None:
    """Derive this session's handoff."""
    if ctx.thread.updated and not ctx.thread.agent:
        handoff_of(ctx.thread)


def derive_missed_handoffs(ctx: HookContext) -> None:
    """Derive the handoffs of recent sessions that never said goodbye."""
    marks.write_mark(ctx.thread, marks.OPENED, str(time.time()))
    refresh_handoffs(ctx.workspace, ctx.time_left() * _DERIVING_SHARE, closed_only=True)


def index_changed_files(ctx: HookContext) -> None:
    """Read the changed files that a hook may speak of. The rest can wait for a search."""
    if not ctx.event.agent:
        seconds = ctx.time_left() * _INDEXING_SHARE
        refresh_files(ctx.workspace, seconds, [ctx.host], urgent_only=True)


def _answer_first_prompt(ctx: HookContext, ids: list[str]) -> Results:
    workspace, thread, prompt = ctx.workspace, ctx.thread, ctx.event.prompt
    offered = [record for one in ids if (record := load_record(workspace.db, one))]
    is_fresh = marks.read_mark(thread, marks.AWAITED) == _FRESH
    if is_fresh and asks_to_go_on(prompt) and not singled_out(prompt, offered):
        offered = left_on_branch(workspace, thread.session, any_branch=True)
    # Without a clear just before, a prompt on the same subject is mostly a new task.
    is_new = thread.latest(kinds.CALL) or (is_fresh and not points_back(prompt, offered))
    record = None if is_new else taken_up(prompt, offered)
    if record:
        yield from (Withdrawal(f"{one} offer") for one in ids)
        yield from resume(workspace, record, thread)
    elif len(prompt) > _GREETING or subject_terms(prompt) or thread.latest(kinds.CALL):
        marks.write_mark(thread, marks.AWAITED, "")


def _tell_changes(ctx: HookContext) -> Results:
    """A resumed session has its own history, and knows nothing of the time since."""
    if record := handoff_of(ctx.thread):
        changes = changes_since(record, ctx.workspace.checkout, WorkingState(ctx.thread))
        yield from change_items(record, changes)


def _remind(ctx: HookContext) -> Results:
    thread = ctx.thread
    is_wanted = settings.INJECT_HANDOFF_REMINDER.of(ctx.workspace.config)
    if not is_wanted or marks.read_mark(thread, marks.REMINDED):
        return
    if (todos := current_todos(thread)) and not any(todo.is_open for todo in todos):
        marks.write_mark(thread, marks.REMINDED, "yes")
        query = "SELECT 1 FROM handoffs WHERE session = ? AND saved != '{}'"
        if not thread.db.execute(query, (thread.session,)).fetchone():
            yield Item("handoff reminder", "notes", Section("", 0.5), STATE, [_REMINDER])


def _offer_files(ctx: HookContext, *, with_ledger: bool) -> Results:
    workspace = ctx.workspace
    if not (files := load_artifacts(workspace)):
        return
    if with_ledger and settings.INJECT_LEDGER.of(workspace.config):
        yield from ledger_items(workspace, files, ctx.thread)
    if settings.INJECT_MEMORY_FILES.of(workspace.config):
        yield from memory_items(files, ctx.host, workspace.root)


def _offer_digests(ctx: HookContext) -> Results:
    thread = ctx.thread
    if not settings.INJECT_DIGESTS.of(ctx.workspace.config):
        return
    # The session whose handoff was offered or resumed is spoken of there.
    told = {item.id.partition(" ")[0] for item in ctx.items if item.kind == "handoffs"}
    since = time.time() - DAY
    sessions = [
        one
        for one in recent_sessions(thread.db, _MOST_SESSIONS, since=since)
        if one.latest("call") and (one.id != thread.id or one.started < time.time() // 3600 * 3600)
        if handoff_id(one.session) not in told
    ]
    yield from digest_items(sessions, thread, since, time.monotonic() + ctx.time_left() / 2)
