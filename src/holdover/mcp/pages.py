"""Cutting a long result into pages that hosts deliver whole."""

from holdover.packing.packer import defuse
from holdover.store.errors import HoldoverError

LONGEST_RESULT = 30_000  # characters
_ROOM = LONGEST_RESULT - 200  # leaves room for the footer and a fence
_OPEN, _CLOSE = "<recalled-data>", "</recalled-data>"


def fenced(text: str) -> str:
    """Stored text, marked as data."""
    return f"{_OPEN}\n{defuse(text)}\n{_CLOSE}"


def page_of(text: str, page: int, *, can_continue: bool = True) -> str:
    """One page of a text, counted from 1, with a last line that says how to get the next."""
    pages = _split(text)
    if not 1 <= page <= len(pages):
        raise HoldoverError(f"There is no page {page}; ask for one from 1 to {len(pages)}")
    if len(pages) == 1:
        return text
    shown = pages[page - 1]
    # Recalled text stays marked as data on every page.
    if _ends_in_fence("".join(pages[: page - 1])):
        shown = f"{_OPEN}\n{shown}"
    if _ends_in_fence(shown):
        shown = f"{shown}\n{_CLOSE}"
    more = f" Call again with page={page + 1} for more." * (can_continue and page < len(pages))
    return f"{shown}\n[Page {page} of {len(pages)}.{more}]"


def _split(text: str) -> list[str]:
    if len(text) <= LONGEST_RESULT:
        return [text]
    pages, start = [], 0
    while start < len(text):
        end = start + _ROOM
        if end < len(text):
            end = text.rfind("\n", start + _ROOM // 2, end) + 1 or end
        pages.append(text[start:end])
        start = end
    return pages


def _ends_in_fence(text: str) -> bool:
    return text.rfind(_OPEN) > text.rfind(_CLOSE)
