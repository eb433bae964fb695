"""Parsing OpenAI's and Anthropic's chat messages, and placing the one with restored state."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from holdover.journal.events import parse_time
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id

USER, ASSISTANT, TOOL, SYSTEM = "user", "assistant", "tool", "system"
_ROLES = {
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(("assistant", "ai", "model"), ASSISTANT),
    **dict.fromkeys(("tool", "function"), TOOL),
    **dict.fromkeys(("system", "developer"), SYSTEM),
}
_CALLS = ("_call", "tool_use")  # how the type of a block ends
_RESULTS = ("_call_output", "tool_result")
OPENING, CLOSING = "<holdover-restored>", "</holdover-restored>"


@dataclass
class Call:
    """The model's use of a tool."""

    id: str
    tool: str
    arguments: Any


@dataclass
class Result:
    """What a tool returned. `id` is its call's."""

    id: str
    text: str
    failed: bool = False


@dataclass
class Message:
    """One entry of a list, whatever its style. `index` is its place there."""

    index: int
    role: str
    text: str = ""
    name: str = ""
    at: float = 0.0
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    compaction: str = ""  # the content of a provider's own record of a compaction
    restored: bool = False  # it holds text that Holdover inserted, which is not in `text`
    bare: bool = False  # it holds nothing else

    @property
    def is_prompt(self) -> bool:
        """Whether it opens an exchange."""
        return self.role == USER and not self.results

    @property
    def mark(self) -> str:
        """A textless name. Programs clear old results and reasoning, so those do not count."""
        calls = [f"{call.id} {call.tool} {call.id or call.arguments}" for call in self.calls]
        results = [
            result.id if result.id and result.id != self.name else result.text
            for result in self.results
        ]
        about = (self.role, self.name, repr(self.at), self.compaction[:2000])
        return stable_id(*about, self.text.strip(), *calls, *results)[:8]


def read_messages(messages: Iterable[object]) -> list[Message]:
    """Each entry of a list: a mapping, or an SDK's object with `model_dump`."""
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise HoldoverError("The messages are not a list; pass a list, even of one message")
    return [_read(index, _plain(entry)) for index, entry in enumerate(messages)]


def restored_message(text: str) -> dict[str, str]:
    """A message that every style accepts. The text cannot close the element that it is in."""
    text = text.replace(CLOSING, CLOSING.replace("/", "\\/"))
    return {"role": "user", "content": f"{OPENING}\n{text}\n{CLOSING}"}


def without_restored(text: str) -> str:
    """A text less what Holdover inserted, which a program may have merged into it or cut short."""
    if OPENING not in text:
        return text
    return re.sub(rf"(?s){OPENING}\n# .*?(?:\n{CLOSING}|\Z)", "", text).strip()


def safe_place(messages: list[Message], wanted: int) -> int:
    """The last place, up to the wanted one, that is not inside a reply or before its results."""
    for place in range(min(wanted, len(messages)), 0, -1):
        before, after = messages[place - 1], messages[place : place + 1]
        if before.calls or any(message.results for message in after):
            continue
        if before.role != "assistant" or all(message.is_prompt for message in after):
            return place
    return 0


def _read(index: int, entry: Any) -> Message:
    entry = entry if isinstance(entry, Mapping) else {}
    message = Message(index, _role(index, entry), at=_time(index, entry.get("timestamp")))
    if not entry.get("role") and str(entry.get("type")) not in _ROLES:
        _add_block(message, entry)  # the Responses API has calls and results beside its messages
        return message
    if "parts" in entry and "content" not in entry:
        cure = "convert it to OpenAI's or Anthropic's style"
        raise HoldoverError(f"Message {index + 1} has `parts` and no `content`; {cure}")
    message.name = str(entry.get("name") or "")
    if message.role == TOOL:
        answered = str(entry.get("tool_call_id") or message.name)
        output = _output(index, entry.get("content"))
        message.results.append(Result(answered, output, entry.get("status") == "error"))
        return message
    blocks = _blocks(index, entry.get("content"))
    for block in blocks:
        _add_block(message, block)
    message.calls += map(_call, _listed_calls(index, entry))
    message.reasoning += str(entry.get("reasoning_content") or "")
    text = _text(blocks)
    message.text = without_restored(text)
    message.restored = message.text != text
    message.bare = message.restored and not message.text and all("text" in b for b in blocks)
    return message


def _role(index: int, entry: Mapping[str, Any]) -> str:
    kind = str(entry.get("type") or "")
    if role := _ROLES.get(str(entry.get("role") or kind).lower()):
        return role
    if kind and kind != "message" and not entry.get("role"):
        return TOOL if kind.endswith(_RESULTS) else ASSISTANT
    cure = "give each message a `role` of user, assistant, tool or system, and a `content`"
    raise HoldoverError(f"Message {index + 1} has no known role; {cure}")


def _time(index: int, stamp: object) -> float:
    if stamp and not parse_time(stamp):
        cure = "use ISO 8601, a datetime, or seconds since 1970"
        raise HoldoverError(f"Message {index + 1} has the timestamp {stamp!r}; {cure}")
    return parse_time(stamp) if stamp else 0.0


def _blocks(index: int, content: object) -> list[Mapping[str, Any]]:
    if content is None or isinstance(content, str):
        content = [content or ""]
    if not isinstance(content, list | tuple):
        raise HoldoverError(f"Message {index + 1} has no text; give a string or a list of blocks")
    blocks = ({"text": block} if isinstance(block, str) else _plain(block) for block in content)
    return [block for block in blocks if isinstance(block, Mapping)]


def _add_block(message: Message, block: Mapping[str, Any]) -> None:
    kind = str(block.get("type"))
    if kind.endswith(_CALLS):
        message.calls.append(_call(block))
    elif kind.endswith(_RESULTS):
        answered = str(block.get("tool_use_id") or block.get("call_id") or "")
        text = _output(message.index, block.get("content", block.get("output")))
        message.results.append(Result(answered, text, bool(block.get("is_error"))))
    elif kind in ("thinking", "reasoning"):
        thought = block.get("thinking") or block.get("summary")
        message.reasoning += _text(_blocks(message.index, thought))
    elif kind == "compaction":
        message.compaction = str(block.get("content") or block.get("id") or kind)


def _listed_calls(index: int, entry: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    try:
        listed = map(_plain, [*(entry.get("tool_calls") or ()), entry.get("function_call")])
        return [{**c, **(c.get("function") or c.get("custom") or {})} for c in listed if c]
    except TypeError as error:
        cure = "give a list of calls, each with a `function` that has a `name` and `arguments`"
        raise HoldoverError(f"Message {index + 1} has faulty tool calls; {cure}") from error


def _output(index: int, output: object) -> str:
    """A tool's result, which programs also give as plain data."""
    is_text = output is None or isinstance(output, str | list | tuple)
    return _text(_blocks(index, output)) if is_text else _as_json(output)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _call(block: Mapping[str, Any]) -> Call:
    given = (block.get(name) for name in ("arguments", "input", "args", "action"))
    arguments: Any = next(filter(None, given), {})
    try:
        arguments = json.loads(arguments if isinstance(arguments, str) else _as_json(arguments))
    except (ValueError, RecursionError):  # models write broken JSON, and some tools take text
        arguments = str(arguments)
    tool = str(block.get("name") or str(block.get("type")).removesuffix("_call"))
    return Call(str(block.get("call_id") or block.get("id") or ""), tool, arguments)


def _text(blocks: list[Mapping[str, Any]]) -> str:
    return "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str))


def _plain(value: Any) -> Any:
    return value.model_dump() if hasattr(value, "model_dump") else value
