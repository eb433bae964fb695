"""Finding a host's version without starting it, to compare with the one that was tested."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from holdover.hosts.base import UNREADABLE, Host

_VERSION = r"v?(\d+(?:\.\d+){1,3})(?:[-+_]\S*)?"
_ABOVE = 4  # folders between a program and its package's top


def untested_version(host: Host, latest_file: str) -> tuple[str, str] | None:
    """The version in use and the nearest that was tested, if the first is the newer."""
    found = [*_installed_versions(host)]
    with suppress(*UNREADABLE):
        found += [host.recorded_version(latest_file)] if latest_file else []
    version = max(found, key=_numbers, default="")
    tested = [pinned for _, pinned in host.tested]
    same_major = [pinned for pinned in tested if _numbers(pinned)[:1] == _numbers(version)[:1]]
    nearest = max(same_major or tested, key=_numbers, default="")
    return (version, nearest) if nearest and _numbers(version) > _numbers(nearest) else None


def _installed_versions(host: Host) -> Iterator[str]:
    if not (program := host.command and shutil.which(host.command)):
        return
    path, packages = Path(program).resolve(), [name for name, _ in host.tested]
    # On Windows, npm puts a script beside `node_modules` and makes no link into it.
    for folder in [*path.parents[:_ABOVE], *(path.parent / "node_modules" / p for p in packages)]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            manifest = json.loads((folder / "package.json").read_bytes())
            if manifest["name"] in packages:
                yield str(manifest["version"])
    # Homebrew and Claude Code's own installer keep each version under its number.
    for place in (path, *path.parents[:2]):
        is_hosts = any(host.command in folder.name for folder in place.parents[:2])
        if is_hosts and _numbers(place.name):
            yield place.name


def _numbers(version: str) -> list[int]:
    found = re.fullmatch(_VERSION, version)
    return [int(part) for part in found[1].split(".")] if found else []
