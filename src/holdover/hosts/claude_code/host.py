"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os

from holdover.hosts import signals
from holdover.hosts.base import Host, Transcript
from holdover.hosts.payloads import basic_signal, field, nested_reply, table, total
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
        signal = basic_signal(payload, OCCASIONS, environ.get("CLAUDE_PROJECT_DIR", ""))
        if not signal or (signal.occasion == signals.REPORT and not field(payload, "agent_type")):
            return None  # the summariser ends like a subagent, but has no type
        if field(payload, "source") == "compact":
            signal.occasion = signals.RESTORE
        signal.agent, signal.process = field(payload, "agent_id"), environ.get("CLAUDE_PID", "")
        own_transcript = _transcript(signal.transcript, signal.agent)
        signal.transcript = field(payload, "agent_transcript_path") or own_transcript
        signal.carries_text = signal.occasion not in _MUTE
        signal.context_size = total(table(payload, "context_window"), "context_window_size")
        if signal.occasion == signals.PROMPT:
            from holdover.hosts.claude_code.speech import typed_words

            signal.prompt = typed_words(field(payload, "prompt"))
            signal.events.append(Event(PROMPT, signal.prompt))
        elif signal.occasion == signals.TOOL:
            from holdover.hosts.claude_code.tools import call_event

            tool, key = field(payload, "tool_name"), field(payload, "tool_use_id")
            signal.call = call_event(tool, payload.get("tool_input"), key)
        elif signal.occasion in (signals.STOP, signals.REPORT):
            signal.answer = field(payload, "last_assistant_message")
            signal.events.append(Event(ANSWER, signal.answer))
        return signal

    def reply(self, signal: Signal | None, reply: Reply) -> str:
        return nested_reply(signal, reply)

    def read(self, record: dict[str, Any], state: dict[str, Any]) -> Iterable[Event]:
        from holdover.hosts.claude_code.transcript import read_record

        return read_record(record, state)

    def may_hold_prompt(self, line: bytes) -> bool:
        if b'"tool_use_id"' in line:
            return b"the user said:" in line or b'"answers"' in line
        return b'"user"' in line or b'"queue' in line

    def describe(self, path: str) -> Transcript | None:
        from holdover.hosts.claude_code.folders import describe

        return describe(path)

    def transcript_patterns(self) -> list[tuple[str, str]]:
        from holdover.hosts.claude_code.folders import config_folder

        projects = os.path.join(config_folder(), "projects")
        return [(projects, "*/*.jsonl"), (projects, "*/*/subagents/agent-*.jsonl")]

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
