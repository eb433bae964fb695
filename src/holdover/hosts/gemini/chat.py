"""The records of a Gemini CLI chat, as events.

A message is written again, under the same id, whenever it changes. Its events keep their keys,
so the journal takes each once.
"""

from __future__ import annotations

import json

from holdover.hosts import calls
from holdover.hosts.gemini.speech import SNAPSHOT, typed_words, without_hook_text
from holdover.hosts.gemini.tools import call_event
from holdover.hosts.payloads import field, table, total
from holdover.journal import events as kinds
from holdover.journal.events import Event, parse_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Fields = dict[str, Any]

_ENDINGS = {"success": kinds.OK, "error": kinds.FAILED, "cancelled": kinds.REFUSED}
_TRAILERS = (
    "Exit Code: ",
    "Signal: ",
    "Background PIDs: ",
    "Process Group PGID: ",
    "Error: (none)",
)


def read_record(record: Fields, state: Fields) -> Iterator[Event]:
    """The events in one record."""
    if "id" not in record:
        # When the host replaces its history, it names the session and then writes the messages
        # that it keeps under new ids. Any other update ends that run of copies.
        state["copying"] = "sessionId" in table(record, "$set")
        if "$rewindTo" in record:
            yield Event(kinds.REWIND, key=str(record["$rewindTo"]))
        return
    reader = _READERS.get(field(record, "type"))
    for event in reader(record, state) if reader else ():
        event.at = parse_time(record.get("timestamp"))
        event.key = event.key or f"{record['id']} {event.kind}"
        yield event


def _user(record: Fields, state: Fields) -> Iterator[Event]:
    text = calls.text_of(record.get("displayContent") or record.get("content"))
    if state.get("copying") and SNAPSHOT in text:
        yield Event(kinds.COMPACTION, tokens=state.pop("last_tokens", 0))
        yield Event(kinds.SUMMARY, text)
        state["tokens"] = 0
    elif not state.get("copying") and not text.startswith(SNAPSHOT):
        kind = kinds.TASK if state.get("agent") else kinds.PROMPT
        yield Event(kind, typed_words(text), key=str(record["id"]))


def _model(record: Fields, state: Fields) -> Iterator[Event]:
    if state.get("copying"):
        return
    if tokens := total(table(record, "tokens"), "input"):
        state["tokens"] = state["last_tokens"] = tokens
    thoughts = [field(thought, "description") for thought in calls.objects(record.get("thoughts"))]
    yield Event(kinds.REASONING, "\n".join(thoughts))
    yield Event(kinds.ANSWER, calls.text_of(record.get("content")), tokens=tokens)
    for made in calls.objects(record.get("toolCalls")):
        call = call_event(field(made, "name"), made.get("args"))
        key = f"{record['id']} {made.get('id')}"
        call.key, call.tokens = key, tokens
        yield call
        if made.get("status") in _ENDINGS:
            yield from _result(key, made)


def _result(key: str, made: Fields) -> Iterator[Event]:
    parts = [table(part, "functionResponse") for part in calls.objects(made.get("result"))]
    texts = [calls.first_text(table(part, "response"), "error", "output") for part in parts]
    output = without_hook_text("\n".join(texts)).strip()
    output = output.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    result = Event(kinds.RESULT, output, key=key, status=_ENDINGS[made["status"]])
    if made["name"] == "run_shell_command" and result.status == kinds.OK:
        result = _shell_result(key, output)
    elif output.startswith("Tool execution blocked"):
        result.status = kinds.REFUSED
    yield result
    if made["name"] == "ask_user" and output.startswith('{"answers"'):
        answers = json.loads(output)["answers"]
        for number, question in enumerate(calls.objects(made["args"].get("questions"))):
            data = {"via": "answer", "regarding": field(question, "question")}
            words = field(answers, str(number))
            yield Event(kinds.PROMPT, words, key=f"{key} {number}", data=data)


def _shell_result(key: str, output: str) -> Event:
    """A command counts as a success whatever its exit code, which follows its output."""
    lines, failed = output.split("\n"), False
    while lines and lines[-1].startswith(_TRAILERS):
        label, _, value = lines.pop().partition(": ")
        failed |= label in ("Exit Code", "Signal") and value not in ("0", "(none)")
    text = "\n".join(lines)
    return calls.result(key, text.split("Output: ", 1)[-1], failed=failed)


_READERS = {"user": _user, "gemini": _model}
