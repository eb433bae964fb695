"""Putting an export into a file."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from holdover.exchange.archive.reading import is_archive
from holdover.exchange.markdown import TITLE
from holdover.hosts.lines import parse_record
from holdover.store.errors import HoldoverError
from holdover.store.files import remove


def write_export(path: Path, lines: Iterable[str]) -> None:
    """Write a file that only the user can read. An older export stays until this one is whole."""
    path = path.expanduser()
    if not path.resolve().parent.is_dir() or (path.exists() and not path.is_file()):
        raise HoldoverError(f"{path} cannot be written as a file; name one in an existing folder")
    if path.exists() and not _is_replaceable(path):
        raise HoldoverError(f"{path} exists and is no export; delete it, or name another file")
    handle, draft = tempfile.mkstemp(".tmp", dir=path.resolve().parent)
    try:
        with open(handle, "w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.writelines(lines)
        os.replace(draft, path.resolve())
    finally:
        remove(draft)


def _is_replaceable(path: Path) -> bool:
    """`export` typed for `import` must not destroy the source."""
    with path.open("rb") as file:
        first = file.readline(10_000)
    return (
        not first
        or first.startswith(f"# {TITLE}".encode())
        or is_archive(parse_record(first) or {})
    )
