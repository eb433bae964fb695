"""Lists in pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from holdover.store.errors import HoldoverError

Row = TypeVar("Row")

_MOST_DIGITS = 6


@dataclass
class Pager:
    """One page of a list. Fetching one row too many tells whether another page follows."""

    number: int
    size: int
    has_more: bool = False

    @classmethod
    def parse(cls, text: str, size: int) -> Pager:
        """The page that a query names, or else the first."""
        if text and not (text.isdecimal() and len(text) <= _MOST_DIGITS and int(text)):
            raise HoldoverError(f"There is no page {text[:20]!r}; pages are numbered from 1")
        return cls(int(text or 1), size)

    @property
    def offset(self) -> int:
        """How many rows come before this page."""
        return (self.number - 1) * self.size

    @property
    def reach(self) -> int:
        """How many rows `cut` needs, from the list's start."""
        return self.offset + self.size + 1

    def cut(self, rows: Sequence[Row]) -> list[Row]:
        """This page's share of a list."""
        self.has_more = len(rows) >= self.reach
        return list(rows[self.offset : self.offset + self.size])
