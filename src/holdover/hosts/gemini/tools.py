"""Gemini CLI's tools, as host-neutral calls."""

from typing import Any

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.journal import events
from holdover.journal.events import Event

# Each tool's action, and the arguments that may say what it acts on.
_PLAIN = {
    "run_shell_command": (events.SHELL, "command"),
    "read_file": (events.READ, "file_path", "absolute_path"),
    "glob": (events.SEARCH, "pattern"),
    "grep_search": (events.SEARCH, "pattern"),
    "search_file_content": (events.SEARCH, "pattern"),
    "web_fetch": (events.FETCH, "url", "prompt"),
    "google_web_search": (events.FETCH, "query"),
    "activate_skill": (events.SKILL, "name"),
    "invoke_agent": (events.DELEGATE, "prompt"),
    "codebase_investigator": (events.DELEGATE, "objective"),
}


def call_event(tool: str, arguments: object, server: str = "") -> Event:
    """The event for one use of a tool."""
    given: dict[str, Any] = arguments if isinstance(arguments, dict) else {}
    if tool in _PLAIN:
        call = calls.call_by_table(tool, given, _PLAIN[tool])
        if given.get("is_background"):
            call.data["background"] = True
        return call
    if tool in ("replace", "write_file"):
        path, old = first_text(given, "file_path"), first_text(given, "old_string")
        return calls.edit_call(tool, [(path, old, first_text(given, "new_string", "content"))])
    if tool == "write_todos":
        return calls.todo_call(tool, given.get("todos"), "description")
    if tool.startswith("mcp_"):
        server = server or tool.split("_")[1]
        return calls.other_call(tool.removeprefix(f"mcp_{server}_"), given, server)
    return calls.other_call(tool, given)
