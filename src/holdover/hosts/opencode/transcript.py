"""OpenCode's messages, from its database or from `opencode export`, as events."""

import json
import os
from collections.abc import Iterator

from holdover.hosts import calls
from holdover.hosts.opencode import database
from holdover.hosts.opencode.tools import call_event
from holdover.hosts.opencode.version_2 import REFUSAL, as_version_1
from holdover.hosts.payloads import ADDITION, DENIAL, JsonObject, field, table, total
from holdover.hosts.transcript_files import load_document, unless_misshapen
from holdover.journal.events import (
    ANSWER,
    COMPACTION,
    DELEGATE,
    PROMPT,
    REASONING,
    REFUSED,
    RESULT,
    REWIND,
    SUMMARY,
    TASK,
    Event,
    parse_time,
)

_UNDOABLE = 50  # prompts
_REFUSALS = ("The user rejected permission", "The user has specified a rule", DENIAL, REFUSAL)


def read_conversation(path: str, state: JsonObject) -> Iterator[Event]:
    """The events in an export, or those that are new in a session of the database."""
    file, _, session = path.rpartition("#")
    if os.path.isfile(path):
        for message in (load_document(path) or {}).get("messages", ()):
            yield from unless_misshapen(read_message, message, state)
    elif os.path.isfile(file):
        yield from _undone(file, state)
        for row in database.messages(file, session, state.get("since", 0)):
            yield from unless_misshapen(_read_row, row, state)


def read_message(message: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one message. Its time is its key, since a fork gives it a new id."""
    if "type" in message:
        message = as_version_1(message["type"], message)
    info, parts = table(message, "info"), calls.objects(message.get("parts"))
    created = table(info, "time").get("created")
    if info.get("role") == "assistant":
        events = _summary(info, parts, state) if info.get("summary") else _step(info, parts, state)
    else:
        events = _prompt(parts, state)
    for event in events:
        event.at, event.key = parse_time(created), _key(created, event.key or event.kind)
        yield event


def _key(created: object, part: str) -> str:
    return f"opencode {created} {part}"


def _read_row(row: JsonObject, state: JsonObject) -> Iterator[Event]:
    if "type" in row:
        message = as_version_1(row["type"], json.loads(row["data"]))
    else:
        message = {"info": json.loads(row["info"]), "parts": [*map(json.loads, row["parts"])]}
    info = message["info"]
    if info["role"] == "assistant":
        state["since"] = row["created"]  # the last one may still be growing, so it is read again
    elif info["role"] == "user":
        prompts = state.get("prompts", {}) | {row["id"]: table(info, "time").get("created")}
        state["prompts"] = dict(list(prompts.items())[-_UNDOABLE:])
    return read_message(message, state)


def _undone(file: str, state: JsonObject) -> Iterator[Event]:
    """OpenCode deletes what /undo took back."""
    prompts = state.get("prompts", {})
    for message in database.missing(file, list(prompts)) if prompts else ():
        yield Event(REWIND, key=_key(prompts.pop(message), PROMPT))


def _prompt(parts: list[JsonObject], state: JsonObject) -> Iterator[Event]:
    typed = [part for part in parts if not part.get("synthetic") and not part.get("ignored")]
    text = calls.text_of([part for part in typed if part.get("type") == "text"])
    # `opencode run` puts an argument that has spaces in quotation marks.
    if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('\\"', ""):
        text = text[1:-1].replace('\\"', '"')
    yield Event(TASK if state.get("agent") else PROMPT, text)


def _summary(info: JsonObject, parts: list[JsonObject], state: JsonObject) -> Iterator[Event]:
    if info.get("finish") and not info.get("error"):
        state["tokens"] = 0
        yield Event(COMPACTION, tokens=state.get("last_tokens", 0))
        yield Event(SUMMARY, calls.text_of([p for p in parts if p.get("type") == "text"]))


def _step(info: JsonObject, parts: list[JsonObject], state: JsonObject) -> Iterator[Event]:
    usage = table(info, "tokens")
    tokens = total(usage, "input") + total(table(usage, "cache"), "read", "write")
    if tokens:
        state["tokens"] = state["last_tokens"] = tokens
    for number, part in enumerate(parts):
        if part.get("type") == "tool":
            yield from _call(part, tokens)
        elif part.get("type") in ("text", "reasoning"):
            kind = ANSWER if part["type"] == "text" else REASONING
            yield Event(kind, field(part, "text"), key=f"{kind} {number}", tokens=tokens)


def _report(output: str) -> str:
    """A subagent's own words, without the element around them."""
    if output.startswith("<subagent "):
        return output.partition(">")[2].rsplit("</subagent>", 1)[0].strip()
    return output.split("<task_result>", 1)[-1].rsplit("</task_result>", 1)[0].strip()


def _call(part: JsonObject, tokens: int) -> Iterator[Event]:
    progress, key = table(part, "state"), field(part, "callID")
    if progress.get("status") == "pending":
        return  # its arguments are still arriving
    call = call_event(field(part, "tool"), table(progress, "input"))
    call.key, call.tokens = key, tokens
    yield call
    details, error = table(progress, "metadata"), field(progress, "error")
    if error.startswith(_REFUSALS):
        yield Event(RESULT, error, key=key, status=REFUSED)
        is_users = not error.startswith((DENIAL, REFUSAL))
        said = error.partition("following feedback: ")[2] if is_users else ""
        yield Event(PROMPT, said, key=f"{key} refusal", data={"via": "refusal"})
    elif progress.get("status") in ("completed", "error"):
        output = error or field(progress, "output").partition(f"\n\n{ADDITION}")[0]
        if call.action == DELEGATE:
            output = _report(output)
        yield calls.result(key, output, failed=bool(error) or details.get("exit", 0) != 0)
    if part.get("tool") == "question":
        questions = calls.objects(table(progress, "input").get("questions"))
        for question, chosen in zip(questions, details.get("answers") or (), strict=False):
            data = {"via": "answer", "regarding": field(question, "question")}
            yield Event(PROMPT, ", ".join(chosen), key=f"{key} {data['regarding']}", data=data)
