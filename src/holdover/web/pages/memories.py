"""The list of memories, and one memory with its source, evidence and history."""

from typing import Any

from starlette.responses import Response

from holdover.journal.lookup import event_with_text, thread_of
from holdover.lessons.review import confirm
from holdover.lessons.store import triggers_of
from holdover.maintenance.forget import forget_memory, hidden_with, list_forgotten
from holdover.memory import edit, model, review, table
from holdover.memory.listing import newest_ids, with_ids
from holdover.memory.model import Memory
from holdover.memory.verification import staleness
from holdover.promotion.lookup import still_promoted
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
    """The memories in one state, newest first. All else that is forgotten follows them."""
    workspace, state, pager = request.workspace, request.choice("state", _STATES), request.pager(25)
    others = list_forgotten(workspace, pager.reach) if state == model.FORGOTTEN else []
    rows = pager.cut([*newest_ids(workspace, state, pager.reach), *others])
    found = with_ids(workspace, [row for row in rows if isinstance(row, str)])
    return request.show(
        "memories", memories=[(memory, staleness(workspace.root, memory)) for memory in found],
        others=[row for row in rows if row in others], pager=pager, state=state, states=_STATES,
    )  # fmt: skip


def detail(request: PageRequest, problem: str = "") -> Response:
    """One memory. With a `problem`, the edit that was refused is still in its form."""
    workspace, memory = request.workspace, _find(request)
    history, said = (
        _history(table.versions(workspace, memory)),
        table.occurrences(workspace, memory),
    )
    saved = {name: getattr(memory, name) for name in ("content", "type", "context")}
    tags = triggers_of(memory) if model.is_lesson(memory) else memory.tags
    saved["tags"] = ", ".join(tags)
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
        tags=tags,
        step=edit.last_step(table.history(workspace, memory)),
        replaced=edit.replaced_by(workspace, memory),
        hidden=hidden_with(workspace, {"id": memory.id, "kind": "memory"}),
        place=thread_of(workspace.db, memory.source),
    )


def change(request: PageRequest) -> Response:
    """Edit, verify, forget or undo, and show the memory that is then in force."""
    action, memory = request.choice("action", _ACTIONS), _find(request)
    was_live = memory.state == model.LIVE
    try:
        if request["version"] != memory.version:
            raise HoldoverError("This memory changed after the page was opened; check it again")
        result = _apply(request, action, memory)
    except HoldoverError as error:
        if action != "edit":
            raise
        return detail(request, str(error))
    if action == "edit" and memory.id not in (result.id, result.supersedes):
        action = "merge"
    elif action == "undo" and not was_live:
        action = "restore"
    kept = still_promoted(request.workspace, memory.id) if action in ("edit", "forget") else []
    if kept:
        return request.tell("\n".join(kept), "memories", result.id, done=action)
    return request.go("memories", result.id, done=action)


def _apply(request: PageRequest, action: str, memory: Memory) -> Memory:
    workspace = request.workspace
    if action == "edit":
        return review.edit(
            workspace, memory, request["content"], type=request["type"], context=request["context"],
            tags=request["tags"].split(","),
        )  # fmt: skip
    if action == "undo":
        return edit.undo(workspace, memory, model.USER)
    if action == "verify" and model.is_lesson(memory):
        confirm(workspace, memory)
    elif action == "verify":
        review.verify(workspace, memory)
    else:
        forget_memory(workspace, memory, model.USER)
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
