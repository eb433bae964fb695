"""Edits JSON with comments in place, so that the user's comments and layout survive."""

import json
import re
from typing import Any, NamedTuple

STRING_OR_COMMENT = r'"(?:[^"\\\n]|\\.)*"|//[^\r\n]*|/\*[\s\S]*?\*/'


class _Member(NamedTuple):
    key: Any  # a name, or a place in a list
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    """The data in a document. Raises `json.JSONDecodeError`, with the true line and column."""
    return json.loads(_blank_comments(text))


def rewrite(text: str, data: Any) -> str:
    """The document changed to hold `data`, with every part that already agrees left as it is."""
    data = json.loads(json.dumps(data))
    while not _same(present := loads(text), data):
        text = _edit(text, _skip(_blank_comments(text), 0), present, data)
    return text


def _edit(text: str, start: int, old: Any, new: Any) -> str:
    """Mend the first difference between `new` and the value `old`, which begins at `start`."""
    plain = _blank_comments(text)
    end = json.JSONDecoder().raw_decode(plain, start)[1]
    if type(old) is not type(new) or not isinstance(old, dict | list):
        return text[:start] + _render(text, new, _margin(text, start)) + text[end:]
    members = _members(plain, start)
    present, wanted = (v if isinstance(v, dict) else dict(enumerate(v)) for v in (old, new))
    # Of two members with one key, the last counts.
    for key, member in {member.key: member for member in members}.items():
        if key in wanted and _same(present[key], wanted[key]):
            continue
        if key not in wanted or (isinstance(old, list) and len(old) > len(new)):
            return _remove(text, member, start, end)
        return _edit(text, member.value_start, present[key], wanted[key])
    key = next(key for key in wanted if key not in present)
    margin = _margin(text, members[-1].start) if members else _margin(text, start) + _indent(text)
    name = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
    addition = _newline(text) + margin + name + _render(text, wanted[key], margin)
    # After any comment on the last member, which stays with it.
    at = len(text[: end - 1].rstrip())
    if members:
        return f"{text[: members[-1].end]},{text[members[-1].end : at]}{addition}{text[at:]}"
    closing = "" if "\n" in text[at:end] else _newline(text) + _margin(text, start)
    return text[:at] + addition + closing + text[at:]


def _remove(text: str, member: _Member, start: int, end: int) -> str:
    plain = _blank_comments(text)
    head, tail = text[: member.start], text[member.end :]
    before, after = len(plain[: member.start].rstrip()) - 1, _skip(plain, member.end)
    if plain[after] == ",":
        tail = text[member.end : after] + text[after + 1 :]
    elif plain[before] == ",":
        head = text[:before] + text[before + 1 : member.start]
    elif not (text[start + 1 : member.start] + text[member.end : end - 1]).strip():
        return text[: start + 1] + text[end - 1 :]
    # The line break before the member may be what ends a comment.
    ends_comment = "//" in head.rstrip().rpartition("\n")[2] and not re.match(r"[ \t]*\r?\n", tail)
    return (head if ends_comment else head.rstrip()) + tail


def _members(plain: str, start: int) -> list[_Member]:
    decode = json.JSONDecoder().raw_decode
    members: list[_Member] = []
    at = _skip(plain, start + 1)
    while plain[at] not in "]}":
        key, value_start = len(members), at
        if plain[start] == "{":
            key, key_end = decode(plain, at)
            value_start = _skip(plain, plain.index(":", key_end) + 1)
        members.append(_Member(key, at, value_start, decode(plain, value_start)[1]))
        at = _skip(plain, members[-1].end)
        at = _skip(plain, at + 1) if plain[at] == "," else at
    return members


def _blank_comments(text: str) -> str:
    """Plain JSON in which everything keeps its place."""
    return re.sub(
        STRING_OR_COMMENT, lambda m: m[0] if m[0][0] == '"' else re.sub(r"[^\n]", " ", m[0]), text
    )


def _same(one: Any, other: Any) -> bool:
    # Unlike ==, this tells 1 from true, and finds NaN equal to itself.
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def _skip(plain: str, at: int) -> int:
    return len(plain) - len(plain[at:].lstrip())


def _render(text: str, value: Any, margin: str) -> str:
    lines = json.dumps(value, indent=_indent(text), ensure_ascii=False)
    return lines.replace("\n", _newline(text) + margin)


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _indent(text: str) -> str:
    first = re.search(r'\n([ \t]+)"', text)
    return first[1] if first else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
