"""Every configuration key, gathered from the modules that declare them."""

from __future__ import annotations

import importlib
from pathlib import Path

from holdover.store.config import Config, Setting


def all_settings() -> list[Setting]:
    """The keys in every module whose name ends in `settings`, sorted."""
    package = Path(__file__).parents[1]
    found: dict[str, Setting] = {}
    for path in package.rglob("*settings.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        values = list(vars(importlib.import_module(name)).values())
        values += [entry for value in values if isinstance(value, dict) for entry in value.values()]
        found |= {value.key: value for value in values if isinstance(value, Setting)}
    return [found[key] for key in sorted(found)]


def ignored_keys(config: Config) -> list[str]:
    """A line for each configured key that has no effect."""
    known = {setting.key: setting for setting in all_settings()}
    lines = []
    for path, values in (
        (config.user_path, config.user),
        (config.repository_path, config.repository),
    ):
        for key, value in values.items():
            if key not in known:
                lines.append(f"{path}: {key} is not a known key")
            elif not known[key].accepts(value):
                lines.append(f"{path}: {key} must be {known[key].expected}")
            elif values is config.repository and not known[key].shared:
                lines.append(f"{path}: a repository may not set {key}")
    return lines
