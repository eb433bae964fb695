"""Finding pi's and OpenClaw's transcripts and parsing them into events. They have no hooks."""

import os
import re
from collections.abc import Iterator

from holdover.hosts import calls
from holdover.hosts.base import Host, Transcript
from holdover.hosts.payloads import JsonObject, field, table, total
from holdover.hosts.transcript_files import first_records
from holdover.journal import events
from holdover.journal.events import Event, parse_time

# Each tool's action, and the arguments that may say what it acts on.
_PLAIN = {
    "bash": (events.SHELL, "command"),
    "exec": (events.SHELL, "command"),
    "read": (events.READ, "path", "file_path"),
    "grep": (events.SEARCH, "pattern"),
    "find": (events.SEARCH, "pattern"),
    "web_fetch": (events.FETCH, "url"),
    "web_search": (events.FETCH, "query"),
}
# Turns that OpenClaw begins by itself, in the user's name.
_HOST_OPENINGS = (
    "A new session was started via",
    "Pre-compaction memory flush",
    "Read HEARTBEAT.md",
    "[cron:",
    "[System Message]",
)
# What it puts before a message that came through a chat channel.
_ENVELOPE = r"(?s)\A(?:System: \[[^\n]*\n+|[^\n]*\(untrusted[^\n]*:\n```json\n.*?\n```\s*)+"


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one entry. Those of older versions have no id."""
    message = table(record, "message")
    reader = _READERS.get(field(message, "role") or field(record, "type"))
    for number, event in enumerate(reader(message or record, state) if reader else ()):
        event.at = parse_time(record.get("timestamp"))
        event.key = event.key or f"{record.get('id')} {event.at} {event.kind} {number}"
        if event.kind == events.PROMPT and "parentId" in record:
            event.data["after"] = record["parentId"]  # entries form a tree
        yield event


def _user(message: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = re.sub(_ENVELOPE, "", calls.text_of(message.get("content")).strip())
    if not text.startswith(_HOST_OPENINGS):
        yield Event(events.PROMPT, text)


def _assistant(message: JsonObject, state: JsonObject) -> Iterator[Event]:
    if message.get("model") == "delivery-mirror":
        return  # OpenClaw's copy of what it sent to a channel
    usage = table(message, "usage")
    tokens = total(usage, "input", "cacheRead", "cacheWrite")
    if tokens:
        state["tokens"] = tokens
    for block in calls.objects(message.get("content")):
        if block.get("type") == "text":
            yield Event(events.ANSWER, field(block, "text"), tokens=tokens)
        elif block.get("type") == "thinking":
            yield Event(events.REASONING, field(block, "thinking"))
        elif block.get("type") == "toolCall":
            call = _call_event(field(block, "name"), table(block, "arguments"))
            call.key, call.tokens = field(block, "id"), tokens
            yield call


def _result(message: JsonObject, state: JsonObject) -> Iterator[Event]:
    details = table(message, "details")
    if details.get("status") != "running":
        failed = (
            message.get("isError")
            or details.get("exitCode")
            or details.get("status") in ("error", "failed")
        )
        output = calls.text_of(message.get("content"))
        yield calls.result(field(message, "toolCallId"), output, failed=bool(failed))


def _compaction(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    state["tokens"] = 0
    yield Event(events.COMPACTION, tokens=total(record, "tokensBefore"))
    yield Event(events.SUMMARY, field(record, "summary"))


def _call_event(tool: str, arguments: JsonObject) -> Event:
    if tool in _PLAIN:
        return calls.call_by_table(tool, arguments, _PLAIN[tool])
    if tool == "apply_patch":
        return calls.patch_call(tool, calls.first_text(arguments, "input"))
    if tool not in ("edit", "write"):
        return calls.other_call(tool, arguments)
    path = calls.first_text(arguments, "path", "file_path")
    edits = calls.objects(arguments.get("edits")) or [arguments]
    texts = [calls.first_text(edit, "newText", "new_string", "content") for edit in edits]
    return calls.edit_call(tool, [(path, "", text) for text in texts])


_READERS = {
    "user": _user,
    "assistant": _assistant,
    "toolResult": _result,
    "compaction": _compaction,
}


class Pi(Host):
    """The pi coding agent and OpenClaw, which share one format."""

    name = "pi"
    title = "pi or OpenClaw"

    read = staticmethod(read_record)

    def describe(self, path: str) -> Transcript | None:
        header = next(first_records(path, 3), {})
        if header.get("type") != "session" or not field(header, "id"):
            return None
        return Transcript(path, header["id"], field(header, "cwd"))

    def transcript_patterns(self) -> list[tuple[str, str]]:
        pi = os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"
        openclaw = os.environ.get("OPENCLAW_STATE_DIR") or "~/.openclaw"
        return [
            (os.path.expanduser(pi), "sessions/*/*.jsonl"),
            (os.path.expanduser(openclaw), "agents/*/sessions/*.jsonl"),
        ]


HOST = Pi()
