"""Real transcripts as lists of messages, in OpenAI's style or Anthropic's."""

import gzip
import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from holdover.hosts.registry import all_hosts
from holdover.hosts.transcript_files import parse_record
from holdover.journal import events as kinds
from holdover.journal.events import Event

COMPACTION = {"role": "compaction"}  # stands where the host compacted


def conversations(folder: Path) -> Iterator[list[Event]]:
    """The events of each transcript below a folder, packed with gzip or not."""
    for path in sorted(folder.rglob("*.json*")):
        with tempfile.TemporaryDirectory() as scratch:
            plain = Path(scratch, path.name.removesuffix(".gz"))
            content = path.read_bytes()
            plain.write_bytes(gzip.decompress(content) if path.suffix == ".gz" else content)
            if host := next((host for host in all_hosts() if host.describe(str(plain))), None):
                state = {"agent": ""}
                records = filter(None, map(parse_record, plain.read_bytes().splitlines()))
                lines = (event for record in records for event in host.read(record, state))
                yield list(host.read_whole(str(plain), state) or lines)


def as_messages(events: Iterable[Event], style: str) -> list[dict]:
    """A message for each prompt, summary, answer, call and result."""
    messages, open_calls = [], {}
    for event in events:
        if event.kind == kinds.COMPACTION:
            messages.append(COMPACTION)
        elif event.kind in (kinds.PROMPT, kinds.SUMMARY, kinds.ANSWER) and event.text:
            role = "assistant" if event.kind == kinds.ANSWER else "user"
            messages.append({"role": role, "content": event.text})
        elif event.kind == kinds.CALL:
            open_calls[event.key] = event
        elif event.kind == kinds.RESULT and event.key in open_calls:
            messages += STYLES[style](open_calls.pop(event.key), event)
    return messages


def is_result(message: dict) -> bool:
    """Whether a message carries a tool's result."""
    is_blocks = isinstance(message["content"], list)
    return message["role"] == "tool" or (message["role"] == "user" and is_blocks)


def _arguments(call: Event) -> dict[str, str]:
    name = {kinds.SHELL: "command", kinds.READ: "path", kinds.EDIT: "path"}.get(
        call.action, "input"
    )
    return {name: call.text}


def _openai(call: Event, result: Event) -> list[dict]:
    function = {"name": call.data["tool"], "arguments": json.dumps(_arguments(call))}
    calls = [{"id": call.key, "type": "function", "function": function}]
    return [
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "tool_call_id": call.key, "content": result.text},
    ]


def _anthropic(call: Event, result: Event) -> list[dict]:
    use = {"type": "tool_use", "id": call.key, "name": call.data["tool"], "input": _arguments(call)}
    block = {"type": "tool_result", "tool_use_id": call.key, "content": result.text}
    return [{"role": "assistant", "content": [use]}, {"role": "user", "content": [block]}]


STYLES = {"openai": _openai, "anthropic": _anthropic}
