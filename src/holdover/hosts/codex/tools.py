"""Codex's tools, as host-neutral calls, and what their output says of how they ended."""

import json
from typing import Any

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.journal import events
from holdover.journal.events import Event

_SHELLS = ("Bash", "exec_command", "shell", "shell_command")
_EXIT_LINES = ("Process exited with code ", "Exit code: ")
_RUNNING_LINE = "Process running with session ID "
# An output without an exit code says in its first words that the call never ran.
_REFUSALS = (
    "Command blocked",
    "Tool call blocked",
    "aborted",
    "exec command rejected",
    "patch rejected",
)
_FAILURES = ("failed", "error", "unsupported call")


def call_event(tool: str, arguments: dict[str, Any], namespace: str = "") -> Event:
    """The event for one use of a tool, by its name in a hook or in a rollout."""
    if tool in _SHELLS:
        command = command_line(arguments.get("cmd") or arguments.get("command"))
        _, ended, rest = command.rpartition("*** End Patch")
        if ended and command.lstrip().startswith("apply_patch") and len(rest.split()) <= 1:
            return calls.patch_call(tool, command)  # nothing follows but the heredoc's end
        call = calls.plain_call(tool, events.SHELL, command)
        if folder := first_text(arguments, "workdir", "cwd"):
            call.data["cwd"] = folder.removeprefix("file://")
        return call
    if tool == "apply_patch":
        return calls.patch_call(tool, first_text(arguments, "input", "command"))
    if tool == "update_plan":
        return calls.todo_call(tool, arguments.get("plan"), "step")
    if tool == "spawn_agent":
        call = calls.plain_call(tool, events.DELEGATE, first_text(arguments, "message"))
        call.data["background"] = True
        return call
    name = f"{namespace.rstrip('_')}__{tool}" if namespace.startswith("mcp__") else tool
    if name.startswith("mcp__"):
        server, _, tool = name[5:].partition("__")
        return calls.other_call(tool, arguments, server)
    return calls.other_call(tool, arguments)


def command_line(command: object) -> str:
    """A command as it would be typed. Some versions give the shell's whole argument list."""
    if not isinstance(command, list):
        return str(command or "")
    words = [str(word) for word in command]
    return words[-1] if words[-2:-1] in (["-lc"], ["-c"], ["-Command"]) else " ".join(words)


def running_process(output: str) -> str:
    """The id of the process that a call left running, if it did."""
    return _header_value(output, (_RUNNING_LINE,))


def started_agent(output: str) -> str:
    """The id of the subagent that a call started, if it did."""
    return str(json.loads(output)["agent_id"]) if output.startswith('{"agent_id":') else ""


def result_event(key: str, output: str) -> Event:
    """How a call ended, with its output less the header that Codex gives it."""
    if output.startswith('{"output":') and '"exit_code"' in output:
        wrapped = json.loads(output)
        return calls.result(key, wrapped["output"], failed=bool(wrapped["metadata"]["exit_code"]))
    if code := _header_value(output, _EXIT_LINES):
        return calls.result(key, output.partition("\nOutput:\n")[2], failed=code != "0")
    if output.startswith(_REFUSALS):
        return Event(events.RESULT, output, key=key, status=events.REFUSED)
    opening = output[:80].partition(":")[0] if ":" in output[:80] else ""
    return calls.result(key, output, failed=any(word in opening for word in _FAILURES))


def _header_value(output: str, labels: tuple[str, ...]) -> str:
    header, found, _ = output.partition("\nOutput:")
    lines = header.split("\n") if found else []
    return next((line.split()[-1] for line in reversed(lines) if line.startswith(labels)), "")
