"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from holdover.hosts.base import Host, Transcript
from holdover.hosts.claude_code.folders import config_folder, describe, loaded_files, skill_folders
from holdover.hosts.claude_code.tools import call_event
from holdover.hosts.claude_code.transcript import read_record, typed_words
from holdover.hosts.hook_events import EventType, HookEvent, Reply
from holdover.hosts.payloads import basic_event, field, nested_reply, table, total
from holdover.journal.events import ANSWER, PROMPT, Event

EVENT_TYPES = {
    "SessionStart": EventType.START,
    "UserPromptSubmit": EventType.PROMPT,
    "PreToolUse": EventType.TOOL,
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
    shell_variables = ("CLAUDECODE",)
    session_variable = "CLAUDE_CODE_SESSION_ID"

    def parse(self, payload: dict[str, Any], environ: Mapping[str, str]) -> HookEvent | None:
        hook_event = basic_event(payload, EVENT_TYPES, environ.get("CLAUDE_PROJECT_DIR", ""))
        if not hook_event or (
            hook_event.type == EventType.REPORT and not field(payload, "agent_type")
        ):
            return None  # the summariser ends like a subagent, but has no type
        if field(payload, "source") == "compact":
            hook_event.type = EventType.RESTORE
        hook_event.agent, hook_event.process = (
            field(payload, "agent_id"),
            environ.get("CLAUDE_PID", ""),
        )
        own_transcript = _transcript(hook_event.transcript, hook_event.agent)
        hook_event.transcript = field(payload, "agent_transcript_path") or own_transcript
        hook_event.carries_text = hook_event.type not in _MUTE
        hook_event.context_size = total(table(payload, "context_window"), "context_window_size")
        if hook_event.type == EventType.PROMPT:
            hook_event.prompt = typed_words(field(payload, "prompt"))
            hook_event.events.append(Event(PROMPT, hook_event.prompt))
        elif hook_event.type == EventType.TOOL:
            tool, key = field(payload, "tool_name"), field(payload, "tool_use_id")
            hook_event.call = call_event(tool, payload.get("tool_input"), key)
        elif hook_event.type in (EventType.STOP, EventType.REPORT):
            hook_event.answer = field(payload, "last_assistant_message")
            hook_event.events.append(Event(ANSWER, hook_event.answer))
        return hook_event

    def reply(self, hook_event: HookEvent | None, reply: Reply) -> str:
        return nested_reply(hook_event, reply)

    def read(self, record: dict[str, Any], state: dict[str, Any]) -> Iterable[Event]:
        return read_record(record, state)

    def may_hold_prompt(self, line: bytes) -> bool:
        if b'"tool_use_id"' in line:
            return b"the user said:" in line or b'"answers"' in line
        return b'"user"' in line or b'"queue' in line

    def describe(self, path: str) -> Transcript | None:
        return describe(path)

    def transcript_patterns(self) -> list[tuple[str, str]]:
        projects = os.path.join(config_folder(), "projects")
        return [(projects, "*/*.jsonl"), (projects, "*/*/subagents/agent-*.jsonl")]

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        return skill_folders(root)

    def loaded_files(self, root: str) -> list[str]:
        return loaded_files(root)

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
