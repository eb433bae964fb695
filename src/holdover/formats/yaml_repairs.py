"""Guesses at what the author of a line that is not valid YAML meant. None moves a line."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_ENTRY = re.compile(r"(?P<lead> *(?:- +)*)(?P<key>[\w$][\w.$/-]*:(?: +|$))?(?P<value>.*)")
_BLOCK_HEADER = re.compile(r"[|>][+-]?[0-9]?")
_ENTRIES_TRIED = 5

_AS_TEXT = "this value is not valid YAML and was read as plain text"
TEXT_AFTER_END = "this value does not end with the quote or bracket that closes it"
RUNS_ON = "this value is not valid YAML, and the lines below it were read as part of it"


class Repair(NamedTuple):
    """The lines after a repair, the index of the line that it mends, and what to tell the user."""

    lines: list[str]
    line_index: int
    cause: str
    cure: str


def repairs(lines: list[str], failed: int) -> Iterator[Repair]:
    """Repairs for a syntax error at a line index, the likeliest first."""
    if any(line.lstrip(" ").startswith("\t") for line in lines[failed : failed + 2]):
        spaced = [re.sub(r"^\s+", lambda gap: gap[0].replace("\t", "  "), line) for line in lines]
        yield Repair(spaced, failed, "it is indented with tabs", "indent with spaces")
    for index in range(failed, max(failed - 2, -1), -1):
        if _lacks_colon(lines, index):
            mended = [*lines[:index], lines[index].rstrip() + ":", *lines[index + 1 :]]
            yield Repair(mended, index, "a key has no colon", "add one")
    entries = [index for index in range(failed, -1, -1) if _is_entry(lines[index])]
    for index in entries[:_ENTRIES_TRIED]:
        if repair := _quoted(lines, index):
            yield repair


def _parts(line: str) -> tuple[str, str, str]:
    match = _ENTRY.match(line)
    assert match  # every part of the pattern is optional
    return match["lead"], match["key"] or "", match["value"].strip()


def _is_entry(line: str) -> bool:
    lead, key, _ = _parts(line)
    return bool(key or lead.strip())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lacks_colon(lines: list[str], index: int) -> bool:
    below = lines[index + 1] if index + 1 < len(lines) else ""
    is_word = re.fullmatch(r" *[\w-]+ *", lines[index])
    return bool(is_word) and _is_entry(below) and _indent(below) > _indent(lines[index])


def _quoted(lines: list[str], index: int) -> Repair | None:
    lead, key, value = _parts(lines[index])
    is_block = bool(_BLOCK_HEADER.fullmatch(value))
    end = index + 1
    while end < len(lines) and _continues(lines[end], len(lead), is_block):
        end += 1
    pieces = [line.strip() for line in ["" if is_block else value, *lines[index + 1 : end]]]
    text = ("\n" if value.startswith("|") else " ").join(filter(None, pieces))
    if not text:
        return None
    meaning = _meaning(text)
    cause = TEXT_AFTER_END if meaning == text and text[0] in "[{'\"" else _AS_TEXT
    mended = (f"{lead}{key.strip()} " if key else lead) + json.dumps(meaning, ensure_ascii=False)
    quoted = [*lines[:index], mended, *[""] * (end - index - 1), *lines[end:]]
    return Repair(quoted, index, RUNS_ON if any(pieces[1:]) else cause, "put it in single quotes")


def _continues(line: str, indent: int, is_block: bool) -> bool:
    if is_block and _indent(line) > indent:
        return True
    return not (_is_entry(line) or line.startswith(("---", "...")) or line.lstrip()[:1] == "#")


def _meaning(text: str) -> str | list[str]:
    if text.startswith("[") and (entries := _flow_entries(text)) is not None:
        return [_unquoted(entry.strip()) for entry in entries if entry.strip()]
    return _unquoted(text)


def _flow_entries(text: str) -> list[str] | None:
    """The entries of `[a, b]`, closed or not; None when it is unclear where it ends."""
    entries, depth = [""], 0
    for position, character in enumerate(text[1:], 2):
        depth += (character in "[{(") - (character in "]})")
        if depth < 0:
            return entries if text[position:].strip()[:1] in ("", "#") else None
        if character == "," and depth == 0:
            entries.append("")
        else:
            entries[-1] += character
    return None if "]" in text else entries


def _unquoted(text: str) -> str:
    quote = text[0]
    if quote not in "'\"":
        return text
    if closed := re.fullmatch(rf"{quote}(.*){quote}(?: +#.*)?", text):
        return closed[1]
    return text if quote in text[1:] else text[1:]
