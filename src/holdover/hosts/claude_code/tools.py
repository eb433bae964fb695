"""Claude Code's tools, as host-neutral calls."""

from typing import Any

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.journal import events
from holdover.journal.events import Event

# Each tool's action, and the argument that says what it acts on.
_PLAIN = {
    "Bash": (events.SHELL, "command"),
    "PowerShell": (events.SHELL, "command"),
    "Read": (events.READ, "file_path"),
    "Grep": (events.SEARCH, "pattern"),
    "Glob": (events.SEARCH, "pattern"),
    "WebFetch": (events.FETCH, "url"),
    "WebSearch": (events.FETCH, "query"),
    "Skill": (events.SKILL, "skill"),
    "Agent": (events.DELEGATE, "description"),
    "Task": (events.DELEGATE, "description"),
    "ExitPlanMode": (events.PLAN, "plan"),
}
EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_NEW = ("new_string", "content", "new_source")
_TASK = {"id": "taskId", "text": "subject", "status": "status"}


def call_event(tool: str, arguments: object, key: str) -> Event:
    """The event for one use of a tool."""
    call = _describe(tool, arguments if isinstance(arguments, dict) else {})
    call.key = key
    return call


def _describe(tool: str, given: dict[str, Any]) -> Event:
    if tool in _PLAIN:
        action, subject = _PLAIN[tool]
        call = calls.plain_call(tool, action, first_text(given, subject))
        if path := first_text(given, "path"):
            call.data["paths"] = [path]
        if given.get("run_in_background"):
            call.data["background"] = True
        return call
    if tool in EDITORS:
        path = first_text(given, "file_path", "notebook_path")
        parts = calls.objects(given.get("edits")) or [given]
        edits = [(path, first_text(part, "old_string"), first_text(part, *_NEW)) for part in parts]
        return calls.edit_call(tool, edits)
    if tool == "TodoWrite":
        return calls.todo_call(tool, given.get("todos"), "content")
    if tool in ("TaskCreate", "TaskUpdate"):
        task = {name: str(given[theirs]) for name, theirs in _TASK.items() if given.get(theirs)}
        return Event(events.CALL, action=events.TODO, data={"tool": tool, "task": task})
    server, _, name = tool[5:].partition("__") if tool.startswith("mcp__") else ("", "", tool)
    call = calls.other_call(name, given, server)
    if server and name == "AskUserQuestion":
        # A front end's stand-in. No field shows that a person answered, so it stays tool output.
        call.data["asked"] = [
            first_text(one, "question") for one in calls.objects(given.get("questions"))
        ]
    return call
