"""Data read from a file, with the line that each value came from."""

from dataclasses import dataclass, field
from typing import Any

from holdover.formats.errors import ERROR, WARNING, Fault, FormatError

MAX_DEPTH = 50

Place = tuple[str | int, ...]


@dataclass
class Document:
    """Plain data (what JSON can hold), the line of each place in it, and its faults so far."""

    file: str
    data: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def line(self, place: Place) -> int:
        """The line of a place such as `("laws", 0, "id")`, or of the nearest one above it."""
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)

    def warn(self, place: Place, cause: str, cure: str) -> None:
        """Add a warning about a place."""
        self.faults.append(Fault(self.file, self.line(place), WARNING, cause, cure))

    def fail(self, place: Place, cause: str, cure: str) -> None:
        """Add an error about a place."""
        self.faults.append(Fault(self.file, self.line(place), ERROR, cause, cure))


def too_deep(file: str, line: int) -> FormatError:
    """The refusal of a file that is nested past the limit."""
    cause = f"it is nested deeper than the limit of {MAX_DEPTH} levels"
    return FormatError(file, line, cause, "flatten it")
