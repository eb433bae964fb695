"""The entries of pi's sessions, as events. OpenClaw's reader builds on this."""

import re
from collections.abc import Iterator

from holdover.hosts import calls
from holdover.hosts.payloads import ADDITION, DENIAL, JsonObject, field, table, total
from holdover.hosts.pi.tools import call_event, has_failed, without_exit_note
from holdover.journal import events
from holdover.journal.events import Event, parse_time
from holdover.store.ids import stable_id

_SKILL = r'(?s)<skill name="([^"]+)" location="[^"]+">\n.*?\n</skill>(?:\n\n|\Z)'
# Older versions of OpenClaw wrote files that may pass for pi's. They begin these turns themselves.
HOST_OPENINGS = (
    "A new session was started via",
    "Pre-compaction memory flush",
    "Read HEARTBEAT.md",
    "[System Message]",
)
# What they put before a message that came through a chat channel.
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


def read_prompt(text: str) -> Iterator[Event]:
    """The events in a message from the user: their words, and a skill that they named."""
    text = without_envelope(text)
    skill = re.match(_SKILL, text) if text.startswith("<skill ") else None
    if not text.startswith(HOST_OPENINGS):
        yield Event(events.PROMPT, text[skill.end() :] if skill else text)
    if skill:
        call = calls.plain_call("skill", events.SKILL, skill[1])
        call.status = events.OK
        yield call


def without_envelope(text: str) -> str:
    """A message without the channel's notes before it."""
    return re.sub(_ENVELOPE, "", text.strip())


def _user(message: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = calls.text_of(message.get("content"))
    if (sent := state.get("not_typed")) and stable_id(text) in sent:
        sent.remove(stable_id(text))
        yield Event(events.TASK, text)
    else:
        yield from read_prompt(text)


def _custom(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """pi stores an extension's message like the user's, so our extension notes it first."""
    if record.get("customType") == "holdover":
        text = field(table(record, "data"), "notTyped")
        state["not_typed"] = [*state.get("not_typed", ())[-20:], stable_id(text)]
    return iter(())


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
            call = call_event(field(block, "name"), table(block, "arguments"))
            call.key, call.tokens = field(block, "id"), tokens
            yield call


def _result(message: JsonObject, state: JsonObject) -> Iterator[Event]:
    if table(message, "details").get("status") != "running":
        failed = bool(message.get("isError")) or has_failed(message)
        output = calls.text_of(message.get("content")).partition(f"\n{ADDITION}")[0]
        result = calls.result(
            field(message, "toolCallId"), without_exit_note(output), failed=failed
        )
        if failed and output.startswith(DENIAL):
            result.status = events.REFUSED
        yield result


def _compaction(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    state["tokens"] = 0
    yield Event(events.COMPACTION, tokens=total(record, "tokensBefore"))
    yield Event(events.SUMMARY, field(record, "summary"))


_READERS = {
    "user": _user,
    "assistant": _assistant,
    "toolResult": _result,
    "compaction": _compaction,
    "custom": _custom,
}
