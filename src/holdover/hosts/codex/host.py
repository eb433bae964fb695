"""Codex's hook payloads and replies."""

from __future__ import annotations

import os

from holdover.hosts import signals
from holdover.hosts.base import Host, Transcript
from holdover.hosts.payloads import PROCESS_VARIABLE, basic_signal, field, nested_reply, table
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
    "PostToolUse": signals.RESULT,
    "Stop": signals.STOP,
    "SubagentStart": signals.SUBAGENT,
    "SubagentStop": signals.REPORT,
    "PreCompact": signals.COMPACTING,
    "PostCompact": signals.RESTORE,
    "SessionEnd": signals.END,
}
_MUTE = (signals.STOP, signals.REPORT, signals.COMPACTING, signals.RESTORE, signals.END)
# A subagent gets no SessionStart after its compaction, so its state follows its next tool result.
_FOR_SUBAGENTS = (signals.RESTORE, signals.RESULT)


def config_folder() -> str:
    """The folder of the user's configuration and rollouts."""
    return os.environ.get("CODEX_HOME") or os.path.expanduser(os.path.join("~", ".codex"))


def typed_words(prompt: str) -> str:
    """A prompt without the open files and tabs that the editor extension lists before it."""
    if prompt.startswith(("# Context from my IDE", "# Files mentioned by the user")):
        return prompt.rpartition("## My request for Codex:")[2].strip()
    return prompt


class Codex(Host):
    """OpenAI's Codex CLI."""

    name = "codex"
    title = "Codex"
    keeps_prompts = True
    shell_variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX")
    session_variable = "CODEX_THREAD_ID"

    def parse(self, payload: dict[str, Any], environ: Mapping[str, str]) -> Signal | None:
        if not (signal := basic_signal(payload, OCCASIONS)):
            return None
        signal.agent = field(payload, "agent_id")
        if signal.occasion in _FOR_SUBAGENTS and not signal.agent:
            return None
        signal.process = environ.get(PROCESS_VARIABLE, "")
        signal.carries_text = signal.occasion not in _MUTE
        if signal.reason == "compact":
            signal.occasion = signals.RESTORE
        elif signal.occasion == signals.PROMPT:
            if signal.agent:
                return None  # the words are its parent's, and its rollout will have them
            signal.prompt = typed_words(field(payload, "prompt"))
            signal.events.append(Event(PROMPT, signal.prompt))
        elif signal.occasion == signals.TOOL:
            from holdover.hosts.codex.tools import call_event

            signal.call = call_event(field(payload, "tool_name"), table(payload, "tool_input"))
            signal.call.key = field(payload, "tool_use_id")
        elif signal.occasion in (signals.STOP, signals.REPORT):
            if signal.occasion == signals.REPORT:
                signal.transcript = field(payload, "agent_transcript_path")
            signal.answer = field(payload, "last_assistant_message")
            signal.events.append(Event(ANSWER, signal.answer))
        return signal

    def reply(self, signal: Signal | None, reply: Reply) -> str:
        return nested_reply(signal, reply)

    def read(self, record: dict[str, Any], state: dict[str, Any]) -> Iterable[Event]:
        from holdover.hosts.codex.rollout import read_record

        if record.get("type") == "session_meta" and record["payload"].get("history_base"):
            from holdover.hosts.codex.lineage import read_base

            header = record["payload"]
            return [
                *read_base(header["history_base"], header["id"], state),
                *read_record(record, state),
            ]
        return read_record(record, state)

    def may_hold_prompt(self, line: bytes) -> bool:
        return b'"user_message"' in line or b'"UserMessage"' in line

    def describe(self, path: str) -> Transcript | None:
        from holdover.hosts.lines import first_records

        header = next(first_records(path, 3), {})
        about = table(header, "payload")
        if header.get("type") != "session_meta" or not field(about, "id"):
            return None
        spawn = table(table(table(about, "source"), "subagent"), "thread_spawn")
        session = field(about, "session_id") or field(spawn, "parent_thread_id") or about["id"]
        is_subagent = "subagent" in table(about, "source")
        return Transcript(path, session, field(about, "cwd"), about["id"] if is_subagent else "")

    def transcript_patterns(self) -> list[tuple[str, str]]:
        return [(config_folder(), "*sessions/**/rollout-*.jsonl")]

    def installer(self) -> Installer:
        from holdover.hosts.codex.install import CodexInstaller

        return CodexInstaller()

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        shared = [os.path.join(base, ".agents") for base in (root, os.path.expanduser("~"))]
        bases = [*shared, os.path.join(root, ".codex"), config_folder()]
        return [(os.path.join(base, "skills"), "") for base in bases]

    def loaded_files(self, root: str) -> list[str]:
        files: list[str] = []
        for folder in (root, config_folder()):
            choices = (os.path.join(folder, name) for name in ("AGENTS.override.md", "AGENTS.md"))
            files += [*filter(os.path.isfile, choices)][:1]
        return files

    def compaction_point(self, environ: Mapping[str, str]) -> int:
        # One top-level number is not worth importing a TOML parser into a hook.
        try:
            with open(os.path.join(config_folder(), "config.toml"), "rb") as file:
                top_level = file.read().partition(b"\n[")[0]
        except OSError:
            return 0
        for line in top_level.splitlines():
            key, _, value = line.partition(b"#")[0].partition(b"=")
            value = value.strip().replace(b"_", b"")
            if key.strip() == b"model_auto_compact_token_limit" and value.isdigit():
                return int(value)
        return 0

    def mcp_caller(self, meta: Mapping[str, Any]) -> tuple[str, str]:
        return str(meta.get("sessionId") or meta.get("threadId") or ""), ""


HOST = Codex()
