"""Reading transcript files: one JSON document, or JSON Lines that are still being written."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from holdover.journal.events import Event

LONGEST_LINE = 32_000_000
_LARGEST = 4 * LONGEST_LINE  # bytes


def load_document(path: str) -> dict[str, Any] | None:
    """The document in a file, or None. For JSON Lines, only the first line is read."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        first = file.readline(_LARGEST)
        document = parse_record(first)
        if document is None and (first.isspace() or b"{" in first[:8]):
            document = parse_record(first + file.read(_LARGEST))
    return document if document and isinstance(document.get("messages"), list) else None


def unless_misshapen(
    read: Callable[[Any, dict[str, Any]], Iterable[Event]], message: object, state: dict[str, Any]
) -> list[Event]:
    """The events of one message. One whose shape would hold up the rest is counted as skipped."""
    try:
        if isinstance(message, dict):
            return list(read(message, state))
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        pass
    state["skipped"] = state.get("skipped", 0) + 1
    return []


def read_lines(file: BinaryIO, start: int) -> Iterator[tuple[int, int, bytes | None]]:
    """Each finished line with its start and end; None stands for one that is over the limit."""
    file.seek(start)
    while line := file.readline(LONGEST_LINE + 1):
        end = start + len(line)
        if len(line) > LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
                end += len(line)
            if not line:
                return
            yield start, end, None
        elif line.endswith(b"\n") or parse_record(line) is not None:
            yield start, end, line
        else:
            return  # half written
        start = end


def parse_record(line: bytes) -> dict[str, Any] | None:
    """The object on a line, or None if it holds anything else."""
    try:
        record = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def first_records(path: str, most: int = 200) -> Iterator[dict[str, Any]]:
    """The objects on a file's first lines, by which its kind can be told."""
    with open(path, "rb") as file:
        for _, (_, _, line) in zip(range(most), read_lines(file, 0), strict=False):
            if line and (record := parse_record(line)):
                yield record
