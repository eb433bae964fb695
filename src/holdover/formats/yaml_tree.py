"""Building plain data from YAML events, with bounds on depth and on what aliases expand to."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events

from holdover.formats.document import MAX_DEPTH, Document, Place, too_deep
from holdover.formats.errors import FormatError
from holdover.formats.files import MAX_BYTES
from holdover.formats.time_limit import TimeLimit

REPEATED = "is given twice"

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]{1,17}\.[0-9]{1,17}")


def plain_value(text: str) -> Any:
    """What an unquoted scalar means. Dates, `007` and `1.10` stay as they were written."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and str(float(text)) == text:
        return float(text)
    return text


class TreeBuilder:
    """Fills `documents` as it goes, so what precedes a syntax error is still there after it."""

    def __init__(self, text: str, file: str, first_line: int, allowance: TimeLimit) -> None:
        self.documents: list[Document] = []
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self._file = file
        self._first_line = first_line
        self._anchors: dict[str, Any] = {}
        self._expanded = 0
        self._allowance = allowance

    def build(self) -> None:
        """Read every document. Raises ruamel's errors, or FormatError past a limit."""
        for event in self._events:
            if isinstance(event, events.DocumentStartEvent):
                self.documents.append(Document(self._file))
                start = next(self._events)
                self.documents[-1].lines[()] = self._line(start)
                self.documents[-1].data = value = self._open(start, ())
                self._fill(value, start, ())

    def _line(self, event: Any) -> int:
        return int(event.start_mark.line) + self._first_line

    def _open(self, event: Any, place: Place) -> Any:
        self._allowance.check()
        if len(place) > MAX_DEPTH:
            raise too_deep(self._file, self._line(event))
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise UnknownAliasError(event.start_mark.line)
            return self._copy(self._anchors[event.anchor], len(place), self._line(event))
        if isinstance(event, events.ScalarEvent):
            return _whole_characters(event.value) if event.style else plain_value(event.value)
        return {} if isinstance(event, events.MappingStartEvent) else []

    def _fill(self, value: Any, start: Any, place: Place) -> None:
        if isinstance(start, events.MappingStartEvent):
            self._fill_mapping(value, place)
        elif isinstance(start, events.SequenceStartEvent):
            while not isinstance(event := next(self._events), events.SequenceEndEvent):
                inner = (*place, len(value))
                self.documents[-1].lines[inner] = self._line(event)
                value.append(self._open(event, inner))
                self._fill(value[-1], event, inner)
        if start.anchor and not isinstance(start, events.AliasEvent):
            self._anchors[start.anchor] = value

    def _fill_mapping(self, mapping: dict[str, Any], place: Place) -> None:
        document = self.documents[-1]
        while not isinstance(event := next(self._events), events.MappingEndEvent):
            key = self._key(event, place)
            inner = (*place, key)
            is_repeated = inner in document.lines
            document.lines[inner] = self._line(event)
            if is_repeated and key in mapping:
                document.warn(inner, f"`{key}` {REPEATED}", "keep one")
            start = next(self._events)
            mapping[key] = self._open(start, inner)
            self._fill(mapping[key], start, inner)
        _merge(mapping)

    def _key(self, event: Any, place: Place) -> str:
        if isinstance(event, events.ScalarEvent):
            return _whole_characters(event.value)
        key = self._open(event, (*place, "?"))
        self._fill(key, event, (*place, "?"))
        return str(key)

    def _copy(self, value: Any, depth: int, line: int) -> Any:
        self._expanded += 10 + (len(value) if isinstance(value, str) else 0)
        if self._expanded > MAX_BYTES:
            cause = "its aliases expand past the limit of 1 MB"
            raise FormatError(self._file, line, cause, "use fewer aliases")
        if depth > MAX_DEPTH:
            raise too_deep(self._file, line)
        if isinstance(value, list):
            return [self._copy(entry, depth + 1, line) for entry in value]
        if isinstance(value, dict):
            return {
                self._copy(key, depth, line): self._copy(entry, depth + 1, line)
                for key, entry in value.items()
            }
        return value


class UnknownAliasError(Exception):
    """A value starts with `*` and names no anchor: nearly always a glob or bold Markdown."""

    def __init__(self, index: int) -> None:
        self.index = index


def _merge(mapping: dict[str, Any]) -> None:
    merged = mapping.pop("<<", [])
    for source in merged if isinstance(merged, list) else [merged]:
        if isinstance(source, dict):
            mapping.update({key: value for key, value in source.items() if key not in mapping})


def _whole_characters(text: str) -> str:
    # YAML leaves an emoji that is escaped as two surrogates in halves, which cannot be encoded.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
