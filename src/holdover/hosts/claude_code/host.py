"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import json
import os

from holdover.hosts import signals
from holdover.hosts.base import Host, Transcript
from holdover.hosts.signals import Reply, Signal
from holdover.journal.events import ANSWER, PROMPT, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from holdover.hosts.setup import Installer

OCCASIONS = {
    "SessionStart": signals.START,
    "UserPromptSubmit": signals.PROMPT,
    "PreToolUse": signals.TOOL,
    "Stop": signals.STOP,
    "SubagentStart": signals.SUBAGENT,
    "SubagentStop": signals.REPORT,
    "PreCompact": signals.COMPACTING,
    "SessionEnd": signals.END,
}
# Text on a stop would force another turn, and on the others it is an error.
_MUTE = (signals.STOP, signals.REPORT, signals.COMPACTING, signals.END)
_COMPACTION_MARGIN = 33_000  # tokens that the host keeps free below its set window


class ClaudeCode(Host):
    """Anthropic's Claude Code."""

    name = "claude-code"
    title = "Claude Code"
    shell_variables = ("CLAUDECODE",)
    session_variable = "CLAUDE_CODE_SESSION_ID"

    def parse(self, payload: dict[str, Any], environ: Mapping[str, str]) -> Signal | None:
        def field(name: str) -> str:
            value = payload.get(name)
            return value if isinstance(value, str) else ""

        if not field("hook_event_name") or not field("session_id"):
            raise ValueError("the payload has no hook_event_name or session_id")
        occasion = OCCASIONS.get(field("hook_event_name"))
        is_summariser = occasion == signals.REPORT and not field("agent_type")
        if not occasion or is_summariser:
            return None
        if field("source") == "compact":
            occasion = signals.RESTORE
        folder = environ.get("CLAUDE_PROJECT_DIR") or field("cwd") or "."
        signal = Signal(occasion, field("session_id"), folder, payload)
        signal.agent, signal.cwd = field("agent_id"), field("cwd") or folder
        signal.transcript = _transcript(field("transcript_path"), signal.agent)
        signal.transcript = field("agent_transcript_path") or signal.transcript
        signal.process = environ.get("CLAUDE_PID", "")
        signal.reason = field("source") or field("reason")
        signal.carries_text = occasion not in _MUTE
        if isinstance(window := payload.get("context_window"), dict):
            signal.context_size = int(window.get("context_window_size") or 0)
        if occasion == signals.PROMPT:
            from holdover.hosts.claude_code.speech import typed_words

            signal.prompt = typed_words(field("prompt"))
            signal.events.append(Event(PROMPT, signal.prompt))
        elif occasion == signals.TOOL:
            from holdover.hosts.claude_code.tools import call_event

            arguments = payload.get("tool_input")
            signal.call = call_event(field("tool_name"), arguments, field("tool_use_id"))
        elif occasion in (signals.STOP, signals.REPORT):
            signal.answer = field("last_assistant_message")
            signal.events.append(Event(ANSWER, signal.answer))
        return signal

    def reply(self, signal: Signal | None, reply: Reply) -> str:
        output: dict[str, Any] = {"systemMessage": reply.notice} if reply.notice else {}
        specific = {"additionalContext": reply.context} if reply.context else {}
        if reply.denial:
            specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
        if signal and specific:
            event = signal.payload["hook_event_name"]
            output["hookSpecificOutput"] = {"hookEventName": event, **specific}
        return json.dumps(output) if output else ""

    def read(self, record: dict[str, Any], state: dict[str, Any]) -> Iterable[Event]:
        from holdover.hosts.claude_code.transcript import read_record

        return read_record(record, state)

    def may_hold_prompt(self, line: bytes) -> bool:
        if b'"tool_use_id"' in line:
            return b"the user said:" in line or b'"answers"' in line
        return b'"user"' in line or b'"queued_command"' in line

    def describe(self, path: str) -> Transcript | None:
        from holdover.hosts.claude_code.folders import describe

        return describe(path)

    def transcripts(self) -> Iterable[Transcript]:
        from holdover.hosts.claude_code.folders import transcripts

        return transcripts()

    def installer(self) -> Installer:
        from holdover.hosts.claude_code.install import ClaudeCodeInstaller

        return ClaudeCodeInstaller()

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        from holdover.hosts.claude_code.folders import skill_folders

        return skill_folders(root)

    def loaded_files(self, root: str) -> list[str]:
        from holdover.hosts.claude_code.folders import loaded_files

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
