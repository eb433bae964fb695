"""Session hooks: restore after a compaction, subagents' claims, and context warnings."""

from holdover.hook_context import Footer, HookContext, Notice, Results
from holdover.journal import marks
from holdover.journal.events import CALL, PROMPT
from holdover.journal.threads import Thread, find_thread
from holdover.packing.items import REQUEST, STATE, Item, Section, clip
from holdover.session.claim_grading import grade, keep_grades
from holdover.session.claims import SYMBOLS
from holdover.session.context_warning import context_warning, ledger_reminder
from holdover.session.render import state_items
from holdover.session.render_work import checkout_item
from holdover.session.state import WorkingState
from holdover.store import settings
from holdover.store.ids import short

_REQUEST = (
    "In your report, mark each claim about a file or a test: ✓ VERIFIED (you read or ran it), "
    "? INFERRED (from a search) or ✗ UNCERTAIN."
)
_MOST_CORRECTIONS = 5


def restore_working_state(ctx: HookContext) -> Results:
    """Offer the working state."""
    if settings.INJECT_RESTORE.of(ctx.workspace.config):
        state = WorkingState(ctx.thread)
        yield from state_items(state, host_keeps_prompts=ctx.host.keeps_prompts)
        if not ctx.host.restores_git_status and ctx.thread.latest(CALL):
            yield from _checkout(ctx)
        reference = ctx.thread.agent or ctx.thread.session
        more = f", with {state.unlisted_prompts} older messages" if state.unlisted_prompts else ""
        yield Footer(f" `show {reference[:13]}` prints all of this at length{more}.")


def retract_rewound_messages(ctx: HookContext) -> Results:
    """Take back a restored message that turns out to have been rewound.

    A rewind that is followed at once by a compaction reaches the transcript after the restore.
    """
    thread = ctx.thread
    recent = thread.latest(PROMPT, 3) if thread.context_window else []
    if not recent or (len(recent) == 3 and recent[0].position > thread.window_start):
        return  # an earlier prompt has seen to it
    rewound = thread.db.execute(
        "SELECT events.id, text FROM injected JOIN events INDEXED BY events_by_id"
        " ON events.id = injected.item AND events.thread = injected.thread"
        " WHERE injected.thread = ? AND context_window = ? AND injected.kind = 'messages'"
        " AND state = 'rewound'",
        (thread.id, thread.context_window),
    ).fetchall()
    if rewound:
        section = Section("The user rewound past these restored messages: disregard them", 0)
        for event_id, text in rewound:
            line = f"- [{short(event_id)}] {clip(text, 60)}"
            yield Item(f"{event_id} rewound", "messages", section, REQUEST, [line])


def ask_for_claim_marks(ctx: HookContext) -> Results:
    """Ask a subagent to mark its claims."""
    if settings.INJECT_CLAIMS.of(ctx.workspace.config):
        yield Item("mark claims", "notes", Section("", 0.5), STATE, [_REQUEST])


def ask_again_for_claim_marks(ctx: HookContext) -> Results:
    """A subagent that is compacted loses the request with the rest."""
    if ctx.event.agent:
        yield from ask_for_claim_marks(ctx)


def grade_report(ctx: HookContext) -> None:
    """Grade a subagent's report as it finishes."""
    subagent = ctx.thread
    claims = grade(subagent, _report_of(subagent)) if subagent.agent else []
    if not claims:
        return
    keep_grades(subagent, claims)
    parent = find_thread(subagent.db, subagent.session)
    if parent and any(claim.is_downgraded for claim in claims):
        waiting = marks.read_mark(parent, marks.DOWNGRADED).split()
        marks.write_mark(parent, marks.DOWNGRADED, " ".join([*waiting, subagent.agent]))


def report_false_marks(ctx: HookContext) -> Results:
    """Tell the parent of false marks, since no text can be added when a subagent finishes."""
    thread = ctx.thread
    if not (waiting := marks.read_mark(thread, marks.DOWNGRADED)):
        return
    marks.write_mark(thread, marks.DOWNGRADED, "")
    if settings.INJECT_CLAIMS.of(ctx.workspace.config):
        yield from _corrections(thread, waiting.split())


def warn_of_full_context(ctx: HookContext) -> Results:
    """Tell the user of the highest tier reached, once in each context window."""
    if notice := context_warning(ctx).notice:
        yield Notice(notice)


def warn_and_ask_for_ledger(ctx: HookContext) -> Results:
    """The same; and an agent that keeps a ledger is asked to bring it up to date."""
    level, notice = context_warning(ctx)
    if notice:
        yield Notice(notice)
    if level >= settings.WARNING_TIERS["warning"].of(ctx.workspace.config):
        yield from ledger_reminder(ctx)


def _checkout(ctx: HookContext) -> Results:
    checkout = ctx.workspace.checkout
    is_here = ctx.thread.root == checkout.root
    branch = checkout.branch if is_here else ctx.thread.branch
    worktree = checkout.root if is_here and checkout.git_dir != checkout.common_dir else ""
    if branch or worktree:
        yield checkout_item(branch, worktree)


def _report_of(subagent: Thread) -> str:
    return "".join(answer.text for answer in subagent.latest("answer"))


def _corrections(parent: Thread, agents: list[str]) -> list[Item]:
    section = Section("Marked ✓ by a subagent, without evidence in its record", 9, fenced=True)
    lines = [
        f"- {SYMBOLS[claim.grade]} {clip(claim.text, 160)} ({claim.reason})"
        for agent in dict.fromkeys(agents)
        if (subagent := find_thread(parent.db, parent.session, agent))
        for claim in grade(subagent, _report_of(subagent))
        if claim.is_downgraded and (claim.files or claim.result)
    ]
    return [
        Item(f"claim {agents[-1]} {number}", "claims", section, STATE, [line])
        for number, line in enumerate(lines[:_MOST_CORRECTIONS])
    ]
