"""What each session did in each hour of the user's clock."""

from __future__ import annotations

import time
from itertools import islice, pairwise

from holdover.continuity.decisions import decisions_in
from holdover.continuity.handoffs.closing import announced_steps, closing_question
from holdover.continuity.todos import current_todos
from holdover.continuity.topics import headline, is_substantial
from holdover.journal import checks
from holdover.journal import events as kinds
from holdover.journal.deeds import deeds_of
from holdover.journal.directives import instructions_in
from holdover.journal.events import Event
from holdover.packing.items import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.threads import Thread

_FILES_NAMED = 5
_TELLING = "kind IN ('prompt', 'answer') OR action IN ('edit', 'outward', 'check')"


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
        for deed in (deed for c in calls if c.action == kinds.OUTWARD for deed in deeds_of(c)):
            words = f"{deed.reference} {clip(deed.about, 60)}".strip()
            groups.setdefault(deed.name, []).append(words)
        for name, deeds in groups.items():
            is_each_told = name == "git commit" or name.endswith(("create", "merge"))
            if is_each_told or len(deeds) == 1:
                actions += [f"{name} {words}".strip() for words in deeds]
            else:
                actions.append(f"{name} ({len(deeds)} times)")
        ran = [call for call in calls if call.action == kinds.CHECK]
        if ran and (verdict := checks.verdict(ran[-1])) != checks.UNKNOWN:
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
    _carry_topics(list(hours.values()))
    return list(hours.values())


def hour_start(seconds: float) -> float:
    """When the local hour began; some zones are half an hour off the others."""
    local = time.localtime(seconds)
    return int(seconds) - local.tm_min * 60 - local.tm_sec


def _carry_topics(hours: list[Hour]) -> None:
    for earlier, hour in pairwise(hours):
        hour.earlier_topic = "".join(earlier.topics(1))
