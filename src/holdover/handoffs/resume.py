"""Resuming a handoff: what the agent is told, and what its session inherits."""

from holdover.handoffs.checkout import changes_since
from holdover.handoffs.derive import latest_task, standing_words, task_answered_in, task_of
from holdover.handoffs.model import StoredHandoff, find_record, latest_records, load_record
from holdover.handoffs.previous_work import left_on_branch
from holdover.handoffs.progress import Progress
from holdover.handoffs.render import HANDOFF, change_items, handoff_items
from holdover.journal import events as kinds
from holdover.journal import marks
from holdover.journal.events import Event
from holdover.journal.injections import record_injection
from holdover.journal.table import prepend_copies
from holdover.journal.threads import Thread, find_thread
from holdover.packing.items import INSTRUCTION, REQUEST, STATE, Item, Section, clip
from holdover.packing.packer import pack
from holdover.session.state import WorkingState
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.pasted import marked

_ASKED = Section("What the user had asked in that session (the last is the current one)", 4.3)
_FINISHED = Section("What the user had asked in that session (it was finished)", 4.3)
_STANDING = Section("The user's standing instructions from that session, which still hold", 4.4)
_RECENT_PROMPTS = 10

_TOKENS = 4_000


def resume(workspace: Workspace, record: StoredHandoff, thread: Thread | None) -> list[Item]:
    """All that is needed to go on. The thread that goes on inherits the user's words."""
    earlier = find_thread(workspace.db, record.session) if record.session else None
    state = WorkingState(earlier) if earlier else None
    if thread and not thread.agent and thread.session != record.session:
        _take_over(thread, record, state)
    changes = changes_since(record, workspace.checkout, state)
    told = change_items(record, changes or ["Nothing that Holdover can see."])
    if not state:
        return handoff_items(record) + told
    # What the journal has word for word replaces the handoff's shortened copies.
    cut = ["last_answer"] + ["next_steps"] * bool(Progress(state).open_todos())
    cut += ["task_summary"] * bool(state.prompts and not state.active_goal)
    exact = [name for name in cut if record.fields.get(name) == record.derived.get(name)]
    items = handoff_items(record, without=("instructions", "last_request", *exact))
    return (
        items
        + _users_words(state, _FINISHED if record.is_finished else _ASKED)
        + _agents_words(record, state, exact)
        + told
    )


def resume_on_request(
    workspace: Workspace, reference: str, thread: Thread | None
) -> tuple[StoredHandoff, str]:
    """The handoff with this id, or else the one that can be meant, and the text that resumes it."""
    record = find_record(workspace.db, reference) if reference else _meant(workspace, thread)
    items = resume(workspace, record, thread)
    packed = pack(items, _TOKENS, how_to_fetch="`show` prints any [ID] whole.")
    if thread:
        given = [(p.item.id, p.item.kind, p.tokens) for p in packed.included]
        record_injection(thread, "resume", packed.text, packed.tokens, given)
    return record, packed.text


def _messages(state: WorkingState) -> list[Event]:
    found = [task_of(state), task_answered_in(state), latest_task(state), *state.request[-3:]]
    by_id = {message.id: message for message in found if message and message.kind != kinds.CALL}
    return sorted(by_id.values(), key=lambda message: message.position)


def _users_words(state: WorkingState, section: Section) -> list[Item]:
    items, rules = [], {one.text for one in state.instructions}
    opening = next((message.id for message in _messages(state)), "")
    for message in _messages(state):
        words = standing_words(state, message)
        shown = marked(words)
        texts = [f"- {clip(shown, size)} [{short(message.id)}]" for size in (4000, 1000, 300)]
        if words and (words not in rules or message.id == opening):
            growth = [STATE + 19, STATE + 8]
            items.append(Item(message.id, "messages", section, REQUEST - 6, texts, growth=growth))
    for number, one in enumerate(state.standing_instructions):
        line = f"- {one.text.lstrip('-* ')} [{short(one.message.id)}]"
        item_id = f"{one.message.id}#{number}"
        items.append(Item(item_id, "instructions", _STANDING, INSTRUCTION + 5, [line]))
    return items


def _agents_words(record: StoredHandoff, state: WorkingState, exact: list[str]) -> list[Item]:
    items = []
    if "next_steps" in exact:
        todos, growth = Progress(state).open_todos(), [STATE + 29]
        lists = ["\n- ".join(["Next steps:", *todos[:most]]) for most in (100, 12, 4)]
        items.append(Item(f"{record.id}#todos", "todos", HANDOFF, STATE + 29, lists, growth=growth))
    answers = state.thread.latest(kinds.ANSWER) if "last_answer" in exact else []
    entries = [("The agent's last words (a claim)", answer) for answer in answers]
    entries += [("The agent's plan, which the user accepted", state.plan)] if state.plan else []
    for label, event in entries:
        lead = f"{label} [{short(event.id)}]: "
        texts = [lead + clip(event.text, size) for size in (2500, 900, 300)]
        items.append(Item(event.id, "answers", HANDOFF, STATE + 21, texts, growth=[STATE + 12]))
    return items


def _take_over(thread: Thread, record: StoredHandoff, state: WorkingState | None) -> None:
    with Transaction(thread.db):
        marks.write_mark(thread, marks.AWAITED, "")
        marks.write_mark(thread, marks.RESUMED, record.id)
        if state:
            _inherit(thread, state)


def _inherit(thread: Thread, state: WorkingState) -> None:
    """Copies go before the thread's own events, so compactions and later handoffs keep them.

    Todos stay behind: the new host does not have them, and could never close them.
    """
    earlier = state.thread
    events = [*_messages(state), *state.prompts[-_RECENT_PROMPTS:]]
    events += earlier.actions(kinds.DIRECTIVE, 200) + earlier.actions(kinds.PLAN, 5)
    events += earlier.actions(kinds.OUTWARD, 80)
    prepend_copies(thread.db, thread.id, events, earlier.position)


def _meant(workspace: Workspace, thread: Thread | None) -> StoredHandoff:
    linked = (
        marks.read_mark(thread, marks.RESUMED) or marks.read_mark(thread, marks.OFFERED)
        if thread
        else ""
    )
    found = [record for one in linked.split() if (record := load_record(workspace.db, one))]
    session, host = (thread.session, thread.host) if thread else ("", "")
    found = found or left_on_branch(workspace, session, asked_in=host)
    if len(found) == 1:
        return found[0]
    choices = found or latest_records(workspace.db, 5)
    if not choices:
        raise HoldoverError("This project has no handoff yet; there is nothing to resume")
    cause = "Several sessions left work" if found else "No closed session left work"
    listed = "; ".join(f"[{short(one.id)}] {clip(one.topic, 60)}" for one in choices)
    raise HoldoverError(f"{cause} in this checkout; give the id that the user means: {listed}")
