"""`show` for the id of an event or a session."""

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.packing.items import clip
from holdover.packing.packer import pack
from holdover.session.claim_grading import with_grades
from holdover.session.render import state_items
from holdover.session.state import WorkingState
from holdover.store.ids import prefix_range, short
from holdover.store.workspace import Workspace

_AUTHORS = {
    kinds.PROMPT: "user",
    kinds.TASK: "another agent or a schedule",
    kinds.NOTICE: "host",
    kinds.REPORT: "subagent",
    kinds.SUMMARY: "host",
    kinds.COMPACTION: "host",
    kinds.INJECTION: "holdover",
}
_UNLIMITED = 1 << 30


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The events and sessions whose ids start with the prefix."""
    events = workspace.db.execute(
        "SELECT *, min(copy) FROM events WHERE id BETWEEN ? AND ? GROUP BY id LIMIT 10",
        prefix_range(prefix),
    )
    found = [_event(workspace, Event.from_row(row)) for row in events.fetchall()]
    threads = workspace.db.execute(
        "SELECT * FROM threads WHERE instr(iif(agent = '', session, agent), ?) = 1"
        " ORDER BY updated DESC LIMIT 3",
        (prefix,),
    )
    return found + [_session(Thread(workspace.db, row)) for row in threads.fetchall()]


def _event(workspace: Workspace, event: Event) -> dict[str, object]:
    row = workspace.db.execute("SELECT * FROM threads WHERE id = ?", (event.thread,)).fetchone()
    thread = Thread(workspace.db, row)
    if event.kind == kinds.REPORT:
        event.text = with_grades(thread, event.text)
    elif event.action == kinds.DELEGATE:
        event.output = with_grades(thread, event.output)
    entry: dict[str, object] = {
        "id": event.id,
        "kind": event.kind,
        "by": _author(event),
        "at": event.at,
        "session": thread.session,
        "state": event.state,
        "text": event.data.get("plan") or event.text,
    }
    if event.kind == kinds.CALL:
        entry |= {"tool": event.data.get("tool"), "status": event.status, "output": event.output}
    elif event.kind in (kinds.PROMPT, kinds.ANSWER):
        entry["before"] = _neighbours(workspace, event, "<", "DESC")[::-1]
        entry["after"] = _neighbours(workspace, event, ">", "ASC")
    return entry


def _neighbours(workspace: Workspace, event: Event, side: str, order: str) -> list[str]:
    rows = workspace.db.execute(
        "SELECT * FROM events WHERE thread = ? AND kind IN ('prompt', 'answer') AND state = 'live'"
        f" AND (position, seq) {side} (?, ?) ORDER BY position {order}, seq {order} LIMIT 2",
        (event.thread, event.position, event.seq),
    )
    return [f"[{short(e.id)}] {_author(e)}: {clip(e.text, 300)}" for e in map(Event.from_row, rows)]


def _session(thread: Thread) -> dict[str, object]:
    state = WorkingState(thread, most_prompts=_UNLIMITED)
    return {
        "id": thread.agent or thread.session,
        "kind": "subagent" if thread.agent else "session",
        "by": thread.host,
        "at": thread.started,
        "text": pack(state_items(state), _UNLIMITED).text,
    }


def _author(event: Event) -> str:
    return str(event.data.get("name") or _AUTHORS.get(event.kind, "agent"))
