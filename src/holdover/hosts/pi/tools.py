"""The tools of pi and OpenClaw, as host-neutral calls."""

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.hosts.payloads import JsonObject
from holdover.journal import events
from holdover.journal.events import Event

# Each tool's action, and the arguments that may say what it acts on.
_PLAIN = {
    "bash": (events.SHELL, "command"),
    "powershell": (events.SHELL, "command"),
    "exec": (events.SHELL, "command"),
    "read": (events.READ, "path", "file_path"),
    "grep": (events.SEARCH, "pattern"),
    "find": (events.SEARCH, "pattern"),
    "web_fetch": (events.FETCH, "url"),
    "web_search": (events.FETCH, "query"),
}
_OLD, _NEW = ("oldText", "old_string"), ("newText", "new_string", "content")


def call_event(tool: str, arguments: JsonObject) -> Event:
    """The event for one use of a tool."""
    if tool in _PLAIN:
        return calls.call_by_table(tool, arguments, _PLAIN[tool])
    if tool == "apply_patch":
        return calls.patch_call(tool, first_text(arguments, "input"))
    if tool in ("edit", "write"):
        path = first_text(arguments, "path", "file_path").removeprefix("@")  # as pi does
        edits = [
            (path, first_text(edit, *_OLD), first_text(edit, *_NEW))
            for edit in calls.objects(arguments.get("edits")) or [arguments]
        ]
        return calls.edit_call(tool, edits)
    server, _, name = tool[5:].partition("__") if tool.startswith("mcp__") else ("", "", tool)
    return calls.other_call(name, arguments, server)
