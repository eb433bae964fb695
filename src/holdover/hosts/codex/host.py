"""Codex's hook payloads and replies."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from holdover.hosts.base import Host, Transcript
from holdover.hosts.codex.tools import call_event
from holdover.hosts.codex.transcript import (
    config_folder,
    may_hold_prompt,
    read_base,
    read_record,
    typed_words,
)
from holdover.hosts.hook_events import EventType, HookEvent
from holdover.hosts.payloads import (
    PROCESS_VARIABLE,
    JsonObject,
    basic_event,
    field,
    finished_command,
    nested_reply,
    table,
)
from holdover.hosts.transcript_files import COMPRESSED, first_records
from holdover.journal.events import ANSWER, PROMPT, Event

EVENT_TYPES = {
    "SessionStart": EventType.START,
    "UserPromptSubmit": EventType.PROMPT,
    "PreToolUse": EventType.TOOL,
    "PostToolUse": EventType.RESULT,
    "Stop": EventType.STOP,
    "SubagentStart": EventType.SUBAGENT,
    "SubagentStop": EventType.REPORT,
    "PreCompact": EventType.COMPACTING,
    "PostCompact": EventType.RESTORE,
    "SessionEnd": EventType.END,
}
_MUTE = (EventType.STOP, EventType.REPORT, EventType.COMPACTING, EventType.RESTORE, EventType.END)
_LONGEST_LOADED = 32 * 1024  # bytes of AGENTS.md, unless it is set otherwise


class Codex(Host):
    """OpenAI's Codex CLI."""

    name = "codex"
    title = "Codex"
    command = "codex"
    tested = (("@openai/codex", "0.177.3"),)
    keeps_prompts = True
    shell_variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX")
    session_variable = "CODEX_THREAD_ID"

    reply = staticmethod(nested_reply)
    may_hold_prompt = staticmethod(may_hold_prompt)

    def parse(self, payload: JsonObject, environ: Mapping[str, str]) -> HookEvent | None:
        if not (event := basic_event(payload, EVENT_TYPES)):
            return None
        event.agent = field(payload, "agent_id")
        if event.type == EventType.RESULT:
            call = call_event(field(payload, "tool_name"), table(payload, "tool_input"))
            event.finished = finished_command(call, field(payload, "tool_response"), "")
        # A subagent gets no SessionStart after its compaction, so its state follows a tool result.
        if event.type in (EventType.RESTORE, EventType.RESULT) and not event.agent:
            if not event.finished:
                return None
            event.type = EventType.OUTCOME
        event.process = environ.get(PROCESS_VARIABLE, "")
        event.carries_text = event.type not in _MUTE
        if event.reason == "compact":
            event.type = EventType.RESTORE
        elif event.type == EventType.PROMPT:
            if event.agent:
                return None  # the words are its parent's, and its rollout will have them
            event.prompt = typed_words(field(payload, "prompt"))
            event.events.append(Event(PROMPT, event.prompt))
        elif event.type == EventType.TOOL:
            event.call = call_event(field(payload, "tool_name"), table(payload, "tool_input"))
            event.call.key = field(payload, "tool_use_id")
        elif event.type in (EventType.STOP, EventType.REPORT):
            if event.type == EventType.REPORT:
                event.transcript = field(payload, "agent_transcript_path")
            event.answer = field(payload, "last_assistant_message")
            event.events.append(Event(ANSWER, event.answer))
        return event

    def read(self, record: JsonObject, state: JsonObject) -> Iterable[Event]:
        if record.get("type") == "session_meta" and record["payload"].get("history_base"):
            header = record["payload"]
            return [
                *read_base(header["history_base"], header["id"], state),
                *read_record(record, state),
            ]
        return read_record(record, state)

    def describe(self, path: str) -> Transcript | None:
        header = next(first_records(path, 3), {})
        about = table(header, "payload")
        if header.get("type") != "session_meta" or not field(about, "id"):
            return None
        spawn = table(table(table(about, "source"), "subagent"), "thread_spawn")
        session = field(about, "session_id") or field(spawn, "parent_thread_id") or about["id"]
        is_subagent = "subagent" in table(about, "source")
        return Transcript(path, session, field(about, "cwd"), about["id"] if is_subagent else "")

    def transcript_patterns(self) -> list[tuple[str, str]]:
        endings = (".jsonl", COMPRESSED)  # it compresses a rollout that has been idle
        return [(config_folder(), f"*sessions/**/rollout-*{ending}") for ending in endings]

    def recorded_version(self, path: str) -> str:
        return field(table(next(first_records(path, 3), {}), "payload"), "cli_version")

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

    def loaded_length(self, path: str, text: str) -> int:
        return len(text.encode()[:_LONGEST_LOADED].decode(errors="ignore"))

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
