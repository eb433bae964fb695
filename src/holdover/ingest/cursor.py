"""How much of a transcript has been read."""

from __future__ import annotations

import json
import os

from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

_ANCHOR = 400  # bytes


class Cursor:
    """Everything before `offset` is read, but for the `gaps` that were put off."""

    def __init__(self, saved: str) -> None:
        values = json.loads(saved)
        self.offset: int = values.get("offset", 0)
        self.base: int = values.get("base", 0)  # the position of the file's first byte
        self.anchor: str = values.get("anchor", "")  # a hash of the bytes before the offset
        self.gaps: list[list[int]] = values.get("gaps", [])  # start, end, skimmed up to
        self.state: dict[str, Any] = values.get("state", {})  # the host's own

    def is_at_end(self, file: BinaryIO) -> bool:
        """Whether there is nothing to read."""
        size = os.fstat(file.fileno()).st_size
        return size == self.offset and not self.gaps and self.anchor == _anchor(file, size)

    def check(self, file: BinaryIO, position: int) -> None:
        """Start again, after all that is known, if the file was truncated or replaced."""
        if self.anchor != _anchor(file, self.offset):
            self.offset, self.base, self.anchor, self.gaps, self.state = 0, position, "", [], {}

    def move(self, file: BinaryIO, offset: int) -> None:
        """Note that the file is read up to here."""
        self.offset, self.anchor = offset, _anchor(file, offset)

    def skip_to(self, file: BinaryIO, offset: int) -> None:
        """Put off the lines that begin before this offset, but never the file's last line."""
        file.seek(offset)
        start = offset + len(file.readline())
        if not file.read(1):
            start = _line_start(file, self.offset, offset)
        if start > self.offset:
            self.gaps.append([self.offset, start, self.offset])
            self.move(file, start)
            self.state = {}

    def take_from_gap(self, file: BinaryIO, size: int) -> tuple[int, int]:
        """Remove whole lines of about this size from the newest gap, and return their span."""
        gap = self.gaps[-1]
        end = gap[1]
        gap[1] = start = _line_start(file, gap[0], end - size)
        if start == gap[0]:
            self.gaps.pop()
        return start, end


def _anchor(file: BinaryIO, offset: int) -> str:
    start = file.seek(max(0, offset - _ANCHOR))
    return stable_id(file.read(offset - start)) if offset else ""


def _line_start(file: BinaryIO, lowest: int, offset: int) -> int:
    """Where the line that holds this offset begins."""
    while offset > lowest:
        start = file.seek(max(lowest, offset - 65_536))
        found = file.read(offset - start).rfind(b"\n")
        if found >= 0:
            return start + found + 1
        offset = start
    return lowest
