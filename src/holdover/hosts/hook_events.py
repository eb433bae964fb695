"""A hook's call and its reply, in terms that no host owns."""

from enum import StrEnum
from typing import Any, NamedTuple

from holdover.journal.events import Event


class EventType(StrEnum):
    """When a host calls a hook."""

    START = "start"
    PROMPT = "prompt"
    TOOL = "tool"  # before a tool runs
    RESULT = "result"  # after it has run
    OUTCOME = "outcome"  # after a shell command, where only its failure is of interest
    REQUEST = "request"  # before a request to the model
    STOP = "stop"  # the end of a turn
    SUBAGENT = "subagent"  # a subagent starts
    REPORT = "report"  # a subagent has finished
    COMPACTING = "compacting"
    RESTORE = "restore"  # a compaction has just happened
    END = "end"


class HookEvent:
    """One call of a hook. A host sets whichever fields it knows."""

    agent = ""  # the subagent that this is about, if any
    cwd = ""  # where the agent is now
    transcript = ""  # the subagent's own, where there is one
    process = ""  # the host's process
    reason = ""  # at a start: startup, resume, clear or fork; at an end: clear or another
    prompt = ""  # the person's words; '' for a turn that a machine began
    answer = ""  # the agent's last words, at a stop or in a report
    call_id = ""  # the same when a call that the helper left unanswered is run again
    call: Event | None = None  # the tool call that is about to run
    finished: Event | None = None  # the shell call that has just run, with its output
    context_size = 0  # the size of the model's window, in tokens
    carries_text = True  # whether a reply can put text in front of the model
    lasting = True  # whether such text stays in the conversation

    def __init__(self, type: EventType, session: str, folder: str) -> None:
        self.type, self.session, self.folder = type, session, folder
        self.payload: dict[str, Any] = {}  # only the host's own reply reads it
        self.events: list[Event] = []  # what has just happened and may not be in the transcript


class Reply(NamedTuple):
    """What a hook answers."""

    context: str = ""  # for the model
    notice: str = ""  # for the user
    denial: str = ""  # why the tool call is stopped
    question: str = ""  # why the user is asked to approve it
