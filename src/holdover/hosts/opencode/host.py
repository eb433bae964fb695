"""What our plugin sends for OpenCode's events, and the replies that it applies.

A compaction is found in OpenCode's database before the next request. The state goes into that
one request, until a tool's result or a prompt can carry a lasting copy.
"""

import glob
import os
from collections.abc import Mapping
from contextlib import suppress

from holdover.hosts.base import UNREADABLE, Host, Transcript
from holdover.hosts.databases import is_database, latest_conversation
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.hosts.opencode import database
from holdover.hosts.opencode.tools import call_event
from holdover.hosts.opencode.transcript import read_conversation, read_message
from holdover.hosts.payloads import (
    DENIAL,
    JsonObject,
    as_addition,
    basic_event,
    field,
    finished_command,
    plugin_reply,
    table,
)
from holdover.hosts.transcript_files import load_document
from holdover.journal.events import FAILED

_TURN_ENDS = ("succeeded", "failed", "interrupted")
BUS_EVENT_TYPES = {
    "session.created": EventType.START,
    "session.idle": EventType.STOP,
    **{f"session.execution.{end}": EventType.STOP for end in _TURN_ENDS},  # version 2
}
_EVENT_TYPES = BUS_EVENT_TYPES | {
    "chat.message": EventType.PROMPT,
    "chat.request": EventType.REQUEST,
    "tool.execute.before": EventType.TOOL,
    "tool.execute.after": EventType.RESULT,
    "session.compacting": EventType.COMPACTING,
}
_IN_SUBAGENT = {EventType.PROMPT: EventType.SUBAGENT, EventType.STOP: EventType.REPORT}
_CARRYING = (EventType.PROMPT, EventType.SUBAGENT, EventType.REQUEST, EventType.RESULT)


def config_folder() -> str:
    """The folder of the user's configuration and plugins."""
    base = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser(os.path.join("~", ".config"))
    return os.path.join(base, "opencode")


class OpenCode(Host):
    """OpenCode, versions 1 and 2. A subagent has a session of its own there."""

    name = "opencode"
    title = "OpenCode"
    command = "opencode"
    tested = (("opencode-ai", "1.19.5"), ("@opencode/cli", "2.2.5"))
    announces_start = False  # version 2 can load a plugin after the session has begun
    announces_compaction = False
    shell_variables = ("OPENCODE",)
    session_variable = "OPENCODE_SESSION_ID"

    read_whole = staticmethod(read_conversation)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        if not (event := basic_event(payload, _EVENT_TYPES)):
            return None
        conversation = None
        with suppress(*UNREADABLE if event.type == EventType.TOOL else ()):  # laws hold without it
            conversation = database.find(database.default_path(), event.session)
        if conversation:
            event.session, event.agent = conversation.session, conversation.agent
            event.transcript = conversation.path
        if event.agent and event.type == EventType.START:
            return None
        if event.agent:
            event.type = _IN_SUBAGENT.get(event.type, event.type)
        event.process = str(payload.get("pid") or "")  # no event tells of a session's end
        event.carries_text = event.type in _CARRYING
        event.lasting = event.type != EventType.REQUEST
        if event.type == EventType.START:
            event.reason = "startup"
        elif event.type == EventType.PROMPT:
            event.events += read_message(payload, {})
            for said in event.events if "info" not in payload else ():
                said.key = ""  # version 2 has not timed the message yet
            event.prompt = "\n".join(one.text for one in event.events)
        elif event.type == EventType.TOOL:
            event.call = call_event(field(payload, "tool"), table(payload, "args"))
        elif event.type == EventType.RESULT and "output" in payload:  # sent only for a failure
            call = call_event(field(payload, "tool"), table(payload, "args"))
            event.finished = finished_command(call, field(payload, "output"), FAILED)
        return event

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        context = reply.context
        if context and event and event.type == EventType.RESULT:
            context = "\n\n" + as_addition(context)
        denial = reply.denial and DENIAL + reply.denial
        return plugin_reply(Reply(context, reply.notice, denial))

    def describe(self, path: str) -> Transcript | None:
        return latest_conversation(self, path)

    def conversations(self, path: str) -> list[Transcript]:
        if is_database(path):
            return database.conversations(path)
        about = table(load_document(path) or {}, "info")
        if not field(about, "id").startswith("ses"):
            return []
        parent = field(about, "parentID")
        folder = field(table(about, "location") or about, "directory")
        return [Transcript(path, parent or about["id"], folder, parent and about["id"])]

    def transcript_patterns(self) -> list[tuple[str, str]]:
        folder, name = os.path.split(database.default_path())
        return [(folder, glob.escape(name))]

    def recorded_version(self, path: str) -> str:
        return database.version(path)

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        places = (root, os.path.expanduser("~"))
        shared = [os.path.join(place, name) for place in places for name in (".claude", ".agents")]
        bases = [os.path.join(root, ".opencode"), config_folder(), *shared]
        return [(os.path.join(base, "skills"), "") for base in bases]

    def loaded_files(self, root: str) -> list[str]:
        own = (os.path.join(root, name) for name in ("AGENTS.md", "CLAUDE.md"))
        users = (
            os.path.join(config_folder(), "AGENTS.md"),
            os.path.expanduser("~/.claude/CLAUDE.md"),
        )
        return [*filter(os.path.isfile, own)][:1] + [*filter(os.path.isfile, users)][:1]


HOST = OpenCode()
