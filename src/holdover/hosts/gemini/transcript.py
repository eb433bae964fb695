"""Parsing a Gemini CLI transcript into events: JSON Lines, or in older versions one document.

A message is written again, under the same id, whenever it changes. Its events keep their keys,
so the journal takes each once.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from holdover.hosts import calls
from holdover.hosts.base import Transcript
from holdover.hosts.gemini.tools import call_event
from holdover.hosts.payloads import JsonObject, field, table, total
from holdover.hosts.transcript_files import first_records, load_document, unless_misshapen
from holdover.journal import events
from holdover.journal.events import Event, parse_time

_ENDINGS = {"success": events.OK, "error": events.FAILED, "cancelled": events.REFUSED}
_TRAILERS = (
    "Exit Code: ",
    "Signal: ",
    "Background PIDs: ",
    "Process Group PGID: ",
    "Error: (none)",
)

SNAPSHOT = "<state_snapshot>"
_HOST_OPENINGS = (
    "<session_context>",
    "System: Please continue.",
    "System: Potential loop detected",
    "Here is the user's editor context as a JSON object",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:",
)
_ATTACHED_FILES = "--- Content from referenced files ---"


def describe(path: str) -> Transcript | None:
    """Whose conversation a file holds, if it is a chat."""
    header = load_document(path) or next(first_records(path, 3), {})
    if not field(header, "sessionId") or "projectHash" not in header:
        return None
    folder, session = _project_folder(path, field(header, "projectHash")), header["sessionId"]
    if header.get("kind") == "subagent":
        return Transcript(path, os.path.basename(os.path.dirname(path)), folder, session)
    return Transcript(path, session, folder)


def read_document(path: str, state: JsonObject) -> Iterator[Event] | None:
    """The events of a chat that is one document, else None. A file's name does not tell."""
    chat = load_document(path)
    return _new_events(chat["messages"], state) if chat else None


def typed_words(text: str) -> str:
    """What the person typed; '' if the host wrote it all."""
    text = without_hook_text(text).partition(_ATTACHED_FILES)[0].strip()
    return "" if text.startswith(_HOST_OPENINGS) else text


def without_hook_text(text: str) -> str:
    """A prompt or an output without what hooks added. The host escapes any tag inside that."""
    while True:
        head, closed, tail = text.rpartition("</hook_context>")
        before, opened, _ = head.rpartition("<hook_context>")
        if not (opened and closed):
            return text
        text = before + tail


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one record."""
    if "id" not in record:
        # When the host replaces its history, it names the session and then writes the messages
        # that it keeps under new ids. Any other update ends that run of copies.
        state["copying"] = "sessionId" in table(record, "$set")
        if "$rewindTo" in record:
            yield Event(events.REWIND, key=str(record["$rewindTo"]))
        return
    reader = _READERS.get(field(record, "type"))
    for event in reader(record, state) if reader else ():
        event.at = parse_time(record.get("timestamp"))
        event.key = event.key or f"{record['id']} {event.kind}"
        yield event


def _user(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = calls.text_of(record.get("displayContent") or record.get("content"))
    if state.get("copying") and SNAPSHOT in text:
        yield Event(events.COMPACTION, tokens=state.pop("last_tokens", 0))
        yield Event(events.SUMMARY, text)
        state["tokens"] = 0
    elif not state.get("copying") and not text.startswith(SNAPSHOT):
        kind = events.TASK if state.get("agent") else events.PROMPT
        yield Event(kind, typed_words(text), key=str(record["id"]))


def _model(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    if state.get("copying"):
        return
    if tokens := total(table(record, "tokens"), "input"):
        state["tokens"] = state["last_tokens"] = tokens
    thoughts = [field(thought, "description") for thought in calls.objects(record.get("thoughts"))]
    yield Event(events.REASONING, "\n".join(thoughts))
    yield Event(events.ANSWER, calls.text_of(record.get("content")), tokens=tokens)
    for made in calls.objects(record.get("toolCalls")):
        call = call_event(field(made, "name"), made.get("args"))
        key = f"{record['id']} {made.get('id')}"
        call.key, call.tokens = key, tokens
        yield call
        if made.get("status") in _ENDINGS:
            yield from _result(key, made)


_READERS = {"user": _user, "gemini": _model}


def _result(key: str, made: JsonObject) -> Iterator[Event]:
    parts = [table(part, "functionResponse") for part in calls.objects(made.get("result"))]
    texts = [calls.first_text(table(part, "response"), "error", "output") for part in parts]
    output = without_hook_text("\n".join(texts)).strip()
    output = output.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    result = Event(events.RESULT, output, key=key, status=_ENDINGS[made["status"]])
    if made["name"] == "run_shell_command" and result.status == events.OK:
        result = _shell_result(key, output)
    elif output.startswith("Tool execution blocked"):
        result.status = events.REFUSED
    yield result
    if made["name"] == "ask_user" and output.startswith('{"answers"'):
        answers = json.loads(output)["answers"]
        for number, question in enumerate(calls.objects(made["args"].get("questions"))):
            data = {"via": "answer", "regarding": field(question, "question")}
            words = field(answers, str(number))
            yield Event(events.PROMPT, words, key=f"{key} {number}", data=data)


def _shell_result(key: str, output: str) -> Event:
    """A command counts as a success whatever its exit code, which follows its output."""
    lines, failed = output.split("\n"), False
    while lines and lines[-1].startswith(_TRAILERS):
        label, _, value = lines.pop().partition(": ")
        failed |= label in ("Exit Code", "Signal") and value not in ("0", "(none)")
    text = "\n".join(lines)
    return calls.result(key, text.split("Output: ", 1)[-1], failed=failed)


def _new_events(messages: list[object], state: JsonObject) -> Iterator[Event]:
    # The last message that was read may have changed since.
    for place in range(min(state.get("reached", 0), len(messages)), len(messages)):
        state["reached"] = place
        yield from unless_misshapen(read_record, messages[place], state)


def _project_folder(path: str, fingerprint: str) -> str:
    """A chat has only a hash of its folder. Newer versions keep the folder's name nearby."""
    markers = (folder / ".project_root" for folder in Path(path).absolute().parents[1:3])
    if marker := next(filter(Path.is_file, markers), None):
        return os.fsdecode(marker.read_bytes()).strip()
    import hashlib  # it loads OpenSSL, which no hook needs

    for folder in (Path.cwd(), *Path.cwd().parents):
        if hashlib.sha256(bytes(folder)).hexdigest() == fingerprint:
            return str(folder)
    return ""
