"""A hook's call and its reply, in terms that no host owns."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from holdover.journal.events import Event


class EventType(StrEnum):
    """When a host calls a hook."""

    START = "start"
    PROMPT = "prompt"
    TOOL = "tool"  # before a tool runs
    RESULT = "result"  # after it has run
    REQUEST = "request"  # before a request to the model
    STOP = "stop"  # the end of a turn
    SUBAGENT = "subagent"  # a subagent starts
    REPORT = "report"  # a subagent has finished
    COMPACTING = "compacting"
    RESTORE = "restore"  # a compaction has just happened
    END = "end"


@dataclass(eq=False)
class HookEvent:
    """One call of a hook. A host sets whichever fields it knows."""

    type: EventType
    session: str
    folder: str
    payload: dict[str, Any] = field(default_factory=dict)  # only the host's own reply reads it
    events: list[Event] = field(default_factory=list)  # what may not be in the transcript yet
    agent: str = ""  # the subagent that this is about, if any
    cwd: str = ""  # where the agent is now
    transcript: str = ""  # the subagent's own, where there is one
    process: str = ""  # the host's process
    reason: str = ""  # at a start: startup, resume, clear or fork; at an end: clear or another
    prompt: str = ""  # the person's words; '' for a turn that a machine began
    answer: str = ""  # the agent's last words, at a stop or in a report
    call: Event | None = None  # the tool call that is about to run
    context_size: int = 0  # the size of the model's window, in tokens
    carries_text: bool = True  # whether a reply can put text in front of the model
    lasting: bool = True  # whether such text stays in the conversation


class Reply(NamedTuple):
    """What a hook answers."""

    context: str = ""  # for the model
    notice: str = ""  # for the user
    denial: str = ""  # why the tool call is stopped
