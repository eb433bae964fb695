"""Holdover's entries in Codex's configuration, and whether the user has trusted its hooks."""

import hashlib
import json
import os
import re
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from holdover.hosts.calls import objects
from holdover.hosts.codex.host import EVENT_TYPES, Codex
from holdover.hosts.codex.transcript import config_folder
from holdover.hosts.install import HOOK_TIMEOUT, READ_ONLY_TOOLS, Edit, Installer, read_settings
from holdover.hosts.json_settings import edit_json, hook_groups, is_ours, load_json, set_hooks
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload, table
from holdover.store.errors import Finding, HoldoverError

_MATCHERS = {"PreToolUse": "Bash|apply_patch|mcp__holdover__.*", "PostToolUse": "Bash|apply_patch"}
# A blank line, the heading, and all up to the last key before the next heading.
_OUR_TABLE = (
    r"(?m)^(?:\r?\n)?\[mcp_servers\.holdover[.\]].*\n?"
    r"(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[].*\n?)*"
)
_END_TIMEOUT = 3  # seconds; the most that Codex allows
_TRUST = "Start Codex, type /hooks, and trust Holdover's hooks. Until then Codex skips them."


class CodexInstaller(Installer):
    """Hooks go into `hooks.json`, and the MCP server into `config.toml`.

    Trust in a hook is the user's to give. It is tied to the hook's entry, so a change to one of
    ours makes every user give it again.
    """

    def __init__(self) -> None:
        self.hooks = Path(config_folder(), "hooks.json")
        self.config = Path(config_folder(), "config.toml")

    def is_present(self) -> bool:
        return self.config.parent.is_dir() or bool(shutil.which("codex"))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        command = launcher.hook_command_with_process(Codex.name)
        hook = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT}
        hook["commandWindows"] = launcher.powershell_command(Codex.name)
        groups = hook_groups(EVENT_TYPES, hook, _MATCHERS)
        groups["SessionEnd"] = {"hooks": [hook | {"timeout": _END_TIMEOUT}]}
        program, *arguments = launcher.mcp_command()
        server: JsonObject = {"command": program, "args": arguments}
        if allow_tools:
            server["tools"] = {tool: {"approval_mode": "approve"} for tool in READ_ONLY_TOOLS}
        return [edit_json(self.hooks, lambda s: set_hooks(s, groups)), self._set_server(server)]

    def uninstall(self) -> list[Edit]:
        return [edit_json(self.hooks, lambda s: set_hooks(s, {})), self._set_server(None)]

    def next_steps(self) -> list[str]:
        return [_TRUST]

    def examine(self) -> list[Finding]:
        config = self._parse(read_settings(self.config)).unwrap()
        features = table(config, "features")
        if features.get("hooks", features.get("codex_hooks")) is False:
            cure = f"Remove the hooks line under [features] in {self.config}."
            return [Finding(Codex.title, "all hooks are switched off", cure)]
        if events := untrusted_events(self.hooks, load_json(self.hooks), config):
            return [Finding(Codex.title, f"hooks are not trusted: {', '.join(events)}", _TRUST)]
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("UserPromptSubmit", session, folder, prompt)

    def _set_server(self, server: JsonObject | None) -> Edit:
        before = read_settings(self.config)
        old = before or ""
        try:
            text = _with_server(self._parse(old), server)
        except (AttributeError, TypeError, ValueError):
            cause = f"{self.config} has an entry of the wrong type under mcp_servers"
            raise HoldoverError(f"{cause}; it was left alone, so mend it and try again") from None
        if text is None:
            return Edit(self.config, before, before)
        text = text.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in old else text
        return Edit(self.config, before, "\ufeff" * old.startswith("\ufeff") + text)

    def _parse(self, text: str | None) -> tomlkit.TOMLDocument:
        try:
            return tomlkit.parse((text or "").removeprefix("\ufeff"))
        except TOMLKitError as error:
            cause = f"{self.config} is not valid TOML ({error})"
            raise HoldoverError(f"{cause}; it was left alone, so mend it and try again") from None


def untrusted_events(path: Path, settings: JsonObject, config: JsonObject) -> list[str]:
    """The events whose hook of ours was never trusted, has changed since, or is switched off."""
    grants = table(table(config, "hooks"), "state")
    untrusted = []
    for event, groups in table(settings, "hooks").items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for place, group in enumerate(objects(groups)):
            for index, hook in enumerate(objects(group.get("hooks"))):
                keys = (f"{file}:{name}:{place}:{index}" for file in (path, _real_place(path)))
                grant = next((table(grants, key) for key in keys if key in grants), {})
                is_trusted = grant.get("trusted_hash") == _fingerprint(name, group, hook)
                if is_ours(hook) and not (is_trusted and grant.get("enabled", True)):
                    untrusted.append(event)
    return untrusted


def _with_server(config: Any, server: JsonObject | None) -> str | None:
    """The text of a configuration with our server set or removed; None if it is so already."""
    original, wanted = config.as_string(), config.unwrap()
    if server:
        _merge(wanted, {"mcp_servers": {"holdover": server}})
    elif "holdover" in wanted.get("mcp_servers", {}):
        del wanted["mcp_servers"]["holdover"]
    if wanted == config.unwrap():
        return None
    # Plain text comes first: tomlkit takes the comments above a table for part of the one before,
    # and among dotted keys it puts a new table where it swallows the keys that follow.
    if server:
        ours = tomlkit.dumps({"mcp_servers": {"holdover": server}})
        plain = f"{original}\n{ours}" if original else ours
        _merge(config, {"mcp_servers": {"holdover": server}})
    else:
        plain = re.sub(_OUR_TABLE, "", original)
        del config["mcp_servers"]["holdover"]
    for text in (plain, str(config.as_string())):
        with suppress(tomllib.TOMLDecodeError):
            if {"mcp_servers": {}} | tomllib.loads(text) == wanted:
                return text
    raise ValueError("the edit would change other entries")


def _merge(present: Any, wanted: JsonObject) -> None:
    """Set these keys, and keep any that the user has added beside them."""
    for key, value in wanted.items():
        if isinstance(value, dict) and key in present:
            _merge(present[key], value)
        elif present.get(key) != value:
            present[key] = value


def _real_place(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _fingerprint(event: str, group: JsonObject, hook: JsonObject) -> str:
    """The hash that Codex stores when the user trusts a hook. It is compared, never written."""
    hook = {"async": False, **hook}
    for_windows = hook.pop("commandWindows", None)  # only the line that will run counts
    if for_windows and os.name == "nt":
        hook["command"] = for_windows
    identity = {**group, "event_name": event, "hooks": [hook]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


INSTALLER = CodexInstaller
