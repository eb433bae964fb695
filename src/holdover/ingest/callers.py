"""Telling the MCP server which session is calling.

The server outlives sessions, and some hosts tell it only the id of the tool call, or nothing.
The tool gate fires first and knows the session, so it leaves a note for the server.
"""

from __future__ import annotations

import json
import os

from holdover.journal.events import MCP
from holdover.store.files import load_state, remove, save_state
from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from holdover.hosts.signals import Signal
    from holdover.moment import Moment


def at_tool(moment: Moment) -> None:
    """Note who is about to call one of Holdover's tools."""
    leave_note(moment.workspace.home, moment.host.name, moment.signal)


def leave_note(home: str, host: str, signal: Signal) -> None:
    """Save the caller under the call's id, and under its arguments for a host that sends none."""
    call = signal.call
    if not call or call.action != MCP or "holdover" not in str(call.data.get("server")):
        return
    note = {"host": host, "session": signal.session, "agent": signal.agent}
    note |= {"folder": signal.folder, "transcript": signal.transcript}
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
