"""A short cut for importing our own modules in a hook.

A hook imports up to a hundred small modules, and Python's machinery for finding, locking and
describing each one takes longer than running it. A hook has one thread and one package to find,
so this reads the cached bytecode directly, checked against the source in Python's own way.
Anything missing or stale is left to the normal import.
"""

from __future__ import annotations

import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

_SUFFIX = f".{sys.implementation.cache_tag}.pyc"
_HEADER = 16  # bytes: magic number, flags, and the source's time and size
_LARGEST = 65_536  # bytes; a larger file fails to load here, and is imported normally
_READ_BINARY = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_normal_import = builtins.__import__


def install() -> None:
    """Use the short cut for the rest of this process."""
    vars(builtins)["__import__"] = _import


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    if name.startswith("holdover.") and not level and (module := _load(name)):
        for member in fromlist or ():
            if member not in module.__dict__:
                _load(f"{name}.{member}")
    return _normal_import(name, globals, locals, fromlist, level)


def _load(name: str) -> ModuleType | None:
    if name in sys.modules:
        return sys.modules[name]
    parent_name, _, stem = name.rpartition(".")
    parent = _load(parent_name)
    if parent is None or not hasattr(parent, "__path__"):
        return None
    module, folder = type(sys)(name), parent.__path__[0]
    code = _cached_code(folder, stem, module)
    if code is None:
        module.__path__ = [folder + os.sep + stem]
        if (code := _cached_code(module.__path__[0], "__init__", module)) is None:
            return None
    sys.modules[name] = module
    try:
        exec(code, module.__dict__)
    except BaseException:
        del sys.modules[name]
        raise
    setattr(parent, stem, module)
    return module


def _cached_code(folder: str, stem: str, module: ModuleType) -> CodeType | None:
    module.__file__ = f"{folder}{os.sep}{stem}.py"
    try:
        status = os.stat(module.__file__)
        file = os.open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_SUFFIX}", _READ_BINARY)
        cached = os.read(file, _LARGEST)
        os.close(file)
        stamp = int(status.st_mtime) & 0xFFFFFFFF | status.st_size << 32
        if cached[4:_HEADER] == bytes(4) + stamp.to_bytes(8, "little"):
            code: CodeType = marshal.loads(cached[_HEADER:])
            return code
    except (OSError, EOFError, ValueError):
        pass
    return None
