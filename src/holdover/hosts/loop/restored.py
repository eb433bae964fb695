"""The message that carries restored state, and where in a list it may go."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from holdover.hosts.loop.messages import Message

OPENING, CLOSING = "<holdover-restored>", "</holdover-restored>"


def restored_message(text: str) -> dict[str, str]:
    """A message that every style accepts. The text cannot close the element that it is in."""
    text = text.replace(CLOSING, CLOSING.replace("/", "\\/"))
    return {"role": "user", "content": f"{OPENING}\n{text}\n{CLOSING}"}


def without_restored(text: str) -> str:
    """A text less what Holdover inserted, which a program may have merged into it or cut short."""
    if OPENING not in text:
        return text
    return re.sub(rf"(?s){OPENING}\n# .*?(?:\n{CLOSING}|\Z)", "", text).strip()


def safe_place(messages: list[Message], wanted: int) -> int:
    """The last place, up to the wanted one, that is not inside a reply or before its results."""
    for place in range(min(wanted, len(messages)), 0, -1):
        before, after = messages[place - 1], messages[place : place + 1]
        if before.calls or any(message.results for message in after):
            continue
        if before.role != "assistant" or all(message.is_prompt for message in after):
            return place
    return 0
