"""Cursor's hook payloads and replies.

Its transcript's format is not documented, so the journal is made from the payloads. No event
follows a compaction: the state goes with the next tool result or prompt.
"""

import json
import os
import time
from collections.abc import Mapping

from holdover.hosts.base import Host, Transcript
from holdover.hosts.cursor.tools import call_event, result_event
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.hosts.payloads import JsonObject, basic_event, field, finished_command, total
from holdover.hosts.speaker import typed_words
from holdover.journal.events import ANSWER, COMPACTION, FAILED, PROMPT, Event

EVENT_TYPES = {
    "sessionStart": EventType.START,
    "beforeSubmitPrompt": EventType.PROMPT,
    "preToolUse": EventType.TOOL,
    "postToolUse": EventType.RESULT,
    "postToolUseFailure": EventType.RESULT,
    "afterAgentResponse": EventType.STOP,
    "preCompact": EventType.RESTORE,
    "sessionEnd": EventType.END,
}
_MUTE = (EventType.STOP, EventType.RESTORE, EventType.END)


def config_folder() -> str:
    """The folder of the user's hooks and MCP servers."""
    return os.path.expanduser(os.path.join("~", ".cursor"))


class Cursor(Host):
    """The agent of the Cursor editor and of its command line."""

    name = "cursor"
    title = "Cursor"
    has_transcript = False
    shell_variables = ("CURSOR_AGENT",)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        session = field(payload, "conversation_id") or field(payload, "session_id")
        root = environ.get("CURSOR_PROJECT_DIR") or _first_root(payload)
        if not (event := basic_event(payload | {"session_id": session}, EVENT_TYPES, root)):
            return None
        event.transcript, event.carries_text = "", event.type not in _MUTE
        if event.type == EventType.START:
            event.reason = "startup"
        elif event.type == EventType.PROMPT:
            event.prompt = typed_words(field(payload, "prompt"))
            event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.TOOL:
            event.call = call_event(payload)
        elif event.type == EventType.RESULT:
            call = call_event(payload)
            call.key = f"{session} {field(payload, 'tool_use_id') or time.time_ns()}"
            result = result_event(payload, call.key)
            event.events += [call, result]
            if result.status == FAILED:
                event.finished = finished_command(call_event(payload), result.text, FAILED)
        elif event.type == EventType.STOP:
            event.answer = field(payload, "text")
            event.events.append(Event(ANSWER, event.answer))
        elif event.type == EventType.RESTORE:
            event.events.append(Event(COMPACTION, tokens=total(payload, "context_tokens")))
        return event

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        output = {"additional_context": reply.context, "user_message": reply.denial or reply.notice}
        if reply.denial:
            output |= {"permission": "deny", "agent_message": reply.denial}
        given = {name: text for name, text in output.items() if text}
        return json.dumps(given) if given else ""

    def describe(self, path: str) -> Transcript | None:
        return None

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        places, names = (root, os.path.expanduser("~")), (".cursor", ".agents", ".claude")
        return [(os.path.join(place, name, "skills"), "") for place in places for name in names]

    def loaded_files(self, root: str) -> list[str]:
        return [*filter(os.path.isfile, [os.path.join(root, "AGENTS.md")])]


def _first_root(payload: JsonObject) -> str:
    roots = payload.get("workspace_roots")
    return roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""


HOST = Cursor()
