"""Claude Code's tools, as host-neutral calls."""

from __future__ import annotations

import json

from holdover.journal import events as kinds
from holdover.journal.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each tool's action, and the argument that says what it acts on.
_PLAIN = {
    "Bash": (kinds.SHELL, "command"),
    "PowerShell": (kinds.SHELL, "command"),
    "Read": (kinds.READ, "file_path"),
    "Grep": (kinds.SEARCH, "pattern"),
    "Glob": (kinds.SEARCH, "pattern"),
    "WebFetch": (kinds.FETCH, "url"),
    "WebSearch": (kinds.FETCH, "query"),
    "Skill": (kinds.SKILL, "skill"),
    "Agent": (kinds.DELEGATE, "description"),
    "Task": (kinds.DELEGATE, "description"),
    "ExitPlanMode": (kinds.PLAN, "plan"),
}
EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


def call_event(tool: str, arguments: object, key: str) -> Event:
    """The event for one use of a tool."""
    given: dict[str, Any] = arguments if isinstance(arguments, dict) else {}
    call = Event(kinds.CALL, key=key, action=kinds.OTHER, data={"tool": tool})
    if tool in _PLAIN:
        call.action, subject = _PLAIN[tool]
        call.text = str(given.get(subject) or "")
        if path := given.get("file_path") or given.get("path"):
            call.data["paths"] = [str(path)]
        if given.get("run_in_background"):
            call.data["background"] = True
    elif tool in EDITORS:
        _describe_edit(call, given)
    elif tool in ("TodoWrite", "TaskCreate", "TaskUpdate"):
        _describe_todos(call, given)
    else:
        call.text = json.dumps(given, ensure_ascii=False)
        if tool.startswith("mcp__"):
            call.action = kinds.MCP
            call.data["server"], _, call.data["tool"] = tool[5:].partition("__")
    return call


def _describe_edit(call: Event, given: dict[str, Any]) -> None:
    path = str(given.get("file_path") or given.get("notebook_path") or "")
    call.action, call.text, call.data["paths"] = kinds.EDIT, path, [path]
    parts = given["edits"] if isinstance(given.get("edits"), list) else [given]
    call.data["edits"] = [
        {
            "path": path,
            "old": str(part.get("old_string") or ""),
            "new": str(
                part.get("new_string") or part.get("content") or part.get("new_source") or ""
            ),
        }
        for part in parts
        if isinstance(part, dict)
    ]


def _describe_todos(call: Event, given: dict[str, Any]) -> None:
    call.action = kinds.TODO
    if isinstance(todos := given.get("todos"), list):
        call.data["todos"] = [
            {"text": str(todo.get("content", "")), "status": str(todo.get("status", ""))}
            for todo in todos
            if isinstance(todo, dict)
        ]
        return
    task = {"id": given.get("taskId"), "text": given.get("subject"), "status": given.get("status")}
    call.data["task"] = {name: str(value) for name, value in task.items() if value}
