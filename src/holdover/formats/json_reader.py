"""JSON with the line of every value. Comments and trailing commas pass with a warning."""

import json
import re

from holdover.formats.document import MAX_DEPTH, Document, too_deep
from holdover.formats.errors import WARNING, Fault, FormatError

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])")
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}},\n]|[^\s\[\]{{}},:"]+')


def parse_json(text: str, file: str) -> Document:
    """The text's data. Raises FormatError, with the line, when it is really broken."""
    document = Document(file)
    text = _blanked(text, _COMMENT, "a comment", document)
    text = _blanked(text, _TRAILING_COMMA, "a trailing comma", document)
    try:
        document.data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        cure = "check the commas, quotes and braces up to this line"
        raise FormatError(file, error.lineno, cause, cure) from error
    except RecursionError as error:
        raise too_deep(file, 1) from error
    except ValueError as error:
        raise FormatError(file, 1, "a number in it is too long", "shorten it") from error
    _locate(text, document)
    return document


def _blanked(text: str, pattern: re.Pattern[str], what: str, document: Document) -> str:
    first = next((match for match in pattern.finditer(text) if match[1]), None)
    if first is None:
        return text
    line = text.count("\n", 0, first.start()) + 1
    document.faults.append(Fault(document.file, line, WARNING, f"{what} is not JSON", "remove it"))
    return pattern.sub(lambda match: re.sub(".", " ", match[0]) if match[1] else match[0], text)


def _locate(text: str, document: Document) -> None:
    place: list[str | int] = []
    line, wants_key = 1, False
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in "]}":
            del place[-1:]
            wants_key = False
        elif token == ",":
            if place and isinstance(place[-1], int):
                place[-1] += 1
            else:
                wants_key = True
        elif wants_key and place:
            place[-1], wants_key = _key(token), False
            document.lines[tuple(place)] = line
        else:
            document.lines.setdefault(tuple(place), line)
            if token in "[{":
                place.append(0 if token == "[" else "")
                wants_key = token == "{"
            if len(place) > MAX_DEPTH:
                raise too_deep(document.file, line)


def _key(token: str) -> str:
    try:
        return str(json.loads(token, strict=False))
    except ValueError:  # a key that runs over a line break
        return token
