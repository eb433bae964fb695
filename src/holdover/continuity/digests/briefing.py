"""The last day's digests as items for the packer: a line for each session and hour."""

from __future__ import annotations

import time

from holdover.continuity.digests.hours import Hour, hours_of
from holdover.packing.items import BACKGROUND, Item, Section, clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.threads import Thread

_LAST_DAY = Section(
    "The last 24 hours in this project (background, not your task)", 30, fenced=True
)
_MOST_HOURS = 8
_MOST_EVENTS = 400  # of one session


def digest_items(
    sessions: list[Thread], reader: Thread, since: float, deadline: float
) -> list[Item]:
    """The latest hours in which something was changed, run or sent."""
    hours: list[Hour] = []
    for thread in sessions:
        if len(hours) < _MOST_HOURS and time.monotonic() < deadline:
            found = hours_of(thread, since, most_events=_MOST_EVENTS)
            # The reader's last hour is in its working state already.
            found = found[:-1] if thread.id == reader.id else found
            hours += [hour for hour in found[-_MOST_HOURS:] if hour.actions()]
    hours = sorted(hours, key=lambda hour: hour.start)[-_MOST_HOURS:]
    return [_item(hour, reader, BACKGROUND + rank / 2) for rank, hour in enumerate(hours)]


def _item(hour: Hour, reader: Thread, priority: float) -> Item:
    whose = "this session" if hour.thread.id == reader.id else "another session"
    when = time.strftime("%a %H:00", time.localtime(hour.start))
    lead = f"- {when}, {whose} [{hour.thread.session[:13]}]: {'; '.join(hour.topics(2))}"
    did = f" Did: {clip('; '.join(hour.actions()), 200)}"
    decided = "".join(f" Decided: {decision}" for decision in hour.decisions()[-1:])
    lead = lead.rstrip(". ") + "."
    texts = [lead + did + "." + decided, lead + did, lead]
    return Item(f"digest {hour.thread.session} {hour.start}", "digests", _LAST_DAY, priority, texts)
