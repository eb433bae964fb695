"""What the user does to a memory that they have read: correcting it, or vouching for it."""

from collections.abc import Iterable

from holdover.memory import model
from holdover.memory.edit import revise
from holdover.memory.model import Memory
from holdover.memory.save import save
from holdover.memory.validate import draft
from holdover.memory.verification import stamp
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_CHECKED = {"type": "manual_check", "description": "The user checked it"}


def edit(
    workspace: Workspace,
    memory: Memory,
    content: str,
    *,
    type: str,
    context: str,
    tags: Iterable[str],
) -> Memory:
    """Return the memory that is then in force. New words are the user's, and supersede the old."""
    _require_live(memory)
    is_lesson = model.is_lesson(memory)
    edited = draft(
        workspace, content, model.USER, type=type, scope=memory.scope, context=context,
        tags=[model.LESSON, *tags] if is_lesson else tags, files=memory.files,
    )  # fmt: skip
    labels = {name: getattr(edited, name) for name in ("type", "context", "tags")}
    if edited.content != memory.content and is_lesson:  # it keeps its id, and so its quotes
        verify(workspace, memory, pinned=True, content=edited.content, **labels)
    elif edited.content != memory.content:
        edited.shared, edited.pinned = memory.shared, memory.pinned
        return save(workspace, edited, supersedes=memory.id, inherit_tags=False).memory
    elif any(getattr(memory, name) != value for name, value in labels.items()):
        revise(workspace, memory, model.USER, **labels)
    return memory


def verify(workspace: Workspace, memory: Memory, **changes: object) -> None:
    """Mark a memory as true of its files as they are now. Its words stay its author's."""
    _require_live(memory)
    grounds = memory.verification.get("evidence", [])
    kept = [one for one in grounds if one["type"] != "assumption" and one != _CHECKED]
    verification = {
        "status": model.VERIFIED,
        "evidence": [*kept, _CHECKED],
        "factors": memory.verification.get("factors", {}) | {"reviewed": True},
    }
    files = {path: stamp(workspace.root, path) for path in memory.files}
    changes |= {"verification": verification, "files": files, "tentative": False}
    revise(workspace, memory, model.USER, **changes)


def _require_live(memory: Memory) -> None:
    if memory.state != model.LIVE:
        raise HoldoverError(f"[{short(memory.id)}] is {memory.state}; bring it back first")
