"""Noticing that the files which a memory is about have changed."""

from __future__ import annotations

import os

from holdover.memory.model import PROJECT_SCOPE, Memory
from holdover.memory.rows import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

ABSENT = ""
_CHANGED_SINCE = "unknown"
_FOLDER = "folder"
_MOST_READ = 500_000  # bytes of a file
_MOST_CHECKED = 8  # files of a memory


def stamp(root: str, path: str, as_of: float | None = None) -> str:
    """A mark of a file's content, the same in any checkout. `as_of` dates the knowledge of it."""
    import zlib

    whole = os.path.join(root, path)
    try:
        if os.path.isdir(whole):
            return _FOLDER
        if not os.path.isfile(whole):
            return ABSENT if as_of is None else _CHANGED_SINCE
        if as_of is not None and os.path.getmtime(whole) > as_of:
            return _CHANGED_SINCE
        with open(whole, "rb") as file:
            content = file.read(_MOST_READ).replace(b"\r\n", b"\n")
            unread = os.fstat(file.fileno()).st_size - file.tell()
    except OSError:
        return ABSENT
    return f"{zlib.crc32(content):08x}-{len(content) + unread}"


def staleness(root: str, memory: Memory) -> str:
    """What has become of the first of its files that is not as it was, or ''."""
    files = list(memory.files.items()) if memory.scope == PROJECT_SCOPE else []
    for path, then in files[:_MOST_CHECKED]:
        if then != ABSENT and (now := stamp(root, path)) != then:
            return f"{path} is gone" if now == ABSENT else f"{path} changed"
    return ""


def marker_now(root: str, memory: Memory) -> str:
    """A memory's marker, with a warning if it may be stale."""
    reason = staleness(root, memory)
    return f"{memory.marker} (possibly stale: {reason})" if reason else memory.marker


def current_marker(workspace: Workspace, memory_id: str, marker: str) -> str:
    """The marker to show with a search hit. Any other document keeps the one that it has."""
    found = select(workspace, "id = ? AND files != '{}'", memory_id)
    return marker_now(workspace.root, found[0]) if found else marker
