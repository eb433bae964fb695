"""Hourly digests of what each session did: as packer items, JSON and Markdown."""

import sqlite3
import time
from datetime import datetime
from itertools import islice, pairwise
from typing import NamedTuple

from holdover.journal import events as kinds
from holdover.journal import test_results
from holdover.journal.events import Event
from holdover.journal.side_effects import side_effects_of
from holdover.journal.threads import Thread, recent_sessions
from holdover.packing.items import BACKGROUND, Item, Section, clip
from holdover.session.closing_words import announced_steps, closing_question
from holdover.session.decisions import decisions_in
from holdover.session.todos import current_todos
from holdover.session.topics import headline, is_substantial
from holdover.text.rules import instructions_in

_LAST_DAY = Section(
    "The last 24 hours in this project (background, not your task)", 30, fenced=True
)
_MOST_HOURS = 8
_MOST_EVENTS = 400  # of one session
_FILES_NAMED = 5
_TELLING = "kind IN ('prompt', 'answer') OR action IN ('edit', 'outward', 'check')"
_TITLES = {"topics": "Topics", "decisions": "Decisions", "actions": "Actions", "open_items": "Open"}


class Hour:
    """One session's share of one hour. `start` is in seconds since the epoch."""

    def __init__(self, thread: Thread, start: float) -> None:
        self.thread, self.start = thread, start
        self.events: list[Event] = []
        self.earlier_topic = ""

    def topics(self, most: int | None = None) -> list[str]:
        """What the user asked for, or the last of it; without a request, what was going on."""
        asked = [e.text for e in self._of(kinds.PROMPT) if not e.data.get("via")]
        requests = (text for text in reversed(asked) if is_substantial(text))
        tasks = (text for text in requests if instructions_in(text) != [text])
        topics = [headline(text) for text in islice(tasks, most)][::-1]
        topics = topics or [self.earlier_topic or headline("".join(asked[:1]))]
        return list(dict.fromkeys(filter(None, topics)))

    def decisions(self) -> list[str]:
        """What was settled."""
        return [clip(decision, 200) for decision in decisions_in(self.events)]

    def actions(self) -> list[str]:
        """Edits, outward actions and the last test result."""
        calls, names = self._of(kinds.CALL), [path.rpartition("/")[2] for path in self._edited()]
        more = f" and {len(names) - _FILES_NAMED} more" * (len(names) > _FILES_NAMED)
        actions = [f"edited {', '.join(names[:_FILES_NAMED])}{more}"] if names else []
        groups: dict[str, list[str]] = {}
        for effect in (e for c in calls if c.action == kinds.OUTWARD for e in side_effects_of(c)):
            words = f"{effect.reference} {clip(effect.about, 60)}".strip()
            groups.setdefault(effect.name, []).append(words)
        for name, effects in groups.items():
            is_each_told = name == "git commit" or name.endswith(("create", "merge"))
            if is_each_told or len(effects) == 1:
                actions += [f"{name} {words}".strip() for words in effects]
            else:
                actions.append(f"{name} ({len(effects)} times)")
        ran = [call for call in calls if call.action == kinds.CHECK]
        if ran and (verdict := test_results.verdict(ran[-1])) != test_results.UNKNOWN:
            actions.append(f"last check {verdict}")
        return actions

    def open_items(self) -> list[str]:
        """The todos that are still open, under the hour of their last change, and loose ends."""
        last_change = {call.seq for call in self.thread.actions(kinds.TODO, 1)}
        is_final = any(event.seq in last_change for event in self.events)
        listed = current_todos(self.thread) if is_final else []
        todos = [todo.text for todo in listed if todo.is_open]
        last = self.events[-1].text if self.events and self.events[-1].kind == kinds.ANSWER else ""
        items = [*(todos or announced_steps(last)), closing_question(last)]
        return [clip(item, 160) for item in items if item]

    def counts(self) -> dict[str, int]:
        """How much happened."""
        return {
            "prompts": len(self._of(kinds.PROMPT)),
            "answers": len(self._of(kinds.ANSWER)),
            "tool_calls": len(self._of(kinds.CALL)),
            "files_edited": len(self._edited()),
        }

    def _of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def _edited(self) -> list[str]:
        edits = [e for e in self.events if e.action == kinds.EDIT and e.status in (kinds.OK, "")]
        return list(dict.fromkeys(p.replace("\\", "/") for edit in edits for p in edit.paths))


class Digest(NamedTuple):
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

    def as_json(self) -> dict[str, object]:
        """The public fields of `digest --json`."""
        keys = ("hour", "sessions", "topics", "decisions", "actions", "open_items", "counts")
        return {key: getattr(self, key) for key in keys}

    def as_markdown(self) -> str:
        """A heading, a list for each part that is not empty, and the counts."""
        lines = [f"## {self.hour[:10]} {self.hour[11:13]}:00–{self.hour[11:13]}:59"]
        for name, title in _TITLES.items():
            if entries := getattr(self, name):
                lines += ["", f"**{title}**", *(f"- {entry}" for entry in entries)]
        counts = [f"{name.replace('_', ' ')} {count}" for name, count in self.counts.items()]
        return "\n".join([*lines, "", f"Sessions {len(self.sessions)}, {', '.join(counts)}."])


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


def digests_since(db: sqlite3.Connection, since: float) -> list[Digest]:
    """A digest for each active hour, from the one that holds a time on, oldest first."""
    since = hour_start(max(0.0, since))
    by_start: dict[float, list[Hour]] = {}
    for thread in reversed(recent_sessions(db, -1, since=since - 1)):
        for hour in hours_of(thread, since):
            by_start.setdefault(hour.start, []).append(hour)
    return [_digest(start, by_start[start]) for start in sorted(by_start)]


def hours_of(thread: Thread, since: float, *, most_events: int = 0) -> list[Hour]:
    """A session's active hours from a time on, its subagents' calls included.

    With `most_events`, only that many of the latest telling events are read, so counts are partial.
    """
    rows = thread.db.execute(
        "SELECT * FROM events WHERE seq IN (SELECT seq FROM events"
        "  WHERE thread IN (SELECT id FROM threads WHERE session = :session AND updated >= :since)"
        "  AND (kind = 'call' OR thread = :own AND kind IN ('prompt', 'answer'))"
        "  ORDER BY seq DESC LIMIT :most)"
        f" AND at >= :since AND state = 'live' AND NOT copy AND (:most < 0 OR {_TELLING})"
        " ORDER BY at, position",
        {"session": thread.session, "own": thread.id, "since": since, "most": most_events or -1},
    )
    hours: dict[float, Hour] = {}
    for event in map(Event.from_row, rows.fetchall()):
        start = hour_start(event.at)
        if start not in hours:
            hours[start] = Hour(thread, start)
        hours[start].events.append(event)
    for earlier, hour in pairwise(hours.values()):
        hour.earlier_topic = "".join(earlier.topics(1))
    return list(hours.values())


def hour_start(seconds: float) -> float:
    """When the local hour began; some zones are half an hour off the others."""
    local = time.localtime(seconds)
    return int(seconds) - local.tm_min * 60 - local.tm_sec


def _item(hour: Hour, reader: Thread, priority: float) -> Item:
    whose = "this session" if hour.thread.id == reader.id else "another session"
    when = time.strftime("%a %H:00", time.localtime(hour.start))
    lead = f"- {when}, {whose} [{hour.thread.session[:13]}]: {'; '.join(hour.topics(2))}"
    did = f" Did: {clip('; '.join(hour.actions()), 200)}"
    decided = "".join(f" Decided: {decision}" for decision in hour.decisions()[-1:])
    lead = lead if lead.endswith(("?", "!")) else lead.rstrip(". ") + "."
    texts = [lead + did + "." + decided, lead + did, lead]
    return Item(f"digest {hour.thread.session} {hour.start}", "digests", _LAST_DAY, priority, texts)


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
