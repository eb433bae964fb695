"""The list of sessions, and one session's timeline with a plot of its context's size."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from starlette.responses import Response

from holdover.journal import timeline
from holdover.journal.events import CALL, COMPACTION, PROMPT, Event
from holdover.journal.threads import Thread, find_thread
from holdover.journal.timeline import ContextSize, thread_title
from holdover.packing.packer import Packed
from holdover.pipeline.preview import preview_past_restore
from holdover.store.errors import HoldoverError
from holdover.text.dates import parse_when
from holdover.web.request import NotFoundError, PageRequest

_SIZES = {"turns": 40, "compactions": 10, "everything": 100}
_MOST_SUBAGENTS = 50
_MOST_MARKS = 60
_MOST_REPLAYED = 2_000  # tool calls for one page


@dataclass(frozen=True)
class Plot:
    """Coordinates run from 0 to 100, from the top left. `ticks` pairs a height with its tokens."""

    points: str
    peak: int
    ticks: list[tuple[float, int]]
    marks: list[tuple[float, Event]]


def listing(request: PageRequest) -> Response:
    """The sessions that pass the filters, the most recently active first."""
    db, pager, problem, found = request.workspace.db, request.pager(20), "", []
    try:
        found = timeline.find_sessions(
            db, pager.reach, words=request["q"], host=request["host"],
            since=parse_when(request["since"]) if request["since"] else 0.0,
            compacted=bool(request["compacted"]),
        )  # fmt: skip
    except HoldoverError as error:
        problem = str(error)
    return request.show(
        "sessions", 400 if problem else 200, problem=problem, hosts=timeline.session_hosts(db),
        sessions=[_outline(one, 60) for one in pager.cut(found)], pager=pager,
    )  # fmt: skip


def detail(request: PageRequest) -> Response:
    """A session, or one of its subagents."""
    if not (thread := find_thread(request.workspace.db, request.name, request["agent"])):
        raise NotFoundError("This project has no such session; it may have been purged")
    view = request.choice("view", timeline.VIEWS)
    pager = request.pager(_SIZES[view])
    if request["at"]:  # an event's id: go to the page that has it
        pager.number = timeline.offset_of(thread, view, request["at"]) // pager.size + 1
    rows, pager.has_more = timeline.timeline(thread, view, pager.offset, pager.size)
    pager.is_past_end = pager.number > 1 and not rows
    subagents = [] if thread.agent else timeline.subagents(thread, _MOST_SUBAGENTS)
    return request.show(
        "session", **_outline(thread, 400), view=view, pager=pager, rows=rows,
        subagents=[(one.agent, thread_title(one)) for one in subagents],
        injected=timeline.injected_tokens(thread), previews=_previews(request, thread, rows),
    )  # fmt: skip


def context_plot(thread: Thread, samples: int) -> Plot | None:
    """The context's size from reply to reply, with each compaction; None if no size is known."""
    compactions = thread.latest(COMPACTION, _MOST_MARKS)
    peaks = [ContextSize(event.position, event.tokens) for event in compactions if event.tokens]
    sizes = sorted(timeline.sample_context_sizes(thread, samples) + peaks)
    if len(sizes) < 2:
        return None
    peak, positions = max(tokens for _, tokens in sizes), [position for position, _ in sizes]
    step = _round_step(peak / 4)
    top, width = step * math.ceil(peak / step), 100 / (len(sizes) - 1)
    drops = {max(0, bisect_right(positions, c.position) - 1): c for c in compactions}
    points = []
    for place, (_, tokens) in enumerate(sizes):
        height = 100 - 100 * tokens / top
        if place - 1 in drops:  # the fall happens at the compaction, and not on the way from it
            points.append(f"{(place - 1) * width:.2f},{height:.1f}")
        points.append(f"{place * width:.2f},{height:.1f}")
    ticks = [(100 - 100 * tokens / top, tokens) for tokens in range(0, top + 1, step)]
    marks = [(round(place * width, 2), event) for place, event in drops.items()]
    return Plot(" ".join(points), peak, ticks, marks)


def _previews(
    request: PageRequest, thread: Thread, rows: list[timeline.TimelineRow]
) -> dict[str, Packed]:
    """For the compactions without a restore. Each replays the session, so a long one is asked."""
    events = [row.event for row in rows if row.event.kind == COMPACTION and not row.restored]
    if len(events) * timeline.count_events(thread, CALL) > _MOST_REPLAYED:
        events = [event for event in events if event.id == request["at"]]
    return {event.id: preview_past_restore(request.workspace, thread, event) for event in events}


def _outline(thread: Thread, samples: int) -> dict[str, Any]:
    counts = {kind: timeline.count_events(thread, kind) for kind in (PROMPT, CALL, COMPACTION)}
    plot = context_plot(thread, samples)
    return {"thread": thread, "title": thread_title(thread), "counts": counts, "plot": plot}


def _round_step(least: float) -> int:
    power: int = 10 ** max(0, math.floor(math.log10(least)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
