"""OpenClaw's tools, as host-neutral calls."""

from typing import Any

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.hosts.payloads import table
from holdover.journal import events
from holdover.journal.events import Event

DISPATCHER = "tool_call"  # calls any tool that is not listed to the model
# Each tool's action, and the arguments that may say what it acts on.
_PLAIN = {
    "exec": (events.SHELL, "command"),
    "bash": (events.SHELL, "command"),
    "read": (events.READ, "path", "file_path"),
    "grep": (events.SEARCH, "pattern"),
    "find": (events.SEARCH, "pattern"),
    "web_fetch": (events.FETCH, "url"),
    "web_search": (events.FETCH, "query"),
    "sessions_spawn": (events.DELEGATE, "label", "task"),
}


def call_event(tool: str, arguments: dict[str, Any]) -> Event:
    """The event for one use of a tool."""
    if tool in _PLAIN:
        return calls.call_by_table(tool, arguments, _PLAIN[tool])
    if tool == "apply_patch":
        return calls.patch_call(tool, first_text(arguments, "input"))
    if tool in ("edit", "write"):
        path = first_text(arguments, "path", "file_path")
        old, new = ("oldText", "old_string"), ("newText", "new_string", "content")
        parts = calls.objects(arguments.get("edits")) or [arguments]
        edits = [(path, first_text(part, *old), first_text(part, *new)) for part in parts]
        return calls.edit_call(tool, edits)
    if tool == "update_plan":
        return calls.todo_call(tool, arguments.get("plan"), "step")
    server, _, name = tool.partition("__")
    return calls.other_call(name, arguments, server) if name else calls.other_call(tool, arguments)


def has_failed(result: dict[str, Any]) -> bool:
    """Whether a result's details show a failure. A command's exit code is only there."""
    details = table(result, "details")
    return bool(details.get("exitCode")) or details.get("status") in ("error", "failed")
