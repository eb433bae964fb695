"""Copilot CLI's hook payloads and replies.

It compacts in the background, and no event follows. What is said meanwhile is kept, so the state
goes with the first tool result or prompt after the compaction has begun.
"""

import json
import os
from collections.abc import Mapping

from holdover.hosts.base import Host, Transcript
from holdover.hosts.copilot.tools import call_event, split_shell_output
from holdover.hosts.copilot.transcript import read_record
from holdover.hosts.editors import is_from_editor
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.hosts.payloads import (
    PROCESS_VARIABLE,
    JsonObject,
    basic_event,
    field,
    finished_command,
    table,
)
from holdover.hosts.speaker import typed_words
from holdover.hosts.transcript_files import first_records, parse_record
from holdover.journal.events import ANSWER, FAILED, PROMPT, Event

# Under these names the payloads say which event they are. SessionStart is left out: it runs
# beside the first prompt's hook, so the two would give the same text.
EVENT_TYPES = {
    "UserPromptSubmit": EventType.PROMPT,
    "PreToolUse": EventType.TOOL,
    "PostToolUse": EventType.RESULT,
    "PostToolUseFailure": EventType.RESULT,
    "Stop": EventType.STOP,
    "SubagentStop": EventType.REPORT,
    "PreCompact": EventType.RESTORE,
    "SessionEnd": EventType.END,
}
_CARRYING = (EventType.PROMPT, EventType.SUBAGENT, EventType.TOOL, EventType.RESULT)
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")


def config_folder() -> str:
    """The folder of the user's settings and sessions."""
    return os.environ.get("COPILOT_HOME") or os.path.expanduser(os.path.join("~", ".copilot"))


class Copilot(Host):
    """GitHub's Copilot CLI."""

    name = "copilot"
    title = "Copilot CLI"
    command = "copilot"
    tested = (("@github/copilot", "1.0.102"),)
    can_ask = True
    announces_start = False
    shell_variables = ("COPILOT_CLI",)
    session_variable = "COPILOT_AGENT_SESSION_ID"

    read = staticmethod(read_record)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        root = environ.get("COPILOT_PROJECT_DIR", "")
        if is_from_editor(payload) or not (event := basic_event(payload, EVENT_TYPES, root)):
            return None
        if event.type == EventType.END and event.reason == "complete":
            return None  # a headless run has yet to write its last words; its process ends it
        event.agent = field(payload, "agent_id")
        event.process = environ.get(PROCESS_VARIABLE) or "unknown"  # without one it starts again
        if event.session == event.agent:
            event.session = field(payload, "parent_agent_id") or event.session
        folder = os.path.join(config_folder(), "session-state", event.session)
        event.transcript = os.path.join(folder, "events.jsonl")
        if event.agent and event.type != EventType.TOOL:
            # A subagent's own subagent does not name the session, so it gets only the gate.
            if event.type == EventType.STOP or not os.path.isdir(folder):
                return None
            event.type = EventType.SUBAGENT if event.type == EventType.PROMPT else event.type
        event.carries_text = event.type in _CARRYING
        if event.type == EventType.PROMPT:
            event.prompt = typed_words(field(payload, "prompt"))
            event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.TOOL:
            event.call = _call(payload)
        elif event.type == EventType.RESULT:
            text = field(table(payload, "tool_result"), "text_result_for_llm")
            output, _, code = split_shell_output(text)
            if code not in ("", "0"):  # which it reports as a success
                event.finished = finished_command(_call(payload), output, FAILED)
        elif event.type == EventType.REPORT:
            event.answer = field(payload, "last_assistant_message")
            event.events.append(Event(ANSWER, event.answer))
        return event

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        output = {"additionalContext": reply.context} if reply.context else {}
        if reason := reply.denial or reply.question:
            decision = "deny" if reply.denial else "ask"
            output |= {"permissionDecision": decision, "permissionDecisionReason": reason}
        shown = {"type": "progress", "message": reply.notice} if reply.notice else {}
        return "\n".join(json.dumps(line) for line in (shown, output) if line)

    def may_hold_prompt(self, line: bytes) -> bool:
        return b'"user.message"' in line

    def describe(self, path: str) -> Transcript | None:
        header = next(first_records(path, 3), {})
        about = table(header, "data")
        if header.get("type") != "session.start" or not field(about, "sessionId"):
            return None
        return Transcript(path, about["sessionId"], field(table(about, "context"), "cwd"))

    def conversations(self, path: str) -> list[Transcript]:
        if not (main := self.describe(path)):
            return []
        with open(path, "rb") as file:
            starts = [parse_record(line) or {} for line in file if b'"subagent.started"' in line]
        agents = filter(None, (field(start, "agentId") for start in starts))
        return [main, *(Transcript(path, main.session, main.folder, agent) for agent in agents)]

    def recorded_version(self, path: str) -> str:
        return field(table(next(first_records(path, 3), {}), "data"), "copilotVersion")

    def transcript_patterns(self) -> list[tuple[str, str]]:
        return [(config_folder(), "session-state/*/events.jsonl")]

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        bases = [os.path.join(root, name) for name in (".github", ".agents", ".claude")]
        bases += [config_folder(), os.path.expanduser(os.path.join("~", ".agents"))]
        return [(os.path.join(base, "skills"), "") for base in bases]

    def loaded_files(self, root: str) -> list[str]:
        files = [os.path.join(root, name) for name in _INSTRUCTIONS]
        users = os.path.join(config_folder(), "copilot-instructions.md")
        return [*filter(os.path.isfile, [*files, users])]


def _call(payload: JsonObject) -> Event:
    tool = field(payload, "tool_name")
    server = "holdover" if tool.startswith("holdover-") else ""
    return call_event(tool, payload.get("tool_input"), server)


HOST = Copilot()
