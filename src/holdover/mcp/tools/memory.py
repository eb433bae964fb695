"""The tools `remember`, `recall`, `show` and `forget`."""

from __future__ import annotations

from typing import Literal

from holdover.assembly import recall as searching
from holdover.entries import find_entry, render_entry
from holdover.ingest import remembering
from holdover.ingest.freshness import freshen
from holdover.mcp.calls import Call, Tool
from holdover.mcp.pages import fenced
from holdover.memory.model import AGENT
from holdover.upkeep import forgetting

MemoryType = Literal[
    "ARCHITECTURAL_DECISION",
    "CODEBASE_PATTERN",
    "WORKING_SOLUTION",
    "ERROR_FIX",
    "FAILED_APPROACH",
    "USER_PREFERENCE",
    "OPEN_THREAD",
]


def remember(
    call: Call,
    content: str,
    type: MemoryType | None = None,
    context: str = "",
    tags: tuple[str, ...] = (),
    files: tuple[str, ...] = (),
    scope: Literal["project", "user"] | None = None,
    supersedes: str = "",
) -> str:
    """Save one self-contained statement for later sessions, with the files that it is about.
    supersedes: the id of a memory that it corrects. scope user: for all projects."""
    saved = remembering.remember(
        call.workspace, content, AGENT, thread=call.thread, type=type, scope=scope,
        context=context, tags=tags, files=files, supersedes=supersedes,
    )  # fmt: skip
    return remembering.describe_saved(saved)


def recall(
    call: Call,
    query: str,
    limit: int = 10,
    type: str = "",
    scope: Literal["project", "user"] | None = None,
    file: str = "",
    outcome: str = "",
    since: str = "",
    until: str = "",
) -> str:
    """Search memories, past conversations, commits and handoffs. type: memory, turn, commit,
    handoff, or a memory type. outcome: of a handoff. since, until: a date, or an age like 3d."""
    freshen(call.workspace)
    hits = searching.recall(
        call.workspace, query, limit=limit, types=[type] if type else (), scope=scope, file=file,
        outcome=outcome, since=since, until=until,
    )  # fmt: skip
    return fenced("\n".join(map(searching.describe_hit, hits))) if hits else "Nothing found."


def show(call: Call, id: str) -> str:
    """The whole of anything with an [id], with its source and surroundings."""
    return fenced(render_entry(find_entry(call.workspace, id)))


def forget(call: Call, id: str, undo: bool = False) -> str:
    """Stop recalling a memory that you or Holdover saved; undo brings it back."""
    change = forgetting.undo if undo else forgetting.forget
    return change(call.workspace, find_entry(call.workspace, id), AGENT)


TOOLS = [Tool(remember), Tool(recall, read_only=True), Tool(show, read_only=True), Tool(forget)]
