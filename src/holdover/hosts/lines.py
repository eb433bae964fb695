"""Reading JSON Lines that another program is still writing."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO

LONGEST_LINE = 32_000_000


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
