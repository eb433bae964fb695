"""What happens in a session, in terms that no host owns."""

from __future__ import annotations

import json
import sqlite3
from datetime import datetime
from typing import Any

# Kinds of event.
PROMPT = "prompt"  # the person's own words; data: via, regarding, after, name, origin
TASK = "task"  # what a subagent was asked by its parent, or a session by a schedule or a program
# The host's own text in the user's slot. It is stored only in place of a prompt that it disproves.
NOTICE = "notice"
ANSWER = "answer"
REASONING = "reasoning"
CALL = "call"  # data: tool, paths, and what its action needs
RESULT = "result"  # not stored by itself: it completes the call that has its key
REPORT = "report"  # a background subagent's findings
COMPACTION = "compaction"  # tokens: the context's size before it; data: trigger
SUMMARY = "summary"  # the host's summary
# Not stored. All is undone from the event with this key on, or else from the prompt that has the
# same data["after"], the host's id for the record that a prompt follows.
REWIND = "rewind"
INJECTION = "injection"  # what Holdover added; action: the event type
NOT_TYPED = (NOTICE, TASK, REPORT)  # what else a host puts in the user's slot

# What a call does. Its text is given in each comment.
SHELL = "shell"  # the command
CHECK = "check"  # a SHELL command that tests or builds; data: verdict, tests, checks (a count)
OUTWARD = "outward"  # a command or MCP call not to be repeated; data: deeds, and as for CHECK
READ = "read"  # the path
SEARCH = "search"  # the pattern
EDIT = "edit"  # the paths, one a line; data: edits (path, old, new), stored only as a short change
TODO = "todo"  # data: todos (the whole list of text and status), or task (id, text, status)
DRAFT = "draft"  # the path of the host's own file for a plan, which is none of the project's
PLAN = "plan"  # the plan that was put to the user
DELEGATE = "delegate"  # the subagent's description; its findings are the output
SKILL = "skill"  # the skill's name
FETCH = "fetch"  # the URL or query
MCP = "mcp"  # the arguments; data: server, tool without the server's name, and asked
OTHER = "other"

# The action of a prompt that gives, or takes back, a standing instruction.
DIRECTIVE = "directive"

# How a call ended. The status is '' while that is unknown.
OK, FAILED, REFUSED = "ok", "failed", "refused"

LIVE, REWOUND, PURGED = "live", "rewound", "purged"

# What code raises when it meets data of a shape that it does not know.
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)


class Event:
    """One thing that happened. Hosts fill in the arguments, and the journal the rest.

    `key` is the host's own id for it, the same in a forked session. An event that comes from a
    hook's payload may have none, and is then matched with the transcript by its text.
    """

    seq = thread = position = 0
    id = output = ""
    state = LIVE
    copy = False

    def __init__(
        self,
        kind: str,
        text: str = "",
        *,
        key: str = "",
        at: float = 0.0,
        action: str = "",
        status: str = "",
        tokens: int = 0,
        data: dict[str, Any] | None = None,
    ) -> None:
        self.kind, self.text, self.key, self.at = kind, text, key, at
        self.action, self.status, self.tokens = action, status, tokens
        self.data = data or {}

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Event:
        """A stored event, from `SELECT * FROM events`."""
        event = cls.__new__(cls)
        event.__dict__ = dict(zip(row.keys(), row, strict=True))
        event.data = {} if row["data"] == "{}" else json.loads(row["data"])
        return event

    @property
    def paths(self) -> list[str]:
        """The files that a call reads or writes."""
        return list(self.data.get("paths", ()))

    def __repr__(self) -> str:
        return f"<{self.kind} {self.action} {self.text[:40]!r}>"


def parse_time(value: object) -> float:
    """Seconds since the epoch from an ISO date or a count of seconds or milliseconds, else 0."""
    if isinstance(value, int | float):
        seconds = value / 1000 if 1e11 < value < 1e14 else value
        return float(seconds) if 0 < seconds < 1e11 else 0.0
    try:
        return max(0.0, datetime.fromisoformat(str(value)).timestamp())
    except (ValueError, OverflowError, OSError):
        return 0.0


def storable_count(value: object) -> int:
    """A count that a host gave, or 0 if it is none that could be true."""
    return value if isinstance(value, int) and 0 <= value < 1 << 40 else 0
