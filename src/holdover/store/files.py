"""Small files that are written whole, privately and atomically."""

import contextlib
import json
import os
import time
from typing import Any


def make_private_folder(path: str) -> None:
    """Create a folder, and any missing parents, that only the user can enter."""
    if os.path.isdir(path):
        return
    parent = os.path.dirname(path)
    if parent and parent != path:
        make_private_folder(parent)
    with contextlib.suppress(FileExistsError):
        os.mkdir(path, 0o700)


def write_atomically(path: str, content: str | bytes, mode: int = 0o600) -> None:
    """Replace a file in one step. A symbolic link stays, and so do an old file's permissions."""
    path = os.path.realpath(path)
    make_private_folder(os.path.dirname(path))
    if os.path.exists(path):
        mode = os.stat(path).st_mode & 0o777
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
        os.chmod(draft, mode)
        _replace(draft, path)
    finally:
        remove(draft)


def _replace(draft: str, path: str) -> None:
    """Windows refuses while another hook or a virus scanner has the file open, so wait a little."""
    for pause in (0.005, 0.02, 0.08) if os.name == "nt" else ():
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(pause)
    return os.replace(draft, path)


def remove(path: str) -> None:
    """Delete a file that another process may have deleted first."""
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)


def names_in(folder: str) -> list[str]:
    """The sorted names in a folder that may not exist, without unfinished writes."""
    try:
        return sorted(name for name in os.listdir(folder) if not name.endswith(".tmp"))
    except OSError:
        return []


def load_state(path: str) -> Any:
    """One of Holdover's own JSON files, or None where it is missing or damaged."""
    try:
        with open(path, "rb") as file:
            return json.loads(file.read())
    except (OSError, ValueError):
        return None


def save_state(path: str, value: object) -> None:
    """Write one of Holdover's own JSON files."""
    write_atomically(path, json.dumps(value))


def size_of(folder: str) -> int:
    """Bytes in all the files below a folder."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total
