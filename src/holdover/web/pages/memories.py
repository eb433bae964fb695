"""The list of memories, and one memory with its source, evidence and history."""

from __future__ import annotations

import json
from typing import Any

from starlette.responses import Response

from holdover.memory import edit, model, review
from holdover.memory.model import Memory
from holdover.memory.table import occurrences, select, versions
from holdover.memory.verification import staleness
from holdover.store.errors import HoldoverError
from holdover.web.request import NotFoundError, PageRequest

_STATES = {
    model.LIVE: "In force",
    model.SUPERSEDED: "Corrected",
    model.FORGOTTEN: "Forgotten",
    model.EXPIRED: "Expired",
}
_ACTIONS = dict.fromkeys(("edit", "verify", "forget", "undo"))
_TOLD_IN_HISTORY = ("content", "type", "context", "tags", "verification", "pinned", "shared")
_MOST_SHOWN = 20


def listing(visit: PageRequest) -> Response:
    """The memories in one state, of both scopes, newest first."""
    state, pager = visit.choice("state", _STATES), visit.pager(25)
    # The state is spelled out, so that SQLite can use the partial index on it.
    newest = f"SELECT rowid FROM memories WHERE state = '{state}' ORDER BY at DESC LIMIT ?"
    query = f"SELECT at, id FROM memories WHERE rowid IN ({newest})"
    databases = visit.workspace.databases()
    rows = [tuple(row) for db in databases for row in db.execute(query, (pager.reach,))]
    ids = [memory_id for _, memory_id in pager.cut(sorted(rows, reverse=True))]
    found = select(visit.workspace, "id IN (SELECT value FROM json_each(?))", json.dumps(ids))
    found.sort(key=lambda memory: ids.index(memory.id))
    memories = [(memory, staleness(visit.workspace.root, memory)) for memory in found]
    return visit.show("memories", memories=memories, pager=pager, state=state, states=_STATES)


def detail(visit: PageRequest, problem: str = "") -> Response:
    """One memory. With a `problem`, the edit that was refused is still in its form."""
    workspace, memory = visit.workspace, _find(visit)
    history, said = _history(versions(workspace, memory)), occurrences(workspace, memory)
    source = "SELECT id, kind, at, text FROM events WHERE id = ? AND text != ''"
    saved = {name: getattr(memory, name) for name in ("content", "type", "context")}
    saved["tags"] = ", ".join(memory.tags)
    return visit.show(
        "memory",
        400 if problem else 200,
        memory=memory,
        problem=problem,
        form={name: visit[name] for name in saved} if problem else saved,
        stale=staleness(workspace.root, memory),
        source=workspace.db.execute(source, (memory.source,)).fetchone(),
        said=said[::-1][:_MOST_SHOWN],
        sessions=len({one["session"] for one in said} - {""}),
        history=history[::-1][:_MOST_SHOWN],
        changes=len(history),
        types=model.TYPES,
        corrected=select(workspace, "id = ?", memory.supersedes),
    )


def change(visit: PageRequest) -> Response:
    """Edit, verify, forget or undo, and show the memory that is then in force."""
    action, memory = visit.choice("action", _ACTIONS), _find(visit)
    try:
        if visit["version"] != memory.version:
            raise HoldoverError("This memory changed after the page was opened; check it again")
        memory = _apply(visit, action, memory)
    except HoldoverError as error:
        if action != "edit":
            raise
        return detail(visit, str(error))
    visit.site.surveys.discard()
    return visit.go("memories", memory.id, done=action)


def _apply(visit: PageRequest, action: str, memory: Memory) -> Memory:
    workspace = visit.workspace
    if action == "edit":
        return review.edit(
            workspace, memory, visit["content"], type=visit["type"], context=visit["context"],
            tags=visit["tags"].split(","),
        )  # fmt: skip
    if action == "undo":
        return edit.undo(workspace, memory, model.USER)
    if action == "verify":
        review.verify(workspace, memory)
    else:
        edit.forget(workspace, memory, model.USER)
    return memory


def _find(visit: PageRequest) -> Memory:
    for memory in select(visit.workspace, "id = ?", visit.name):
        return memory
    raise NotFoundError("This project has no such memory; search for it")


def _history(found: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each version with the fields in which it differs from the one before."""
    before = found[0]["snapshot"] if found else {}
    for version in found:
        after = version["snapshot"]
        version["fields"] = [key for key in _TOLD_IN_HISTORY if before.get(key) != after.get(key)]
        version["earlier"] = before.get("content", "") if "content" in version["fields"] else ""
        before = after
    return found
