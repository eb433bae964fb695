"""Digests for people: every session of an hour, as data and as Markdown."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from holdover.continuity.digests.hours import Hour, hour_start, hours_of
from holdover.journal.threads import recent_sessions

_TITLES = {"topics": "Topics", "decisions": "Decisions", "actions": "Actions", "open_items": "Open"}


@dataclass
class Digest:
    """One active hour. `hour` is its start, as an ISO time in the user's zone."""

    hour: str
    sessions: list[str]
    topics: list[str]
    decisions: list[str]
    actions: list[str]
    open_items: list[str]
    counts: dict[str, int]

    @property
    def file_name(self) -> str:
        """The name of its Markdown file."""
        return f"{self.hour[:10]}-{self.hour[11:13]}00.md"

    def as_markdown(self) -> str:
        """A heading, a list for each part that is not empty, and the counts."""
        lines = [f"## {self.hour[:10]} {self.hour[11:13]}:00–{self.hour[11:13]}:59"]
        for name, title in _TITLES.items():
            if entries := getattr(self, name):
                lines += ["", f"**{title}**", *(f"- {entry}" for entry in entries)]
        counts = [f"{name.replace('_', ' ')} {count}" for name, count in self.counts.items()]
        return "\n".join([*lines, "", f"Sessions {len(self.sessions)}, {', '.join(counts)}."])


def digests_since(db: sqlite3.Connection, since: float) -> list[Digest]:
    """A digest for each active hour, from the one that holds a time on, oldest first."""
    since = hour_start(max(0.0, since))
    by_start: dict[float, list[Hour]] = {}
    for thread in reversed(recent_sessions(db, -1, since=since - 1)):
        for hour in hours_of(thread, since):
            by_start.setdefault(hour.start, []).append(hour)
    return [_digest(start, by_start[start]) for start in sorted(by_start)]


def _digest(start: float, hours: list[Hour]) -> Digest:
    parts = {
        name: list(dict.fromkeys(entry for hour in hours for entry in getattr(hour, name)()))
        for name in _TITLES
    }
    counts = [hour.counts() for hour in hours]
    return Digest(
        hour=datetime.fromtimestamp(start).astimezone().isoformat(),
        sessions=[hour.thread.session for hour in hours],
        counts={name: sum(one[name] for one in counts) for name in counts[0]},
        **parts,
    )
