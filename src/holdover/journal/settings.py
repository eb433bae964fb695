"""Configuration of what is recorded."""

import os
import sys

from holdover.store.config import Config, Texts

EXCLUDED = Texts("journal.exclude", [], "Folders in which Holdover records and injects nothing.")


def is_disabled() -> bool:
    """Whether the environment switches Holdover off."""
    return os.environ.get("HOLDOVER_DISABLE", "") not in ("", "0")


def is_excluded(config: Config, folder: str) -> bool:
    """Whether a folder is, or lies in, one that the user excluded."""
    excluded = tuple(_as_prefix(os.path.expanduser(entry)) for entry in EXCLUDED.of(config))
    return bool(excluded) and _as_prefix(folder).startswith(excluded)


def _as_prefix(folder: str) -> str:
    prefix = os.path.join(os.path.realpath(folder), "")
    # A Mac's disk usually ignores case too, though `normcase` does not.
    return prefix.casefold() if sys.platform == "darwin" else os.path.normcase(prefix)
