"""The list of memories, and one memory with its source, evidence and history."""

from typing import Any

from starlette.responses import Response

from holdover.journal.lookup import event_with_text
from holdover.memory import edit, model, review
from holdover.memory.listing import newest_ids, with_ids
from holdover.memory.model import Memory
from holdover.memory.table import occurrences, versions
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


def listing(request: PageRequest) -> Response:
    """The memories in one state, of both scopes, newest first."""
    state, pager = request.choice("state", _STATES), request.pager(25)
    found = with_ids(
        request.workspace, pager.cut(newest_ids(request.workspace, state, pager.reach))
    )
    memories = [(memory, staleness(request.workspace.root, memory)) for memory in found]
    return request.show("memories", memories=memories, pager=pager, state=state, states=_STATES)


def detail(request: PageRequest, problem: str = "") -> Response:
    """One memory. With a `problem`, the edit that was refused is still in its form."""
    workspace, memory = request.workspace, _find(request)
    history, said = _history(versions(workspace, memory)), occurrences(workspace, memory)
    saved = {name: getattr(memory, name) for name in ("content", "type", "context")}
    saved["tags"] = ", ".join(memory.tags)
    return request.show(
        "memory",
        400 if problem else 200,
        memory=memory,
        problem=problem,
        form={name: request[name] for name in saved} if problem else saved,
        stale=staleness(workspace.root, memory),
        source=event_with_text(workspace.db, memory.source),
        said=said[::-1][:_MOST_SHOWN],
        sessions=len({one["session"] for one in said} - {""}),
        history=history[::-1][:_MOST_SHOWN],
        changes=len(history),
        types=model.TYPES,
        corrected=with_ids(workspace, [memory.supersedes]),
    )


def change(request: PageRequest) -> Response:
    """Edit, verify, forget or undo, and show the memory that is then in force."""
    action, memory = request.choice("action", _ACTIONS), _find(request)
    try:
        if request["version"] != memory.version:
            raise HoldoverError("This memory changed after the page was opened; check it again")
        memory = _apply(request, action, memory)
    except HoldoverError as error:
        if action != "edit":
            raise
        return detail(request, str(error))
    request.site.candidates.discard()
    return request.go("memories", memory.id, done=action)


def _apply(request: PageRequest, action: str, memory: Memory) -> Memory:
    workspace = request.workspace
    if action == "edit":
        return review.edit(
            workspace, memory, request["content"], type=request["type"], context=request["context"],
            tags=request["tags"].split(","),
        )  # fmt: skip
    if action == "undo":
        return edit.undo(workspace, memory, model.USER)
    if action == "verify":
        review.verify(workspace, memory)
    else:
        edit.forget(workspace, memory, model.USER)
    return memory


def _find(request: PageRequest) -> Memory:
    for memory in with_ids(request.workspace, [request.name]):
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
