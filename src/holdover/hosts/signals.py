"""A hook's call and its reply, in terms that no host owns."""

from __future__ import annotations

from holdover.journal.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Occasions on which a host calls.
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


class Signal:
    """One call of a hook. A host sets whichever of these it knows."""

    agent = ""  # the subagent that this is about, if any
    cwd = ""  # where the agent is now
    transcript = ""  # the subagent's own, where there is one
    process = ""  # the host's process
    reason = ""  # at a start: startup, resume, clear or fork; at an end: clear or anything else
    prompt = ""  # the person's words; '' for a turn that a machine began
    answer = ""  # the agent's last words, at a stop or in a report
    call: Event | None = None  # the tool call that is about to run
    context_size = 0  # the size of the model's window, in tokens
    carries_text = True  # whether a reply can put text in front of the model
    lasting = True  # whether such text stays in the conversation

    def __init__(self, occasion: str, session: str, folder: str, payload: dict[str, Any]) -> None:
        self.occasion, self.session, self.folder = occasion, session, folder
        self.payload = payload  # for the host's own reply; nothing else reads it
        self.events: list[Event] = []  # what has just happened and may not be in the transcript


class Reply:
    """`context` is for the model, `notice` for the user, and `denial` stops a tool call."""

    def __init__(self, context: str = "", notice: str = "", denial: str = "") -> None:
        self.context, self.notice, self.denial = context, notice, denial
