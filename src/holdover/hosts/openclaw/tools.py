"""OpenClaw's tools, as host-neutral calls. Most are pi's."""

from holdover.hosts import calls
from holdover.hosts.payloads import JsonObject
from holdover.hosts.pi import tools as pi_tools
from holdover.journal import events
from holdover.journal.events import Event

DISPATCHER = "tool_call"  # calls any tool that is not listed to the model


def call_event(tool: str, arguments: JsonObject) -> Event:
    """The event for one use of a tool."""
    if tool == "sessions_spawn":
        return calls.call_by_table(tool, arguments, (events.DELEGATE, "label", "task"))
    if tool == "update_plan":
        return calls.todo_call(tool, arguments.get("plan"), "step")
    server, _, name = tool.partition("__")
    if name:
        return calls.other_call(name, arguments, server)
    return pi_tools.call_event(tool, arguments)
