"""What our extension sends for pi's events, and the replies that it applies."""

import os
from collections.abc import Mapping

from holdover.hosts.base import Host, Transcript
from holdover.hosts.calls import text_of
from holdover.hosts.hook_events import EventType, HookEvent, Reply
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
from holdover.hosts.pi.tools import call_event
from holdover.hosts.pi.transcript import read_prompt, read_record
from holdover.hosts.speaker import typed_words
from holdover.hosts.transcript_files import first_records
from holdover.journal.events import FAILED, PROMPT, Event

_EVENT_TYPES = {
    "session_start": EventType.START,
    "before_agent_start": EventType.PROMPT,
    "tool_call": EventType.TOOL,
    "tool_result": EventType.OUTCOME,  # sent only for a failure
    "agent_settled": EventType.STOP,
    "session_before_compact": EventType.COMPACTING,
    "session_compact": EventType.RESTORE,
    "session_shutdown": EventType.END,
}
_CARRYING = (EventType.PROMPT, EventType.TOOL, EventType.OUTCOME)
_INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md")  # the first that a folder has


def config_folder() -> str:
    """The folder of the user's settings, extensions and sessions."""
    return os.path.expanduser(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent")


class Pi(Host):
    """The pi coding agent."""

    name = "pi"
    title = "pi"
    command = "pi"
    tested = (("@earendil-works/pi-coding-agent", "1.10.0"),)
    shell_variables = ("PI_CODING_AGENT", "PI_SESSION_ID")
    session_variable = "PI_SESSION_ID"

    read = staticmethod(read_record)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        event = basic_event(payload, _EVENT_TYPES)
        if not event or event.reason == "reload":  # only the extensions begin again
            return None
        event.process = str(payload.get("pid") or "")
        event.carries_text = event.type in _CARRYING
        if event.type == EventType.RESTORE:
            # Text for an agent that has finished would start another turn, so it waits.
            event.carries_text = bool(payload.get("continues"))
        elif event.type in (EventType.START, EventType.END) and event.reason == "new":
            event.reason = "clear"
        elif event.type == EventType.PROMPT and payload.get("source") != "extension":
            said = (one.text for one in read_prompt(field(payload, "prompt")) if one.kind == PROMPT)
            event.prompt = typed_words("".join(said))
            event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.TOOL:
            event.call = call_event(field(payload, "toolName"), table(payload, "input"))
        elif event.type == EventType.OUTCOME:
            call = call_event(field(payload, "toolName"), table(payload, "input"))
            event.finished = finished_command(call, text_of(payload.get("content")), FAILED)
        return event

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        context = reply.context
        if event and event.type in (EventType.TOOL, EventType.OUTCOME):
            context = as_addition(context)
        denial = reply.denial and f"{DENIAL}{reply.denial}\n{context}".rstrip()
        return plugin_reply(Reply(context, reply.notice, denial))

    def may_hold_prompt(self, line: bytes) -> bool:
        return b'"user"' in line or b'"notTyped"' in line

    def describe(self, path: str) -> Transcript | None:
        header = next(first_records(path, 3), {})
        if header.get("type") != "session" or not field(header, "id"):
            return None
        return Transcript(path, header["id"], field(header, "cwd"))

    def transcript_patterns(self) -> list[tuple[str, str]]:
        return [(config_folder(), "sessions/*/*.jsonl")]

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        shared = [os.path.join(base, ".agents") for base in (root, os.path.expanduser("~"))]
        bases = [*shared, os.path.join(root, ".pi"), config_folder()]
        return [(os.path.join(base, "skills"), "") for base in bases]

    def loaded_files(self, root: str) -> list[str]:
        files: list[str] = []
        for folder in (root, config_folder()):
            choices = (os.path.join(folder, name) for name in _INSTRUCTIONS)
            files += [*filter(os.path.isfile, choices)][:1]
        return files


HOST = Pi()
