"""Offering earlier work to a new session, and handing it over when the first prompt asks."""

from __future__ import annotations

from holdover.continuity import marks, settings
from holdover.journal import events as kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.handoffs.records import Record
    from holdover.moment import Moment
    from holdover.store.workspace import Workspace

_REMINDER = (
    "All your todos are done. If the next session should know of a decision or a next step that "
    "the record of this one does not show, call `save_handoff`."
)
_GREETING = 24  # characters


def at_start(moment: Moment) -> None:
    """Give three lines on the work that this session may be going on with."""
    thread, reason = moment.thread, moment.signal.reason
    if thread.agent or reason == "fork" or not settings.HANDOFFS.of(moment.workspace.config):
        return
    if reason == "resume" or thread.latest(kinds.ANSWER) or thread.latest(kinds.CALL):
        _tell_changes(moment)
        return
    from holdover.continuity.handoffs import predecessors

    if cleared := predecessors.cleared_before(thread, announced=reason == "clear"):
        offered = predecessors.left_by(cleared)
    else:
        offered = [] if reason == "clear" else predecessors.left_on_branch(moment.workspace, "")
    if offered:
        marks.write_mark(thread, marks.OFFERED, " ".join(record.id for record in offered))
        marks.write_mark(thread, marks.AWAITED, "yes")
    if len(offered) == 1 and (cleared or not offered[0].is_finished):
        from holdover.continuity.handoffs.briefing import background_item

        moment.offer(background_item(offered[0]))


def at_prompt(moment: Moment) -> None:
    """Hand over the work on offer if the prompt takes it up; remind of `save_handoff` once."""
    if not moment.signal.prompt or moment.thread.agent:
        return
    if marks.read_mark(moment.thread, marks.AWAITED):
        _answer_first_prompt(moment, marks.read_mark(moment.thread, marks.OFFERED).split())
    elif moment.thread.actions(kinds.TODO, 1):
        _remind(moment)


def at_restore(moment: Moment) -> None:
    """A compaction takes the resumed handoff too; the user's words are in the session's state."""
    resumed = marks.read_mark(moment.thread, marks.RESUMED)
    if not resumed or not settings.HANDOFFS.of(moment.workspace.config):
        return
    from holdover.continuity.handoffs.briefing import earlier_item
    from holdover.continuity.handoffs.records import load_record

    if record := load_record(moment.workspace.db, resumed):
        moment.offer(earlier_item(record))


def at_show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The handoffs whose ids start with the prefix."""
    from holdover.continuity.handoffs.records import with_prefix

    return [_entry(record) for record in with_prefix(workspace.db, prefix)]


def at_status(workspace: Workspace) -> dict[str, object]:
    """How many handoffs and files there are."""
    query = "SELECT (SELECT count(*) FROM handoffs), (SELECT count(*) FROM artifacts)"
    return dict(zip(("handoffs", "artifacts"), workspace.db.execute(query).fetchone(), strict=True))


def _answer_first_prompt(moment: Moment, ids: list[str]) -> None:
    from holdover.continuity.handoffs.records import load_record
    from holdover.continuity.handoffs.relevance import taken_up
    from holdover.continuity.topics import subject_terms

    workspace, thread, prompt = moment.workspace, moment.thread, moment.signal.prompt
    offered = [record for one in ids if (record := load_record(workspace.db, one))]
    record = None if thread.latest(kinds.CALL) else taken_up(prompt, offered)
    if record:
        from holdover.continuity.handoffs.resuming import resume

        moment.items = [item for item in moment.items if item.id != f"{record.id} offer"]
        moment.offer(*resume(workspace, record, thread))
    elif len(prompt) > _GREETING or subject_terms(prompt) or thread.latest(kinds.CALL):
        marks.write_mark(thread, marks.AWAITED, "")


def _tell_changes(moment: Moment) -> None:
    """A resumed session has its own history, and knows nothing of the time since."""
    from holdover.continuity.handoffs.sessions import handoff_of

    if record := handoff_of(moment.thread):
        from holdover.continuity.handoffs.briefing import change_items
        from holdover.continuity.handoffs.changes import changes_since
        from holdover.continuity.state import WorkingState

        changes = changes_since(record, moment.workspace.checkout, WorkingState(moment.thread))
        moment.offer(*change_items(record, changes))


def _remind(moment: Moment) -> None:
    thread = moment.thread
    if marks.read_mark(thread, marks.REMINDED) or not settings.REMINDER.of(moment.workspace.config):
        return
    from holdover.continuity.todos import current_todos

    if (todos := current_todos(thread)) and not any(todo.is_open for todo in todos):
        from holdover.packing.items import STATE, Item, Section

        marks.write_mark(thread, marks.REMINDED, "yes")
        query = "SELECT 1 FROM handoffs WHERE session = ? AND saved != '{}'"
        if not thread.db.execute(query, (thread.session,)).fetchone():
            moment.offer(Item("handoff reminder", "notes", Section("", 0.5), STATE, [_REMINDER]))


def _entry(record: Record) -> dict[str, object]:
    from holdover.continuity.handoffs.writing import as_yaml

    return {
        "id": record.id, "kind": "handoff", "by": record.author, "at": record.at,
        "text": as_yaml(record.fields),
    }  # fmt: skip
