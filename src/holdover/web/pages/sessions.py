"""The list of sessions, and one session's timeline."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from holdover.journal import events as kinds
from holdover.journal.threads import Thread, find_thread, recent_sessions
from holdover.web.plots import context_plot
from holdover.web.timelines import VIEWS, timeline
from holdover.web.visits import NotFoundError, Visit

_SIZES = {"turns": 40, "compactions": 10, "everything": 100}
_MOST_SUBAGENTS = 50


def listing(visit: Visit) -> Response:
    """Sessions, the most recently active first."""
    pager = visit.pager(20)
    threads = pager.cut(recent_sessions(visit.workspace.db, pager.reach))
    return visit.show("sessions", pager=pager, sessions=[_outline(one, 60) for one in threads])


def detail(visit: Visit) -> Response:
    """A session, or one of its subagents."""
    db = visit.workspace.db
    if not (thread := find_thread(db, visit.name, visit["agent"])):
        raise NotFoundError("This project has no such session; it may have been purged")
    view = visit.choice("view", VIEWS)
    pager = visit.pager(_SIZES[view])
    rows = db.execute(
        "SELECT * FROM threads WHERE session = ? AND agent != '' ORDER BY started DESC LIMIT ?",
        (thread.session, 0 if thread.agent else _MOST_SUBAGENTS),
    )
    injected = "SELECT coalesce(sum(tokens), 0) FROM events WHERE thread = ? AND kind = ?"
    return visit.show(
        "session",
        **_outline(thread, 400),
        view=view,
        pager=pager,
        stops=timeline(thread, view, pager, visit["at"]),
        subagents=[(row["agent"], _title(Thread(db, row))) for row in rows.fetchall()],
        injected=db.execute(injected, (thread.id, kinds.INJECTION)).fetchone()[0],
    )


def _outline(thread: Thread, samples: int) -> dict[str, Any]:
    query = "SELECT count(*) FROM events WHERE thread = ? AND kind = ?"
    counts = {
        kind: thread.db.execute(query, (thread.id, kind)).fetchone()[0]
        for kind in (kinds.PROMPT, kinds.CALL, kinds.COMPACTION)
    }
    plot = context_plot(thread, samples)
    return {"thread": thread, "title": _title(thread), "counts": counts, "plot": plot}


def _title(thread: Thread) -> str:
    """The first message that says something, since many sessions open with a command."""
    texts = [event.text for event in thread.first(kinds.TASK) + thread.first(kinds.PROMPT, 3)]
    return next((text for text in texts if len(text.split()) > 2), "".join(texts[:1])) or "Untitled"
