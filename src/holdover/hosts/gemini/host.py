"""Gemini CLI's hook payloads and replies.

No event follows a compression. The hook before each request finds it in the transcript and puts
the state into that one request, until the hook after a tool or at a prompt leaves a lasting copy.
"""

import json
import os
from collections.abc import Mapping

from holdover.hosts.base import Host
from holdover.hosts.gemini.tools import call_event
from holdover.hosts.gemini.transcript import (
    SNAPSHOT,
    describe,
    read_document,
    read_record,
    typed_words,
)
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.hosts.payloads import (
    PROCESS_VARIABLE,
    JsonObject,
    basic_event,
    field,
    finished_command,
    table,
)
from holdover.journal.events import FAILED, PROMPT, Event

EVENT_TYPES = {
    "SessionStart": EventType.START,
    "BeforeAgent": EventType.PROMPT,
    "BeforeModel": EventType.REQUEST,
    "BeforeTool": EventType.TOOL,
    "AfterTool": EventType.RESULT,
    "AfterAgent": EventType.STOP,
    "SessionEnd": EventType.END,
}
# Text at a start is joined to the first prompt, and a resume then drops that prompt.
_CARRYING = (EventType.PROMPT, EventType.REQUEST, EventType.RESULT)
_TAIL = 200_000  # bytes in which the transcript's last calls are looked for


def config_folder() -> str:
    """The folder of the user's settings and chats."""
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


class Gemini(Host):
    """Google's Gemini CLI."""

    name = "gemini"
    title = "Gemini CLI"
    command = "gemini"
    tested = (("@google/gemini-cli", "0.72.0"),)
    announces_compaction = False
    shell_variables = ("GEMINI_CLI",)

    read = staticmethod(read_record)
    read_whole = staticmethod(read_document)
    describe = staticmethod(describe)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        if not (event := basic_event(payload, EVENT_TYPES, environ.get("GEMINI_PROJECT_DIR", ""))):
            return None
        event.process = environ.get(PROCESS_VARIABLE, "")
        event.carries_text = event.type in _CARRYING
        if event.type == EventType.START:
            event.transcript = ""  # on a resume it names a new file that is never used
        elif event.type == EventType.PROMPT:
            event.prompt = typed_words(field(payload, "prompt"))
            event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.REQUEST:
            event.lasting = False
            return event if _summary_message(payload) else None
        elif event.type == EventType.TOOL:
            server = field(table(payload, "mcp_context"), "server_name")
            event.call = call_event(field(payload, "tool_name"), payload.get("tool_input"), server)
        elif event.type == EventType.RESULT:
            event.finished = _failed_command(payload)
            if not _is_last_call(event.transcript, field(payload, "tool_name")):
                # What a subagent is given is not in the context of the session that it names.
                event.type, event.lasting = EventType.OUTCOME, False
                return event if event.finished else None
        elif event.type == EventType.STOP:
            event.answer = field(payload, "prompt_response")
        return event

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        output: JsonObject = {"systemMessage": reply.notice} if reply.notice else {}
        if reply.denial:
            output |= {"decision": "deny", "reason": reply.denial}
        if event and reply.context:
            specific: JsonObject = {"hookEventName": event.payload["hook_event_name"]}
            if summary := _summary_message(event.payload):
                summary["content"] += f"\n\n{reply.context}"
                specific["llm_request"] = {"messages": event.payload["llm_request"]["messages"]}
            else:
                specific["additionalContext"] = reply.context
            output["hookSpecificOutput"] = specific
        return json.dumps(output) if output else ""

    def may_hold_prompt(self, line: bytes) -> bool:
        # The `$` lines tell a prompt from a copy of it.
        return line.startswith(b'{"$') or (b'"user"' in line and b'"functionResponse"' not in line)

    def transcript_patterns(self) -> list[tuple[str, str]]:
        return [(config_folder(), "tmp/*/chats/**/*.json*")]

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        bases, names = (root, os.path.dirname(config_folder())), (".agents", ".gemini")
        return [(os.path.join(base, name, "skills"), "") for base in bases for name in names]

    def loaded_files(self, root: str) -> list[str]:
        files = (os.path.join(folder, "GEMINI.md") for folder in (root, config_folder()))
        return [*filter(os.path.isfile, files)]


def _failed_command(payload: JsonObject) -> Event | None:
    text = field(table(payload, "tool_response"), "llmContent")
    output, has_code, code = text.partition("Output: ")[2].rpartition("\nExit Code: ")
    call = call_event(field(payload, "tool_name"), payload.get("tool_input"))
    return finished_command(call, output, FAILED) if has_code and code[:1] != "0" else None


def _summary_message(payload: JsonObject) -> JsonObject | None:
    """The message that holds the summary, in a request of the session's own conversation.

    A subagent's hooks name its parent's session, but its requests lack the session's context.
    """
    messages = table(payload, "llm_request").get("messages")
    opening = messages[:2] if isinstance(messages, list) else []
    texts = [field(message, "content") if isinstance(message, dict) else "" for message in opening]
    if not texts or not texts[0].startswith("<session_context>"):
        return None
    return next((m for m, text in zip(opening, texts, strict=True) if SNAPSHOT in text), None)


def _is_last_call(transcript: str, tool: str) -> bool:
    """Whether the session itself called this tool last, and not one of its subagents."""
    if not os.path.isfile(transcript):
        return False
    with open(transcript, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL))
        _, found, last_calls = file.read().rpartition(b'"toolCalls":')
    return bool(found) and f'"name":"{tool}"'.encode(errors="replace") in last_calls


HOST = Gemini()
