"""The shape of hook payloads and replies that several hosts share."""

from __future__ import annotations

import json
from typing import Any

from holdover.hosts.hook_events import EventType, HookEvent, Reply

PROCESS_VARIABLE = "HOLDOVER_HOST_PID"  # set by our own hook command, where the host sets none


def field(payload: dict[str, Any], name: str) -> str:
    """A text in a payload; '' if it is missing or of another type."""
    value = payload.get(name)
    return value if isinstance(value, str) else ""


def table(payload: dict[str, Any], name: str) -> dict[str, Any]:
    """An object in a payload; empty if it is missing or of another type."""
    value = payload.get(name)
    return value if isinstance(value, dict) else {}


def total(payload: dict[str, Any], *names: str) -> int:
    """The sum of some counts, where one that is missing or cannot be a count is 0."""
    return sum(n for n in map(payload.get, names) if type(n) is int and 0 <= n < 1 << 40)


def basic_event(
    payload: dict[str, Any], event_types: dict[str, EventType], root: str = ""
) -> HookEvent | None:
    """A signal with the fields that all events have, or None for an event of no interest."""
    if not field(payload, "hook_event_name") or not field(payload, "session_id"):
        raise ValueError("the payload has no hook_event_name or session_id")
    if not (event_type := event_types.get(payload["hook_event_name"])):
        return None
    hook_event = HookEvent(event_type, payload["session_id"], root or field(payload, "cwd") or ".")
    hook_event.payload = payload
    hook_event.cwd = field(payload, "cwd") or hook_event.folder
    hook_event.transcript = field(payload, "transcript_path")
    hook_event.reason = field(payload, "source") or field(payload, "reason")
    return hook_event


def nested_reply(hook_event: HookEvent | None, reply: Reply) -> str:
    """A reply as Claude Code and Codex read it. Codex discards one with any unknown key."""
    output: dict[str, Any] = {"systemMessage": reply.notice} if reply.notice else {}
    specific = {"additionalContext": reply.context} if reply.context else {}
    if reply.denial:
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
    if hook_event and specific:
        event = hook_event.payload["hook_event_name"]
        output["hookSpecificOutput"] = {"hookEventName": event, **specific}
    return json.dumps(output) if output else ""


def prompt_payload(event: str, session: str, folder: str, prompt: str) -> dict[str, Any]:
    """The least that a host sends for a prompt."""
    return {"hook_event_name": event, "session_id": session, "cwd": folder, "prompt": prompt}
