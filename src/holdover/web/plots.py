"""A conversation's use of its context, as the coordinates of a plot."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass

from holdover.journal.events import COMPACTION, Event
from holdover.journal.threads import Thread

_MODEL_EVENTS = "thread = :thread AND kind IN ('answer', 'call')"
_MOST_MARKS = 60


@dataclass(frozen=True)
class Plot:
    """Coordinates run from 0 to 100, from the top left. `ticks` pairs a height with its tokens."""

    points: str
    peak: int
    ticks: list[tuple[float, int]]
    marks: list[tuple[float, Event]]


def context_plot(thread: Thread, samples: int) -> Plot | None:
    """The context's size from reply to reply, with each compaction; None if no size is known."""
    compactions = thread.latest(COMPACTION, _MOST_MARKS)
    peaks = [(event.position, event.tokens) for event in compactions if event.tokens]
    sizes = sorted(_sample(thread, samples) + peaks)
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


def _sample(thread: Thread, samples: int) -> list[tuple[int, int]]:
    """The rows are chosen in the index, by a hash, so that a long session costs little more."""
    values, total = {"thread": thread.id}, f"SELECT count(*) FROM events WHERE {_MODEL_EVENTS}"
    (count,) = thread.db.execute(total, values).fetchone()
    rows = thread.db.execute(
        f"SELECT position, tokens FROM events WHERE {_MODEL_EVENTS}"
        " AND (seq * 2654435761 >> 12) % :stride = 0 AND tokens > 0 AND state != 'rewound'",
        values | {"stride": count // samples + 1},
    )
    return [(position, tokens) for position, tokens in rows]


def _round_step(least: float) -> int:
    power: int = 10 ** max(0, math.floor(math.log10(least)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
