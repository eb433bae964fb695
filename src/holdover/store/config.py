"""Configuration: the user's `config.toml`, over the few keys that a repository may set."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id

_LARGEST_FILE = 1_000_000
T = TypeVar("T")


class Config:
    """The values in force for one checkout. Faulty files and values give way to the defaults."""

    def __init__(self, home: str, root: str) -> None:
        self.faults: list[str] = []
        self.user_path = os.path.join(home, "config.toml")
        self.repository_path = os.path.join(root, ".holdover", "config.toml")
        self.user = self._load(self.user_path, home)
        self.user_fault = "".join(self.faults)
        self.repository = self._load(self.repository_path, home, within=root)

    def users_own(self) -> Config:
        """The same configuration without the repository's part."""
        own = Config.__new__(Config)
        vars(own).update(vars(self), repository={})
        return own

    def _load(self, path: str, home: str, within: str = "") -> dict[str, Any]:
        if not os.path.isfile(path):
            if not within and os.path.lexists(path):
                self.faults.append(f"{path} cannot be read: it is no file, or its link is broken")
            return {}
        if within and not os.path.realpath(path).startswith(os.path.join(within, "")):
            self.faults.append(f"{path} links out of the repository and is ignored")
            return {}
        # The parsed file is cached, which spares a cold hook the import of tomllib.
        status = os.stat(path)
        stamp = [status.st_mtime_ns, status.st_ctime_ns, status.st_size]
        cache_path = os.path.join(home, "cache", "config-" + stable_id(os.fsencode(path)))
        cached = load_state(cache_path)
        if not cached or cached["stamp"] != stamp:
            try:
                cached = {"stamp": stamp, "values": _parse(path)}
            except (OSError, ValueError, RecursionError) as error:
                self.faults.append(f"{path} cannot be read: {error}")
                # A typo must not lift the user's excluded folders.
                return dict(cached["values"]) if cached else {}
            with contextlib.suppress(OSError):
                save_state(cache_path, cached)
        return dict(cached["values"])


class Setting(Generic[T]):
    """One configuration key. `shared` lets a repository set it where the user has not."""

    expected = ""

    def __init__(self, key: str, default: T, about: str, *, shared: bool = False) -> None:
        self.key, self.default, self.about, self.shared = key, default, about, shared

    def accepts(self, value: object) -> bool:
        """Whether the value is of this key's type and range."""
        return isinstance(value, type(self.default))

    def convert(self, value: Any) -> T:
        """An accepted value as this key's type."""
        kind: Callable[[object], T] = type(self.default)
        return kind(value)

    def of(self, config: Config) -> T:
        """The value in force."""
        for values in (config.user, config.repository if self.shared else {}):
            if self.key in values and self.accepts(values[self.key]):
                return self.convert(values[self.key])
        return self.convert(self.default)


class Switch(Setting[bool]):
    """A key that is true or false."""

    expected = "true or false"

    def is_set(self, config: Config) -> bool:
        """Whether the user has written `true`, which for some keys does more than the default."""
        return config.user.get(self.key) is True


class Count(Setting[int]):
    """A key that is a whole number."""

    expected = "a whole number, 0 or more"

    def accepts(self, value: object) -> bool:
        return type(value) is int and value >= 0


class Share(Setting[float]):
    """A key that is a fraction."""

    expected = "a number from 0 to 1"

    def accepts(self, value: object) -> bool:
        return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


class Text(Setting[str]):
    """A key that is a string."""

    expected = "a string"


class Texts(Setting[list[str]]):
    """A key that is a list of strings. One string counts as a list of one."""

    expected = "a list of strings"

    def accepts(self, value: object) -> bool:
        entries = value if isinstance(value, list) else [value]
        return all(isinstance(entry, str) for entry in entries)

    def convert(self, value: Any) -> list[str]:
        return [value] if isinstance(value, str) else list(value)


def _parse(path: str) -> dict[str, object]:
    import tomllib  # slow to import, and needed only after an edit

    if os.path.getsize(path) > _LARGEST_FILE:
        raise ValueError("it is over the limit of 1 MB")
    with open(path, encoding="utf-8-sig") as file:
        return _flatten(tomllib.loads(file.read()), "")


def _flatten(table: dict[str, Any], prefix: str) -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{name}.")
        else:  # TOML has dates, which the JSON cache does not
            flat[(prefix + name).lower()] = json.loads(json.dumps(value, default=str))
    return flat
