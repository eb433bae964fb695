"""Gemini CLI's chat files: JSON Lines, or in older versions one JSON document."""

from __future__ import annotations

import os

from holdover.hosts.base import Transcript
from holdover.hosts.documents import load_document, unless_misshapen
from holdover.hosts.gemini.chat import read_record
from holdover.hosts.lines import first_records
from holdover.hosts.payloads import field
from holdover.journal.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def read_document(path: str, state: dict[str, Any]) -> Iterator[Event] | None:
    """The events of a chat that is one document, else None. A file's name does not tell."""
    chat = load_document(path)
    return _new_events(chat["messages"], state) if chat else None


def describe(path: str) -> Transcript | None:
    """Whose conversation a file holds, if it is a chat."""
    header = load_document(path) or next(first_records(path, 3), {})
    if not field(header, "sessionId") or "projectHash" not in header:
        return None
    folder, session = _project_folder(path, field(header, "projectHash")), header["sessionId"]
    if header.get("kind") == "subagent":
        return Transcript(path, os.path.basename(os.path.dirname(path)), folder, session)
    return Transcript(path, session, folder)


def _new_events(messages: list[object], state: dict[str, Any]) -> Iterator[Event]:
    # The last message that was read may have changed since.
    for place in range(min(state.get("reached", 0), len(messages)), len(messages)):
        state["reached"] = place
        yield from unless_misshapen(read_record, messages[place], state)


def _project_folder(path: str, fingerprint: str) -> str:
    """A chat has only a hash of its folder. Newer versions keep the folder's name nearby."""
    import hashlib
    from pathlib import Path

    markers = (folder / ".project_root" for folder in Path(path).absolute().parents[1:3])
    if marker := next(filter(Path.is_file, markers), None):
        return os.fsdecode(marker.read_bytes()).strip()
    for folder in (Path.cwd(), *Path.cwd().parents):
        if hashlib.sha256(bytes(folder)).hexdigest() == fingerprint:
            return str(folder)
    return ""
