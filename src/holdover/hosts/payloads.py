"""The shape of hook payloads and replies that several hosts share."""

import json
from typing import Any

from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.journal.events import SHELL, Event

JsonObject = dict[str, Any]  # as a host wrote it: any key may be missing or of another type

PROCESS_VARIABLE = "HOLDOVER_HOST_PID"  # set by our own hook command, where the host sets none
# How our text begins after a tool's output, and in a denial that a host stores as an error.
ADDITION, DENIAL = "<holdover>\n", "Holdover stopped this call. "


def field(payload: JsonObject, name: str) -> str:
    """A text in a payload; '' if it is missing or of another type."""
    value = payload.get(name)
    return value if isinstance(value, str) else ""


def table(payload: JsonObject, name: str) -> JsonObject:
    """An object in a payload; empty if it is missing or of another type."""
    value = payload.get(name)
    return value if isinstance(value, dict) else {}


def total(payload: JsonObject, *names: str) -> int:
    """The sum of some counts, where one that is missing or cannot be a count is 0."""
    return sum(n for n in map(payload.get, names) if type(n) is int and 0 <= n < 1 << 40)


def basic_event(
    payload: JsonObject, event_types: dict[str, EventType], root: str = ""
) -> HookEvent | None:
    """An event with the fields that all have, or None for one of no interest."""
    if not field(payload, "hook_event_name") or not field(payload, "session_id"):
        raise ValueError("the payload has no hook_event_name or session_id")
    if not (event_type := event_types.get(payload["hook_event_name"])):
        return None
    event = HookEvent(event_type, payload["session_id"], root or field(payload, "cwd") or ".")
    event.payload = payload
    event.cwd = field(payload, "cwd") or event.folder
    event.transcript = field(payload, "transcript_path")
    event.reason = field(payload, "source") or field(payload, "reason")
    return event


def finished_command(call: Event, output: str, status: str) -> Event | None:
    """A call with how it ended, if it is a shell's. The status is '' where the host keeps it."""
    call.output, call.status = output, status
    return call if call.action == SHELL else None


def as_addition(text: str) -> str:
    """Text for a tool's result, marked so that it is never read back as the tool's output."""
    return text and f"{ADDITION}{text}\n</holdover>"


def nested_reply(event: HookEvent | None, reply: Reply) -> str:
    """A reply as Claude Code and Codex read it. Codex discards one with any unknown key."""
    output: JsonObject = {"systemMessage": reply.notice} if reply.notice else {}
    specific = {"additionalContext": reply.context} if reply.context else {}
    if reply.denial:
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
    elif reply.question:
        specific |= {"permissionDecision": "ask", "permissionDecisionReason": reply.question}
    if event and specific:
        name = event.payload["hook_event_name"]
        output["hookSpecificOutput"] = {"hookEventName": name, **specific}
    return json.dumps(output) if output else ""


def plugin_reply(reply: Reply, context_key: str = "context") -> str:
    """A reply as our own plugins read it."""
    output = {context_key: reply.context, "denial": reply.denial, "systemMessage": reply.notice}
    return json.dumps({name: text for name, text in output.items() if text})


def prompt_payload(event: str, session: str, folder: str, prompt: str) -> JsonObject:
    """The least that a host sends for a prompt."""
    return {"hook_event_name": event, "session_id": session, "cwd": folder, "prompt": prompt}
