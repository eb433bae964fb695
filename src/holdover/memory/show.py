"""Memories in `show` and `status`."""

import sqlite3
from contextlib import suppress
from datetime import UTC, datetime

from holdover.memory.model import LIVE, Memory, is_lesson
from holdover.memory.table import database_of, history, note_use, occurrences, with_prefix
from holdover.memory.verification import marker_now
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time

_FORGOTTEN = "SELECT 1 FROM events WHERE id = ? AND state = 'forgotten'"


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The memories whose ids start with the prefix, each with its evidence and history."""
    found = with_prefix(workspace, prefix)
    if len(found) == 1 and found[0].state == LIVE:
        with suppress(sqlite3.OperationalError):  # a read-only or busy home
            note_use(database_of(workspace, found[0]), found[0].id)
    return [memory_entry(workspace, memory) for memory in found]


def status(workspace: Workspace) -> dict[str, object]:
    """How many memories are in force."""
    query = "SELECT count(*) FROM memories WHERE state = 'live'"
    return {"memories": sum(db.execute(query).fetchone()[0] for db in workspace.databases())}


def memory_entry(workspace: Workspace, memory: Memory) -> dict[str, object]:
    """All that is known of a memory, as plain data."""
    return {
        "id": memory.id,
        "kind": "memory",
        "by": memory.speaker,
        "at": memory.at,
        "text": memory.content,
        "type": memory.type,
        "scope": memory.scope,
        "state": memory.state,
        "marker": marker_now(workspace.root, memory),
        "verification": memory.verification,
        "context": memory.context,
        "tags": memory.tags,
        "files": list(memory.files),
        "session": memory.session,
        "source": memory.source,
        "supersedes": memory.supersedes,
        "superseded_by": memory.superseded_by,
        "sessions": len({said["session"] for said in occurrences(workspace, memory)} - {""}),
        "quotes": quotes_of(workspace, memory) if is_lesson(memory) else [],
        "history": _history(workspace, memory),
    }


def quotes_of(workspace: Workspace, lesson: Memory) -> list[dict[str, str]]:
    """The user's words behind a lesson, oldest first, each with its message's id."""
    return [
        {"id": said["event"], "time": iso_time(said["at"]), "text": said["wording"]}
        for said in occurrences(workspace, lesson)
        if said["by_user"] and not workspace.db.execute(_FORGOTTEN, (said["event"],)).fetchone()
    ]


def _history(workspace: Workspace, memory: Memory) -> list[dict[str, str]]:
    entries = []
    for version in history(workspace, memory):
        text = version.snapshot.get("content", "")
        at = datetime.fromtimestamp(version.at, UTC).isoformat(timespec="seconds")
        about = {"time": at, "change": version.change, "by": version.by}
        entries.append(about | {"text": "" if text == memory.content else text})
    return entries
