"""Append-only logs in the home, rotated by size. Writing one never fails the caller."""

import os
import time

from holdover.store.files import make_private_folder

EVENTS = "holdover.log"
TIMES = "hook-times.log"
_ROTATE_AT = 10_000_000


def log_path(home: str, name: str = EVENTS) -> str:
    """Where a log lives."""
    return os.path.join(home, "logs", name)


def append(home: str, name: str, line: str) -> None:
    """Add one dated entry. It must already be free of secrets."""
    path = log_path(home, name)
    entry = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())}\t{line}\n"
    try:
        make_private_folder(os.path.dirname(path))
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(entry.encode(errors="replace"))
            size = file.tell()
        if size > _ROTATE_AT:
            os.replace(path, path + ".1")
    except OSError:
        pass


def recent_entries(home: str, name: str, most_bytes: int = 500_000) -> list[list[str]]:
    """The fields of a log's newest entries, oldest first; the first field is the date."""
    try:
        with open(log_path(home, name), "rb") as file:
            start = file.seek(max(0, os.fstat(file.fileno()).st_size - most_bytes))
            lines = file.read().decode(errors="replace").splitlines()
    except OSError:
        return []
    return [line.split("\t") for line in lines[bool(start) :] if line[:1].isdigit()]
