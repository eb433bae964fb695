"""What our plugin sends for OpenClaw's hooks, and the replies that it applies.

A prompt is built again after a compaction, also in mid-turn. Text given with it lasts for that
turn only, so a start or a restore is repeated until a tool's result has been stored with a copy.
The model first sees that copy in the next turn.
"""

import os
from collections.abc import Mapping
from contextlib import suppress

from holdover.hosts import calls
from holdover.hosts.base import UNREADABLE, Host, Transcript
from holdover.hosts.databases import is_database, latest_conversation
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.hosts.openclaw import database
from holdover.hosts.openclaw.tools import DISPATCHER, call_event
from holdover.hosts.openclaw.transcript import read_conversation, read_record
from holdover.hosts.payloads import (
    JsonObject,
    as_addition,
    basic_event,
    field,
    finished_command,
    plugin_reply,
    table,
)
from holdover.hosts.pi.tools import has_failed
from holdover.hosts.pi.transcript import without_envelope
from holdover.hosts.speaker import typed_words
from holdover.hosts.transcript_files import first_records
from holdover.journal.events import FAILED, PROMPT, Event

OBSERVED = {
    "agent_end": EventType.STOP,
    "before_compaction": EventType.COMPACTING,
    "session_end": EventType.END,
}
_EVENT_TYPES = OBSERVED | {
    "before_prompt_build": EventType.PROMPT,
    "before_tool_call": EventType.TOOL,
    "tool_result": EventType.RESULT,
}
_IN_SUBAGENT = {EventType.PROMPT: EventType.SUBAGENT, EventType.STOP: EventType.REPORT}
_CARRYING = (EventType.PROMPT, EventType.SUBAGENT, EventType.RESULT)
_HOUSEKEEPING = ("heartbeat", "memory")  # triggers of turns
_UNSAVED = (":incognito-", ":internal-session-effects:")  # in the keys of sessions
_DATABASE = os.path.join("agent", "openclaw-agent.sqlite")
_LOADED = ("AGENTS.md", "SOUL.md", "USER.md", "MEMORY.md")
_LONGEST_LOADED, _KEPT_HEAD = 20_000, 14_000  # characters; a longer file loses its middle


def state_folder() -> str:
    """The folder of the configuration, the plugins and the agents' sessions."""
    default = os.path.join(os.environ.get("OPENCLAW_HOME") or "~", ".openclaw")
    return os.path.expanduser(os.environ.get("OPENCLAW_STATE_DIR") or default)


class OpenClaw(Host):
    """The OpenClaw assistant. The project is its agent's workspace."""

    name = "openclaw"
    title = "OpenClaw"
    command = "openclaw"
    tested = (("openclaw", "2026.9.6"),)
    announces_start = announces_compaction = False
    shell_variables = ("OPENCLAW_SHELL",)

    read = staticmethod(read_record)
    read_whole = staticmethod(read_conversation)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        if not (event := basic_event(payload, _EVENT_TYPES)):
            return None
        context, given = table(payload, "context"), table(payload, "event")
        path = os.path.join(state_folder(), "agents", field(context, "agentId"), _DATABASE)
        is_reset = event.type == EventType.END and given.get("nextSessionId") == event.session
        found = None
        with suppress(*UNREADABLE if event.type == EventType.TOOL else ()):  # laws hold without it
            found = database.find(path, event.session, before_reset=is_reset)
        if found:
            event.session, event.agent, event.transcript = found.session, found.agent, found.path
            event.folder = event.cwd = field(payload, "cwd") or found.folder or event.folder
        if event.type == EventType.TOOL:
            event.call = call_event(field(given, "toolName"), table(given, "params"))
            return event
        key = field(context, "sessionKey")
        if context.get("trigger") in _HOUSEKEEPING or any(part in key for part in _UNSAVED):
            return None
        event.type = _IN_SUBAGENT.get(event.type, event.type) if event.agent else event.type
        event.process = str(payload.get("pid") or "")
        # The project's memory is not for the other people in a chat.
        is_shared = not {"group", "channel"}.isdisjoint(key.split(":")[2:])
        event.carries_text = event.type in _CARRYING and not is_shared
        event.lasting = event.type == EventType.RESULT
        if event.type == EventType.PROMPT:
            event.prompt = _prompt(given, context)
            # Only a transcript tells whether the sender of a chat's message is the owner.
            if not found and not context.get("senderId"):
                event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.RESULT:
            if given.get("toolName") == DISPATCHER:
                return None
            event.finished = _failed_command(given)
            if event.finished and not event.agent:  # a cure cannot wait for the next turn
                event.type = EventType.OUTCOME
        elif field(given, "reason") in ("new", "reset"):
            event.reason = "clear"
        return event

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        if not event or event.type not in (EventType.RESULT, EventType.OUTCOME):
            return plugin_reply(reply)
        # A subagent's prompt carries no restore, so it needs this one now.
        key = "stored" if event.type == EventType.RESULT and not event.agent else "context"
        return plugin_reply(reply._replace(context=as_addition(reply.context)), key)

    def describe(self, path: str) -> Transcript | None:
        return latest_conversation(self, path)

    def conversations(self, path: str) -> list[Transcript]:
        if is_database(path):
            return database.conversations(path)
        header, *records = [*first_records(path, 20)] or [{}]
        if header.get("type") != "session" or not field(header, "id"):
            return []
        is_own = path.startswith(os.path.join(state_folder(), "")) or any(map(_is_own, records))
        return [Transcript(path, header["id"], field(header, "cwd"))] if is_own else []

    def transcript_patterns(self) -> list[tuple[str, str]]:
        agents = os.path.join(state_folder(), "agents")
        return [(agents, os.path.join("*", _DATABASE)), (agents, "*/sessions/*.jsonl")]

    def recorded_version(self, path: str) -> str:
        return database.version(path) if is_database(path) else ""

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        shared = [os.path.join(base, ".agents") for base in (root, os.path.expanduser("~"))]
        # Any repository may have a folder `skills`; only a workspace's are OpenClaw's.
        own = [root] * os.path.isfile(os.path.join(root, "SOUL.md"))
        return [(os.path.join(base, "skills"), "") for base in (*own, *shared, state_folder())]

    def loaded_files(self, root: str) -> list[str]:
        return [*filter(os.path.isfile, (os.path.join(root, name) for name in _LOADED))]

    def loaded_length(self, path: str, text: str) -> int:
        return len(text) if len(text) <= _LONGEST_LOADED else _KEPT_HEAD


def _prompt(given: JsonObject, context: JsonObject) -> str:
    if field(table(context, "inputProvenance"), "kind") not in ("", "external_user"):
        return ""
    name = "currentUserMessage" if "currentUserMessage" in given else "prompt"
    return typed_words(without_envelope(field(given, name)))


def _failed_command(given: JsonObject) -> Event | None:
    result = table(given, "result")
    call = call_event(field(given, "toolName"), table(given, "args"))
    output = calls.text_of(result.get("content"))
    return finished_command(call, output, FAILED) if has_failed(result) else None


def _is_own(record: JsonObject) -> bool:
    """Whether an entry is one that pi, which has the same format, does not write."""
    is_marked = field(record, "customType").startswith(("model-snapshot", "openclaw"))
    return is_marked or "__openclaw" in table(record, "message")


HOST = OpenClaw()
