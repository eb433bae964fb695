"""Claude Code's hook payloads and replies."""

import os
from collections.abc import Mapping
from typing import Any

from holdover.hosts.base import Host
from holdover.hosts.claude_code.folders import (
    config_folder,
    describe,
    loaded_files,
    loaded_length,
    recorded_version,
    skill_folders,
)
from holdover.hosts.claude_code.tools import call_event
from holdover.hosts.claude_code.transcript import read_record, typed_words
from holdover.hosts.editors import is_from_editor
from holdover.hosts.hook_events import EventType, HookEvent
from holdover.hosts.payloads import (
    JsonObject,
    basic_event,
    field,
    finished_command,
    nested_reply,
    table,
    total,
)
from holdover.journal.events import ANSWER, FAILED, PROMPT, Event

EVENT_TYPES = {
    "SessionStart": EventType.START,
    "UserPromptSubmit": EventType.PROMPT,
    "PreToolUse": EventType.TOOL,
    "PostToolUseFailure": EventType.OUTCOME,
    "Stop": EventType.STOP,
    "SubagentStart": EventType.SUBAGENT,
    "SubagentStop": EventType.REPORT,
    "PreCompact": EventType.COMPACTING,
    "SessionEnd": EventType.END,
}
# Text on a stop would force another turn, and on the others it is an error.
_MUTE = (EventType.STOP, EventType.REPORT, EventType.COMPACTING, EventType.END)
_COMPACTION_MARGIN = 33_000  # tokens that the host keeps free below its set window


class ClaudeCode(Host):
    """Anthropic's Claude Code."""

    name = "claude-code"
    title = "Claude Code"
    command = "claude"
    tested = (("@anthropic-ai/claude-code", "2.1.358"),)
    can_ask = restores_git_status = True
    shell_variables = ("CLAUDECODE",)
    session_variable = "CLAUDE_CODE_SESSION_ID"

    reply = staticmethod(nested_reply)
    read = staticmethod(read_record)
    describe = staticmethod(describe)
    skill_folders = staticmethod(skill_folders)
    loaded_files = staticmethod(loaded_files)
    loaded_length = staticmethod(loaded_length)
    recorded_version = staticmethod(recorded_version)

    def is_caller(self, environ: Mapping[str, str]) -> bool:
        # Cursor appends its payload to the command line, where ours never gets it.
        return "CURSOR_VERSION" not in environ or "CLAUDECODE" in environ

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        if is_from_editor(payload):
            return None
        event = basic_event(payload, EVENT_TYPES, environ.get("CLAUDE_PROJECT_DIR", ""))
        if not event or (event.type == EventType.REPORT and not field(payload, "agent_type")):
            return None  # the summariser ends like a subagent, but has no type
        if field(payload, "source") == "compact":
            event.type = EventType.RESTORE
        event.agent, event.process = field(payload, "agent_id"), environ.get("CLAUDE_PID", "")
        own_transcript = _transcript(event.transcript, event.agent)
        event.transcript = field(payload, "agent_transcript_path") or own_transcript
        event.carries_text = event.type not in _MUTE
        event.context_size = total(table(payload, "context_window"), "context_window_size")
        if event.type == EventType.PROMPT:
            event.prompt = typed_words(field(payload, "prompt"))
            event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.TOOL:
            tool, key = field(payload, "tool_name"), field(payload, "tool_use_id")
            event.call = call_event(tool, payload.get("tool_input"), key)
        elif event.type == EventType.OUTCOME:
            call = call_event(field(payload, "tool_name"), payload.get("tool_input"), "")
            event.finished = finished_command(call, field(payload, "error"), FAILED)
        elif event.type in (EventType.STOP, EventType.REPORT):
            event.answer = field(payload, "last_assistant_message")
            event.events.append(Event(ANSWER, event.answer))
        return event

    def may_hold_prompt(self, line: bytes) -> bool:
        if b'"tool_use_id"' in line:
            return b"the user said:" in line or b'"answers"' in line
        return b'"user"' in line or b'"queue' in line

    def transcript_patterns(self) -> list[tuple[str, str]]:
        projects = os.path.join(config_folder(), "projects")
        return [(projects, "*/*.jsonl"), (projects, "*/*/subagents/agent-*.jsonl")]

    def compaction_point(self, environ: Mapping[str, str]) -> int:
        window = environ.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "")
        return max(0, int(window) - _COMPACTION_MARGIN) if window.isdecimal() else 0

    def mcp_caller(self, meta: Mapping[str, Any]) -> tuple[str, str]:
        return "", str(meta.get("claudecode/toolUseId", ""))


def _transcript(main: str, agent: str) -> str:
    """Inside a subagent the payload still names the parent's file."""
    if not agent or not main:
        return main
    return os.path.join(main.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")


HOST = ClaudeCode()
