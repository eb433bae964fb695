"""Transcripts that are one JSON document with a list of messages."""

from __future__ import annotations

import os

from holdover.hosts.lines import LONGEST_LINE, parse_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from holdover.journal.events import Event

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
