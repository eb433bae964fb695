"""Recording a program's own list of chat messages in the journal."""

import json
from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from holdover.feedback.trials import delete_trials_of
from holdover.hosts import calls
from holdover.hosts.loop.messages import SYSTEM, USER, Message, read_messages
from holdover.hosts.loop.tools import call_event
from holdover.journal import events as kinds
from holdover.journal import table
from holdover.journal.events import Event
from holdover.journal.pauses import Pauses, follow_switch, is_disabled, is_excluded, is_switched_off
from holdover.journal.recorder import Recorder
from holdover.journal.threads import Thread, open_thread
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

HOST = "python"
_MOST_OPEN_CALLS = 200
_SLIDING = 20  # messages; cuts that come closer together are one window that slides


class Loss(StrEnum):
    """How history was lost, or who said so."""

    CUT = "cut"  # messages went, and none took their place
    SUMMARY = "summary"
    RESET = "reset"
    CALLER = "caller"
    PROVIDER = "provider"
    MODEL = "model"


class Conversation:
    """Use it inside a transaction, and call `save` at the end.

    `marks` names each message that was ever seen; its index there is the message's position.
    Paused and purged messages keep theirs, so that they are not taken for new ones. `view` has
    the positions of the messages that the model has, and `anchor` the place of restored state.
    """

    def __init__(self, workspace: Workspace, session: str) -> None:
        if not isinstance(session, str) or not session.strip():
            raise HoldoverError("The session has no name; pass any text that identifies it")
        self.thread = open_thread(workspace.db, HOST, session)
        if self.thread.host != HOST:
            owner = self.thread.host
            raise HoldoverError(f"{session} is a session of {owner}; choose another name")
        self.root, self.branch = workspace.root, workspace.checkout.branch
        cursor = json.loads(self.thread.cursor)
        self.marks: list[str] = cursor.get("marks", [])
        self.view: list[int] = cursor.get("view", [])
        self.anchor: int | None = cursor.get("anchor")
        self._open_calls: list[list[str]] = cursor.get("calls", [])  # a call's id, and its key
        self._private: bool = cursor.get("private", False)  # the last prompt came during a pause
        off = is_disabled() or is_excluded(workspace.config, workspace.root)
        follow_switch(workspace.home, session, off=off)
        self.is_off = is_switched_off(workspace, session)
        self._recorder = Recorder(
            self.thread, Pauses(workspace.home, workspace.project_id, session)
        )

    def add(self, message: Message, *, summary: bool = False) -> int:
        """Journal a message, and return its position. A summary is nobody's own words."""
        position = len(self.marks)
        self.marks.append(message.mark)
        self._private = self.is_off or (self._private and (summary or not message.is_prompt))
        if not self._private:
            for event in self._events(message, position, summary):
                event.at = message.at
                self._recorder.add(event, position)
        return position

    def note_loss(self, cause: Loss) -> None:
        """Journal a compaction."""
        key = f"{self.thread.session} loss {self.thread.context_window}"
        event = Event(kinds.COMPACTION, key=key, data={"trigger": cause.value})
        self._recorder.add(event, len(self.marks))
        self.thread.update(position=len(self.marks))
        self.thread.begin_window()

    def fold_sliding(self) -> None:
        """Keep only the latest cut of a sliding window, and its restore with the tokens of all."""
        thread, db = self.thread, self.thread.db
        cuts = [e for e in thread.latest(kinds.COMPACTION, 2) if e.data.get("trigger") == Loss.CUT]
        if len(cuts) < 2 or cuts[1].position - cuts[0].position > _SLIDING:
            return
        given = thread.latest(kinds.INJECTION, 2)
        table.delete(db, cuts[0].seq)
        if len(given) == 2 and cuts[0].seq < given[0].seq < cuts[1].seq:
            old, new = given
            table.update(db, new.seq, tokens=new.tokens + old.tokens)
            delete_trials_of(db, old)
            table.delete(db, old.seq)

    def undo(self, positions: list[int]) -> None:
        """Mark the last messages as rewound."""
        for position in positions:
            self._recorder.add(Event(kinds.REWIND, key=self._key(position, 0)), len(self.marks) + 1)

    def event_id(self, position: int) -> str:
        """The id of a message's words."""
        return stable_id(self._key(position, 0))

    def event_at(self, position: int) -> Event | None:
        """A message's words, or else the first thing that it did, if that was journalled."""
        key, thread = self.event_id(position), self.thread
        found = table.load_events(thread.db, "key = ? AND thread = ?", key, thread.id)
        return found[0] if found else None

    def save(self) -> None:
        """Keep all this for the next call, which may be another process's."""
        self._recorder.finish()
        cursor = {"marks": self.marks, "view": self.view, "anchor": self.anchor}
        cursor |= {"calls": self._open_calls[-_MOST_OPEN_CALLS:], "private": self._private}
        self.thread.update(cursor=json.dumps(cursor), position=len(self.marks))
        self.thread.update(root=self.root, branch=self.branch)

    def _key(self, position: int, part: int | str) -> str:
        return f"{self.thread.session} {position} {self.marks[position]} {part}"

    def _events(self, message: Message, position: int, summary: bool) -> list[Event]:
        events: list[Event] = []
        if message.text.strip():
            kind = kinds.PROMPT if message.role == USER else kinds.ANSWER
            about = {"name": message.name} if message.name else {}
            key = self._key(position, 0)
            events.append(
                Event(kinds.SUMMARY if summary else kind, message.text, key=key, data=about)
            )
        for call in message.calls:
            event = call_event(call)
            event.key = self._key(position, len(events))
            self._open_calls.append([stable_id(call.id or call.tool), event.key])
            events.append(event)
        for result in message.results:
            if not (key := self._close_call(result.id)):
                key = self._key(position, len(events))
                events.append(calls.plain_call(message.name, kinds.OTHER, ""))
                events[-1].key = key
            events.append(calls.result(key, result.text, failed=result.failed))
        if message.reasoning:
            key = self._key(position, "reasoning")
            events.insert(0, Event(kinds.REASONING, message.reasoning, key=key))
        return events

    def _close_call(self, call_id: str) -> str:
        """The key of the call that a result answers. Some models use one id again and again."""
        wanted = stable_id(call_id)
        for place in reversed(range(len(self._open_calls))):
            if self._open_calls[place][0] == wanted:
                return self._open_calls.pop(place)[1]
        return ""


def record_messages(workspace: Workspace, session: str, messages: Iterable[Any]) -> Thread:
    """Add those of the messages that the session does not end with already."""
    # The program sends its system messages again by itself.
    spoken = [m for m in read_messages(messages) if m.role != SYSTEM and not m.bare]
    marks = [message.mark for message in spoken]
    with Transaction(workspace.db):
        conversation = Conversation(workspace, session)
        in_view = [conversation.marks[position] for position in conversation.view]
        known = max(_overlap(conversation.marks, marks), _overlap(in_view, marks))
        conversation.view += map(conversation.add, spoken[known:])
        conversation.save()
    return conversation.thread


def _overlap(known: list[str], marks: list[str]) -> int:
    """How many of the first marks are recorded already."""
    if len(marks) > 2 and " ".join(marks) in " ".join(known):  # one exchange can recur
        return len(marks)
    starts = range(max(0, len(known) - len(marks)), len(known))
    for start in (start for start in starts if known[start] == marks[0]):
        if known[start:] == marks[: len(known) - start]:
            return len(known) - start
    return 0
