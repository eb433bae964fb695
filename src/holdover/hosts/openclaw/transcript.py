"""OpenClaw's entries as events. They are in pi's format, with fields that say who spoke."""

import os
import re
from collections.abc import Iterator

from holdover.hosts import calls, speaker
from holdover.hosts.openclaw import database
from holdover.hosts.openclaw.tools import DISPATCHER, call_event
from holdover.hosts.payloads import ADDITION, JsonObject, field, table
from holdover.hosts.pi.tools import has_failed, without_exit_note
from holdover.hosts.pi.transcript import HOST_OPENINGS, without_envelope
from holdover.hosts.pi.transcript import read_record as read_common
from holdover.hosts.transcript_files import unless_misshapen
from holdover.journal import events
from holdover.journal.events import Event, parse_time

# These steer the host, and ask nothing of the agent.
_BUILT_IN = {
    *("/agents", "/approve", "/commands", "/compact", "/config", "/context", "/help", "/mcp"),
    *("/model", "/models", "/plugins", "/restart", "/session", "/status", "/stop", "/subagents"),
    *("/tasks", "/tools", "/usage", "/whoami"),
}
# So do these, unless a message follows them.
_BUILT_IN_ALONE = r"/(?:new|reset|(?:think|fast|verbose|reasoning|elevated)(?: \w+)?)"
_OWN_MODELS = ("delivery-mirror", "gateway-injected")  # its copies of replies, and its own notes


def read_conversation(path: str, state: JsonObject) -> Iterator[Event] | None:
    """What is new in a conversation of the database; None for a file of an older version."""
    file, *place = path.rsplit("#", 2)
    if os.path.isfile(path) or len(place) != 2 or not os.path.isfile(file):
        return None
    return _read_on(file, place[0], int(place[1]), state)


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one entry."""
    message = table(record, "message")
    role, blocks = field(message, "role"), calls.objects(message.get("content"))
    if message.get("customType") == "openclaw.nested-tool.v1":
        yield from _nested_call(table(message, "details"), parse_time(record.get("timestamp")))
    elif role == "user":
        words = without_envelope(calls.text_of(message.get("content")))
        if state.get("agent"):
            words = words.split("\n[Subagent Task]\n", 1)[-1].rsplit("\n\nBegin. ", 1)[0]
        for event in read_common(record | {"message": message | {"content": words}}, state):
            if event.kind == events.PROMPT:
                event.kind = _kind(message, words, state)
            yield event
    elif role == "toolResult":
        yield from _result(field(message, "toolCallId"), message, message.get("isError"))
    elif message.get("model") not in _OWN_MODELS:
        used = {block.get("id"): block for block in blocks if block.get("type") == "toolCall"}
        for event in read_common(record, state):
            if not (block := used.get(event.key)):
                yield event
            elif block.get("name") != DISPATCHER:  # the call that it makes has its own entry
                call = call_event(field(block, "name"), table(block, "arguments"))
                call.key, call.at, call.tokens = event.key, event.at, event.tokens
                yield call


def _read_on(file: str, session: str, start: int, state: JsonObject) -> Iterator[Event]:
    """OpenClaw can rewrite a session, so reading starts again if the last entry has changed."""
    following = start
    if last := state.get("last"):
        present = next(database.entries(file, session, last[0]), ())
        following = last[0] + 1 if list(present[:2]) == last else start
    for number, created, record in database.entries(file, session, following):
        if number > start and record and record.get("type") == "reset":
            return
        yield from unless_misshapen(read_record, record, state)
        state["last"] = [number, created]


def _kind(message: JsonObject, words: str, state: JsonObject) -> str:
    """Only the owner's words are a prompt. Anyone else in a chat can set a task, but no rule."""
    if state.get("agent") or speaker.split_message(words)[0].kind == events.TASK:
        return events.TASK
    origin = field(table(message, "provenance"), "kind") or "external_user"
    if origin != "external_user" or message.get("display") is False:
        return events.NOTICE
    is_command = words.partition(" ")[0] in _BUILT_IN or re.fullmatch(_BUILT_IN_ALONE, words)
    if is_command or words.startswith(HOST_OPENINGS):
        return events.NOTICE
    is_stranger = table(message, "__openclaw").get("senderIsOwner") is False
    return events.TASK if is_stranger else events.PROMPT


def _nested_call(details: JsonObject, at: float) -> Iterator[Event]:
    call = call_event(field(details, "toolName"), table(details, "input"))
    call.key, call.at = field(details, "toolCallId"), at
    yield call
    yield from _result(call.key, table(details, "result"), details.get("isError"))


def _result(key: str, result: JsonObject, is_error: object) -> Iterator[Event]:
    content, status = result.get("content"), field(table(result, "details"), "status")
    own = [block for block in calls.objects(content) if not _is_ours(block)]
    output = content if isinstance(content, str) else calls.text_of(own)
    ending = calls.result(
        key, without_exit_note(output), failed=bool(is_error) or has_failed(result)
    )
    ending.at = parse_time(result.get("timestamp"))
    if status == "blocked":
        ending.status = events.REFUSED
    elif status == "accepted":  # a subagent has been started; this is not what it found
        ending.text = ""
    if status != "running":
        yield ending


def _is_ours(block: JsonObject) -> bool:
    return field(block, "text").startswith(ADDITION)
