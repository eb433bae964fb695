"""A program's own list of chat messages, into the journal."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from holdover.journal import events as kinds
from holdover.journal.events import Event, parse_time
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.journal.settings import is_excluded
from holdover.journal.threads import Thread, open_thread
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

HOST = "python"
_KINDS = {
    **dict.fromkeys(("user", "human"), kinds.PROMPT),
    **dict.fromkeys(("assistant", "ai", "model"), kinds.ANSWER),
    **dict.fromkeys(("tool", "function"), kinds.CALL),
    **dict.fromkeys(("system", "developer"), ""),  # the program sends these again by itself
}


def record_messages(
    workspace: Workspace, session: str, messages: Iterable[Mapping[str, Any]]
) -> Thread:
    """Add those of the messages that the session does not end with already."""
    if not isinstance(session, str) or not session.strip():
        raise HoldoverError("The session has no name; pass any text that identifies it")
    events = [event for entry in enumerate(messages, 1) if (event := _event(*entry)).kind]
    marks = [stable_id(e.kind, e.text, repr(e.at), json.dumps(e.data))[:8] for e in events]
    with Transaction(workspace.db) as db:
        thread = open_thread(db, HOST, session)
        if thread.host != HOST:
            raise HoldoverError(f"{session} is a session of {thread.host}; choose another name")
        # Marks are kept of what was paused or purged too, so that it is not taken for new.
        known: list[str] = json.loads(thread.cursor).get("marks", [])
        recorder = Recorder(thread, Pauses(workspace.home, workspace.project_id, session))
        excluded = is_excluded(workspace.config, workspace.root)
        for place in range(_overlap(known, marks), len(events)):
            events[place].key = f"{session} {len(known)} {marks[place]}"
            if not excluded:
                _add(recorder, events[place], len(known))
            known.append(marks[place])
        recorder.finish()
        thread.update(cursor=json.dumps({"marks": known}), position=len(known), root=workspace.root)
    return thread


def _add(recorder: Recorder, event: Event, position: int) -> None:
    if event.kind != kinds.CALL:
        recorder.add(event, position)
        return
    about = {"tool": event.data.get("name", "")}
    call = Event(kinds.CALL, key=event.key, at=event.at, action=kinds.OTHER, data=about)
    recorder.add(call, position)
    recorder.add(Event(kinds.RESULT, event.text, key=event.key, at=event.at), position)


def _overlap(known: list[str], marks: list[str]) -> int:
    """How many of the first marks are recorded already."""
    if len(marks) > 2 and " ".join(marks) in " ".join(known):  # one exchange can recur
        return len(marks)
    starts = range(max(0, len(known) - len(marks)), len(known))
    for start in (start for start in starts if known[start] == marks[0]):
        if known[start:] == marks[: len(known) - start]:
            return len(known) - start
    return 0


def _event(number: int, message: Mapping[str, Any]) -> Event:
    role = str(message.get("role")).lower() if isinstance(message, Mapping) else ""
    if role not in _KINDS:
        cure = "give each message a `role` of user, assistant, tool or system, and a `content`"
        raise HoldoverError(f"Message {number} has no known role; {cure}")
    stamp = message.get("timestamp")
    if stamp and not parse_time(stamp):
        cure = "use ISO 8601, a datetime, or seconds since 1970"
        raise HoldoverError(f"Message {number} has the timestamp {stamp!r}; {cure}")
    about = {"name": str(message["name"])} if message.get("name") else {}
    text = _text(number, message.get("content"))
    return Event(_KINDS[role], text, at=parse_time(stamp) if stamp else 0.0, data=about)


def _text(number: int, content: object) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple):
        raise HoldoverError(f"Message {number} has no text; give a string or a list of blocks")
    texts = (block.get("text") if isinstance(block, Mapping) else block for block in content)
    return "\n".join(text for text in texts if isinstance(text, str))
