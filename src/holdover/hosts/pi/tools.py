"""The tools of pi and OpenClaw, as host-neutral calls."""

import re

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.hosts.payloads import JsonObject, table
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


def has_failed(result: JsonObject) -> bool:
    """Whether a result's details show a failure. OpenClaw gives an exit code only there."""
    details = table(result, "details")
    return bool(details.get("exitCode")) or details.get("status") in ("error", "failed")


def without_exit_note(output: str) -> str:
    """A command's own output, whose last line says more than the host's note after it."""
    own, _, note = output.rpartition("\n\n")
    is_note = re.fullmatch(r"\(?Command exited with code -?\d+\)?", note)
    return own.rstrip() if is_note and own.strip() not in ("", "(no output)") else output
