"""Telling the MCP server which session is calling.

The server outlives sessions, and some hosts tell it only the id of the tool call, or nothing.
The tool gate fires first and knows the session, so it leaves a note for the server.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import TypedDict

from holdover.hook_context import HookContext
from holdover.journal.events import MCP
from holdover.store.files import load_state, remove, save_state
from holdover.store.ids import stable_id


class Caller(TypedDict, total=False):
    """Who makes a call."""

    host: str
    session: str
    agent: str
    folder: str
    transcript: str


def note_mcp_caller(ctx: HookContext) -> None:
    """Save who is about to call one of our tools, by the call's id and by its arguments."""
    event, call = ctx.event, ctx.event.call
    if not call or call.action != MCP or "holdover" not in str(call.data.get("server")):
        return
    note = Caller(
        host=ctx.host.name, session=event.session, agent=event.agent, folder=event.folder,
        transcript=event.transcript,
    )  # fmt: skip
    try:
        arguments = json.loads(call.text)
    except ValueError:
        arguments = {}
    for name in filter(None, (call.key, _signature(call.data.get("tool", ""), arguments))):
        save_state(_path(ctx.workspace.home, name), note)


def take_note(home: str, key: str, tool: str, arguments: Mapping[str, object]) -> Caller:
    """The caller; empty if no gate saw it."""
    paths = [_path(home, name) for name in (key, _signature(tool, arguments)) if name]
    note: Caller = load_state(paths[0]) or Caller()
    with suppress(OSError):  # a read-only home
        for path in paths:
            remove(path)
    return note


def _signature(tool: str, arguments: Mapping[str, object]) -> str:
    return tool + json.dumps(arguments, sort_keys=True)


def _path(home: str, name: str) -> str:
    return os.path.join(home, "sessions", "call-" + stable_id(name))
