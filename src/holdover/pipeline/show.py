"""`show`: finding whatever has an id, and writing it out."""

from collections.abc import Callable
from typing import Any

from holdover.constitution import status as constitution
from holdover.handoffs import show as handoffs
from holdover.memory import show as memory
from holdover.pitfalls import listing as pitfalls
from holdover.promotion import show as promotion
from holdover.recall import search as recall
from holdover.search.click_feedback import note_opened
from holdover.session import show as session
from holdover.store.errors import HoldoverError
from holdover.store.projects import all_projects
from holdover.store.workspace import Workspace
from holdover.text.dates import local_time

FINDERS: list[Callable[[Workspace, str], list[dict[str, object]]]] = [
    constitution.show,
    handoffs.show,
    memory.show,
    pitfalls.show,
    session.show,
    recall.show,
    promotion.entries,
]

_SHORTEST_PREFIX = 3
_IN_HEADING = ("id", "kind", "by", "at", "text")


def find_entry(workspace: Workspace, prefix: str) -> dict[str, Any]:
    """The one thing whose id starts with the prefix."""
    prefix = prefix.strip().strip("[]").encode(errors="replace").decode()
    if len(prefix) < _SHORTEST_PREFIX:
        raise HoldoverError(f"{prefix!r} is too short for an id; give 3 characters or more")
    found = entries_with_prefix(workspace, prefix) or _matches_elsewhere(workspace, prefix)
    found = [entry for entry in found if entry["id"] == prefix][:1] or found
    if not found:
        raise HoldoverError(f"Nothing has the id {prefix}; search with `holdover recall`")
    if len(found) > 1:
        ids = ", ".join(entry["id"] for entry in found[:5])
        raise HoldoverError(f"Several ids start with {prefix} ({ids}); give more of it")
    note_opened(workspace, found[0]["id"])
    return found[0]


def render_entry(entry: dict[str, Any]) -> str:
    """An entry for reading: where it came from, its text, and then its details."""
    when = local_time(entry["at"]) if entry.get("at") else ""
    origin = ", ".join(filter(None, (entry["kind"], entry.get("by") and f"by {entry['by']}", when)))
    lines = [f"[{entry['id']}] {origin}", "", entry["text"] or "(no text)", ""]
    for name, value in entry.items():
        if name in _IN_HEADING or value in (None, "", [], {}) or (name, value) == ("state", "live"):
            continue
        parts = value if isinstance(value, list) else _text(value).splitlines()
        label = name.replace("_", " ")
        if len(parts) == 1:
            lines.append(f"{label}: {_text(parts[0])}")
        else:
            lines += [f"{label}:", *(f"  {_text(part)}" for part in parts)]
    return "\n".join(lines).rstrip()


def _text(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(
            f"{name}: {_text(v)}" for name, v in value.items() if v not in (None, "", [])
        )
    return ", ".join(map(_text, value)) if isinstance(value, list) else str(value)


def entries_with_prefix(workspace: Workspace, prefix: str) -> list[dict[str, Any]]:
    """Everything in this project whose id starts with the prefix. The first finder's copy wins."""
    found = [entry for finder in FINDERS for entry in finder(workspace, prefix)]
    return list({entry["id"]: entry for entry in reversed(found)}.values())


def _matches_elsewhere(workspace: Workspace, prefix: str) -> list[dict[str, Any]]:
    """An agent may have left its project's folder since it was given the id."""
    for project in all_projects(workspace.home):
        if project.id != workspace.project_id:
            with Workspace(workspace.root, workspace.home, read_only=True) as other:
                other.project_id = project.id
                if found := entries_with_prefix(other, prefix):
                    return found
    return []
