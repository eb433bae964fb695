"""Following Claude Code's background commands and subagents from their start to their end."""

import re
from collections.abc import Iterator

from holdover.hosts.payloads import JsonObject, field, table
from holdover.hosts.wrappers import between
from holdover.journal import events
from holdover.journal.events import Event

_FOLLOWED = 50  # tasks
_SHUTDOWN = r'<teammate-message teammate_id="([^"]+)"[^>]*>\s*\{"type":"shutdown_approved"'
_STOPPED = ("killed", "stopped", "cancelled")
_ENDED = ("completed", "failed", *_STOPPED)


def note_start(details: JsonObject, key: str, state: JsonObject) -> bool:
    """Whether a call's result only says that it goes on in the background."""
    task = details.get("backgroundTaskId") or (details.get("isAsync") and details.get("agentId"))
    is_teammate = details.get("status") == "teammate_spawned"
    if task := details.get("name") if is_teammate else task:
        started = {"key": key, "team": field(details, "team_name")}
        tasks = state.get("background", {}) | {str(task): started}
        state["background"] = dict(list(tasks.items())[-_FOLLOWED:])
    return bool(task or details.get("isAsync"))


def notified_end(notification: str, state: JsonObject) -> Iterator[Event]:
    """The result of the call that a notification is about. It has no command's output."""
    head = notification.partition("<result>")[0]
    name, status = between(head, "task-id") or between(head, "agent-id"), between(head, "status")
    task = state.get("background", {}).get(name, {"key": between(head, "tool-use-id")})
    if status in _ENDED and task["key"] and "status" not in task:
        summary = between(head, "summary")
        code = re.search(r"exit code (\d+)\)?$", summary)
        output = summary if code else between(notification, "result")
        yield _end(task, status, code and int(code[1]), output)


def teammates_ends(messages: str, state: JsonObject) -> Iterator[Event]:
    """The results of the calls that started the teammates who say that they have shut down."""
    for name in re.findall(_SHUTDOWN, messages):
        if task := state.get("background", {}).get(name):
            yield _end(task, "completed", None, "")


def observed_end(details: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The result of the call whose output another tool has read, or which it has stopped."""
    tasks, read = state.get("background", {}), table(details, "task") or details
    file = table(details, "file")
    name = field(read, "task_id") or field(read, "shellId") or field(read, "shell_id")
    if task := tasks.get(name):
        status = field(read, "status") or ("stopped" if "message" in details else "")
        output = findings(read) or field(read, "output") or field(read, "stdout")
        if status in _ENDED and (output or "status" not in task):
            yield _end(task, status, read.get("exitCode"), output)
    elif details.get("success") is True and (team := field(details, "team_name")):  # disbanded
        members = [task for task in tasks.values() if task.get("team") == team]
        yield from (_end(task, "completed", None, "") for task in members)
    elif field(file, "filePath").endswith(".output"):
        task = tasks.get(re.split(r"[/\\]", file["filePath"])[-1].removesuffix(".output"), {})
        if task.get("code") is not None:  # a command that has ended
            yield _end(task, task["status"], task["code"], field(file, "content"))


def findings(task: JsonObject) -> str:
    """A subagent's report, without the log of its calls that old versions put first."""
    return field(task, "result").rpartition("\n--- RESULT ---\n")[2]


def _end(task: JsonObject, status: str, code: object, output: str) -> Event:
    task["status"], task["code"] = status, code
    result = Event(events.RESULT, output, key=task["key"], data={"background": False})
    if status in _STOPPED:
        result.data["stopped"] = True
    result.status = events.OK if status == "completed" and not code else events.FAILED
    return result
