"""Changing keys in the user's `config.toml`. Their comments and order stay."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit

from holdover.store.config import Config
from holdover.store.errors import HoldoverError
from holdover.store.files import write_atomically


def set_user_keys(config: Config, values: Mapping[str, object]) -> None:
    """Set keys such as `sync.url`."""
    path = Path(config.user_path)
    try:
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        for key, value in values.items():
            table, _, name = key.partition(".")
            document.setdefault(table, tomlkit.table())[name] = value
    except (ValueError, TypeError) as error:
        raise HoldoverError(f"{path} cannot be read: {error}; correct it first") from None
    write_atomically(str(path), tomlkit.dumps(document))
