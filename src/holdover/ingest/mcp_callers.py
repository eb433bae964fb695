"""Telling the MCP server which session is calling.

The server outlives sessions, and some hosts tell it only the id of the tool call, or nothing.
The tool gate fires first and knows the session, so it leaves a note for the server.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping

from holdover.hook_context import HookContext
from holdover.hosts.hook_events import HookEvent
from holdover.journal.events import MCP
from holdover.store.files import load_state, remove, save_state
from holdover.store.ids import stable_id


def note_mcp_caller(ctx: HookContext) -> None:
    """Note who is about to call one of Holdover's tools."""
    leave_note(ctx.workspace.home, ctx.host.name, ctx.event)


def leave_note(home: str, host: str, hook_event: HookEvent) -> None:
    """Save the caller under the call's id, and under its arguments for a host that sends none."""
    call = hook_event.call
    if not call or call.action != MCP or "holdover" not in str(call.data.get("server")):
        return
    note = {"host": host, "session": hook_event.session, "agent": hook_event.agent}
    note |= {"folder": hook_event.folder, "transcript": hook_event.transcript}
    try:
        arguments = json.loads(call.text)
    except ValueError:
        arguments = {}
    for name in filter(None, (call.key, _signature(call.data.get("tool", ""), arguments))):
        save_state(_path(home, name), note)


def take_note(home: str, key: str, tool: str, arguments: Mapping[str, object]) -> dict[str, str]:
    """The host, session, agent, folder and transcript of a call; empty if no gate saw it."""
    paths = [_path(home, name) for name in (key, _signature(tool, arguments)) if name]
    note: dict[str, str] = load_state(paths[0]) or {}
    try:
        for path in paths:
            remove(path)
    except OSError:  # a read-only home
        pass
    return note


def _signature(tool: str, arguments: Mapping[str, object]) -> str:
    return tool + json.dumps(arguments, sort_keys=True)


def _path(home: str, name: str) -> str:
    return os.path.join(home, "sessions", "call-" + stable_id(name))
