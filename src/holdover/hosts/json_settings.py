"""Editing JSON settings that hold hooks in the nested shape that several hosts share."""

import copy
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from holdover.formats import json_edit
from holdover.hosts.install import Edit, read_settings
from holdover.store.errors import HoldoverError

Settings = dict[str, Any]


def load_json(path: Path, *, comments: bool = False) -> Settings:
    """A settings file's content; empty if there is no file."""
    return _parse(path, read_settings(path), comments)


def edit_json(path: Path, change: Callable[[Settings], None], *, comments: bool = False) -> Edit:
    """The edit that a change makes, in the file's own layout. Some hosts allow `comments`."""
    before = read_settings(path)
    settings = _parse(path, before, comments)
    changed = copy.deepcopy(settings)
    try:
        change(changed)
    except (AttributeError, TypeError):
        raise HoldoverError(f"{path} has an entry of the wrong type; mend it first") from None
    if changed == settings:
        return Edit(path, before, before)
    old = (before or "").removeprefix("\ufeff")
    text = json_edit.rewrite(old if old.strip() else "{}\n", changed)
    text = text.encode(errors="backslashreplace").decode()  # half a surrogate pair stays escaped
    return Edit(path, before, "\ufeff" * (old != (before or "")) + text)


def edit_server(path: Path, command: list[str] | None, *, comments: bool = False) -> Edit:
    """The edit that sets our MCP server, keeping the user's options for it, or removes it."""

    def change(settings: Settings) -> None:
        present = (settings.get("mcpServers") or {}).get("holdover") or {}
        server = present | {"command": command[0], "args": command[1:]} if command else None
        set_entry(settings, "mcpServers", "holdover", server)

    return edit_json(path, change, comments=comments)


def hook_groups(
    events: Iterable[str], hook: Settings, matchers: dict[str, str]
) -> dict[str, Settings]:
    """A group of one hook for each event, with a matcher for some."""
    return {
        event: {**({"matcher": matchers[event]} if event in matchers else {}), "hooks": [hook]}
        for event in events
    }


def set_hooks(settings: Settings, ours: dict[str, Settings]) -> None:
    """Make these groups, one an event, our only hooks. Others' entries keep their places."""
    hooks = settings.get("hooks") or {}
    for event in [*hooks, *(event for event in ours if event not in hooks)]:
        groups = hooks.get(event) or []
        if event not in ours and not (
            isinstance(groups, list) and groups and isinstance(groups[0], dict)
        ):
            continue  # some hosts keep switches among the events
        mine = [group for group in groups if any(map(is_ours, group.get("hooks") or ()))]
        if mine == ([ours[event]] if event in ours else []):
            continue
        for group in mine:
            group["hooks"] = [hook for hook in group["hooks"] if not is_ours(hook)]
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


def is_ours(hook: Settings) -> bool:
    """Whether a hook runs Holdover."""
    return bool(
        re.search(r"""holdover(\.cmd|\.exe)?["']? hook --host """, str(hook.get("command")))
    )


def _parse(path: Path, text: str | None, comments: bool) -> Settings:
    loads = json_edit.loads if comments else json.loads
    try:
        settings = loads((text or "").removeprefix("\ufeff").rstrip() or "{}")
    except json.JSONDecodeError as error:
        cause = f"{path} is not valid JSON (line {error.lineno}: {error.msg})"
        raise HoldoverError(f"{cause}; it was left alone, so mend it and try again") from None
    except (ValueError, RecursionError):
        raise HoldoverError(f"{path} holds a value too large to read; mend it first") from None
    if not isinstance(settings, dict):
        raise HoldoverError(f"{path} does not hold a JSON object; mend it and try again")
    return settings
