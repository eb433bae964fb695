"""The cache of compiled cartridges: small JSON files in the home, checked with one `stat`.

They spare a hook from importing YAML and pydantic, and they work when the database does not.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from holdover.formats.errors import ERROR, Fault, FormatError, has_error
from holdover.formats.files import read_text
from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id

Compiler = Callable[[str, str], tuple[Any, list[Fault]]]

_SECOND = 1_000_000_000


class Compiled:
    """A file's compiled `data`, which is None if it was never usable, and its present faults."""

    def __init__(self, copy: dict[str, Any]) -> None:
        self.path: str = copy["path"]
        self.digest: str = copy["digest"]
        self.data: Any = copy["data"]
        self.faults = [Fault(**fields) for fields in copy["faults"]]
        # The file is broken now, and `data` is from its last good version.
        self.is_outdated: bool = copy["is_outdated"]


def load_compiled(
    home: str,
    kind: str,
    path: str,
    compiler: Compiler,
    *,
    within: str | None = None,
    is_patient: bool = False,
    earlier_kind: str = "",
) -> Compiled | None:
    """A file's compiled copy, made anew if its content changed; None if there is no such file.

    `compiler(text, path)` returns JSON data or None, and the faults. Data that comes with an
    error is used only if there is no last good version. If the compiler raises TimeoutError, only
    a patient caller tries that content again. Change `kind` whenever the data's shape changes, and
    give the `earlier_kind` if its data can still be read: it may hold the last good version.
    """
    stamp = signature(path)
    if stamp is None:
        return None
    name = copy_name(kind, path)
    copy = read_copy(home, name)
    if not copy or copy.get("path") != path:
        earlier = read_copy(home, copy_name(earlier_kind, path)) if earlier_kind else None
        copy = earlier if earlier and earlier.get("path") == path else {"path": path, "data": None}
        copy.update(signature=None, digest="")
    if is_patient and copy.pop("is_deferred", False):
        copy.update(signature=None, digest="")
    if copy.get("signature") != stamp:
        copy["signature"] = stamp if is_settled(stamp) else None
        _refresh(copy, compiler, within)
        write_copy(home, name, copy)
    return Compiled(copy)


def last_compiled(home: str, kind: str, path: str) -> Compiled | None:
    """A file's copy as it is, up to date or not: for when compiling has just failed."""
    copy = read_copy(home, copy_name(kind, path))
    return Compiled(copy) if copy and copy.get("path") == path else None


def _refresh(copy: dict[str, Any], compiler: Compiler, within: str | None) -> None:
    path, digest, is_deferred = copy["path"], "", False
    try:
        text = read_text(path, within)
        digest = content_digest(text)
        if digest == copy.get("digest"):
            return
        data, faults = compiler(text, path)
    except FormatError as error:
        data, faults = None, [error.fault]
    except TimeoutError:
        data, faults, is_deferred = None, [too_slow(path)], True
    is_good = data is not None and not has_error(faults)
    is_outdated = not is_good and copy["data"] is not None and (data is None or copy["is_good"])
    if not is_outdated:
        copy.update(data=data, is_good=is_good)
    copy.update(digest=digest, is_deferred=is_deferred, is_outdated=is_outdated)
    copy["faults"] = [fault.as_json() for fault in faults]


def content_digest(text: str) -> str:
    """What tells an edited file from one that was only saved again."""
    import hashlib  # it loads OpenSSL, which only a changed file needs

    return hashlib.sha256(text.encode()).hexdigest()[:16]


def too_slow(path: str) -> Fault:
    """The fault of a file that a hook gave up reading."""
    return Fault(path, 1, ERROR, "it takes too long to read in a hook", "run `holdover index`")


def signature(path: str) -> list[int] | None:
    """What changes when a file or folder is changed; None if it is not there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino]


def is_settled(stamp: list[int]) -> bool:
    """Whether a further edit is sure to alter the signature: file clocks tick coarsely."""
    tick = 2 * _SECOND if stamp[0] % _SECOND == 0 else _SECOND // 50
    return abs(time.time_ns() - stamp[0]) > tick


def copy_name(kind: str, key: str) -> str:
    """A file name for the copy of whatever the key, such as a path, stands for."""
    return f"{kind}-{stable_id(os.fsencode(key))}"


def read_copy(home: str, name: str) -> dict[str, Any] | None:
    """What `write_copy` saved under a name; None if it is missing or damaged."""
    copy = load_state(_copy_path(home, name))
    return copy if isinstance(copy, dict) else None


def write_copy(home: str, name: str, copy: dict[str, Any]) -> None:
    """Save a copy atomically."""
    with suppress(OSError):  # a read-only or full home: the next caller compiles again
        save_state(_copy_path(home, name), copy)


def _copy_path(home: str, name: str) -> str:
    return os.path.join(home, "compiled", f"{name}.json")
