"""A short cut for importing our own modules in a hook.

A hook imports some sixty small modules, and Python spends as long on finding each one as on
running it. This reads the same cached bytecode, checked against the source in the same way, and
leaves anything missing or stale to the normal import.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_SUFFIX = f".{sys.implementation.cache_tag}.pyc"
_HEADER = 16  # bytes: magic number, flags, and the source's time and size


class CachedImporter:
    """Finds and loads the modules of this package."""

    def __init__(self) -> None:
        self.spec_type: Any = type(__spec__)  # importing importlib would cost a millisecond

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """How to load a module, or None to let Python find it."""
        if not path or not name.startswith("holdover."):
            return None
        folder, stem = path[0], name.rpartition(".")[2]
        is_package = not os.access(f"{folder}{os.sep}{stem}.py", os.F_OK)
        if is_package:
            folder, stem = f"{folder}{os.sep}{stem}", "__init__"
        source = f"{folder}{os.sep}{stem}.py"
        try:
            status = os.stat(source)
            with open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_SUFFIX}", "rb", 0) as file:
                cached = file.read()
            stamp = int(status.st_mtime) & 0xFFFFFFFF | status.st_size << 32
            if cached[4:_HEADER] != bytes(4) + stamp.to_bytes(8, "little"):
                return None
            code = marshal.loads(cached[_HEADER:])
        except (OSError, EOFError, ValueError):
            return None
        spec: ModuleSpec = self.spec_type(name, self, origin=source, loader_state=code)
        spec.submodule_search_locations = [folder] if is_package else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: Any) -> None:
        """Run a module's code."""
        module.__file__ = module.__spec__.origin
        exec(module.__spec__.loader_state, vars(module))


def install() -> None:
    """Use the short cut for the rest of this process."""
    sys.meta_path.insert(0, CachedImporter())
