"""OpenCode's tools, as host-neutral calls."""

from typing import Any

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.journal import events
from holdover.journal.events import Event

# Each tool's action, and the arguments that may say what it acts on.
_PLAIN = {
    "bash": (events.SHELL, "command"),
    "shell": (events.SHELL, "command"),
    "read": (events.READ, "filePath", "path"),
    "glob": (events.SEARCH, "pattern"),
    "grep": (events.SEARCH, "pattern"),
    "webfetch": (events.FETCH, "url"),
    "websearch": (events.FETCH, "query"),
    "skill": (events.SKILL, "name", "id"),
    "task": (events.DELEGATE, "description"),
    "subagent": (events.DELEGATE, "description"),
}
_BUILT_IN = ("plan_enter", "plan_exit")  # any other name with a `_` begins with an MCP server's


def call_event(tool: str, arguments: dict[str, Any]) -> Event:
    """The event for one use of a tool."""
    if tool in _PLAIN:
        return calls.call_by_table(tool, arguments, _PLAIN[tool])
    if tool in ("edit", "write", "multiedit"):
        path = first_text(arguments, "filePath", "path")
        edits = [
            (path, first_text(edit, "oldString"), first_text(edit, "newString", "content"))
            for edit in calls.objects(arguments.get("edits")) or [arguments]
        ]
        return calls.edit_call(tool, edits)
    if tool in ("apply_patch", "patch"):
        return calls.patch_call(tool, first_text(arguments, "patchText"))
    if tool == "todowrite":
        return calls.todo_call(tool, arguments.get("todos"), "content")
    server, _, name = tool.partition("_")
    if name and tool not in _BUILT_IN:
        return calls.other_call(name, arguments, server)
    return calls.other_call(tool, arguments)
