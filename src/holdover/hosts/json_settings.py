"""Editing JSON settings that hold hooks in the nested shape that several hosts share."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from holdover.hosts.setup import Edit, read_settings
from holdover.store.errors import HoldoverError

Settings = dict[str, Any]


def load_json(path: Path) -> Settings:
    """A settings file's content; empty if there is no file."""
    return _parse(path, read_settings(path))


def edit_json(path: Path, change: Callable[[Settings], None]) -> Edit:
    """The edit that a change makes, in the file's own indentation and line ends."""
    before = read_settings(path)
    settings = _parse(path, before)
    changed = copy.deepcopy(settings)
    try:
        change(changed)
    except (AttributeError, TypeError):
        raise HoldoverError(f"{path} has an entry of the wrong type; mend it first") from None
    if changed == settings:
        return Edit(path, before, before)
    old = before or ""
    indent = re.search(r"\n([ \t]+)\S", old)
    text = json.dumps(changed, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    text = text.encode(errors="backslashreplace").decode()  # half a surrogate pair stays escaped
    text = text.replace("\n", "\r\n") if "\r\n" in old else text
    return Edit(path, before, "\ufeff" * old.startswith("\ufeff") + text)


def set_hooks(settings: Settings, ours: dict[str, Settings]) -> None:
    """Make these groups, one an event, our only hooks. Others' entries keep their places."""
    hooks = settings.get("hooks") or {}
    for event in [*hooks, *(event for event in ours if event not in hooks)]:
        groups = hooks.get(event) or []
        mine = [group for group in groups if any(map(_is_ours, group.get("hooks") or ()))]
        if mine == ([ours[event]] if event in ours else []):
            continue
        for group in mine:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
        kept = [group for group in groups if group.get("hooks") or group not in mine]
        hooks[event] = [*kept, ours[event]] if event in ours else kept
        if not hooks[event]:
            del hooks[event]
    if hooks:
        settings["hooks"] = hooks
    else:
        settings.pop("hooks", None)


def set_entry(settings: Settings, table: str, name: str, value: object) -> None:
    """Set one entry of a table, or with None remove it, and the table if it was the last."""
    if value is not None:
        settings[table] = (settings.get(table) or {}) | {name: value}
    elif name in (settings.get(table) or {}):
        del settings[table][name]
        if not settings[table]:
            del settings[table]


def _is_ours(hook: Settings) -> bool:
    return bool(
        re.search(r"""holdover(\.cmd|\.exe)?["']? hook --host """, str(hook.get("command")))
    )


def _parse(path: Path, text: str | None) -> Settings:
    try:
        settings = json.loads((text or "").removeprefix("\ufeff").strip() or "{}")
    except json.JSONDecodeError as error:
        cause = f"{path} is not valid JSON (line {error.lineno}: {error.msg})"
        raise HoldoverError(f"{cause}; it was left alone, so mend it and try again") from None
    if not isinstance(settings, dict):
        raise HoldoverError(f"{path} does not hold a JSON object; mend it and try again")
    return settings
