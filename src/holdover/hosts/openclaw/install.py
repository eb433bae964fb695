"""Holdover's plugin for OpenClaw, and the entry in `openclaw.json` that lets it see prompts."""

import json
import os
import shutil
from pathlib import Path

from holdover.hosts.install import (
    SCRIPT_MARK,
    Edit,
    Installer,
    fill_script,
    read_settings,
    write_own_file,
)
from holdover.hosts.json_settings import Settings, edit_json, load_json, set_entry
from holdover.hosts.launcher import Launcher
from holdover.hosts.openclaw.host import OBSERVED, OpenClaw, state_folder
from holdover.hosts.payloads import JsonObject, table
from holdover.store.errors import Finding, HoldoverError

_GATED_TOOLS = "^(exec|bash|edit|write|apply_patch|holdover__.*)$"
_FILES = ("index.js", "openclaw.plugin.json", "package.json")
_ENABLE = (
    "Run `openclaw config set plugins.entries.holdover"
    """ '{"enabled": true, "hooks": {"allowConversationAccess": true}}'`."""
)


class OpenClawInstaller(Installer):
    """The plugin's manifest adds the MCP server. OpenClaw allows its tools unasked.

    The configuration may be JSON5. If it is more than JSON with comments, OpenClaw has to edit it.
    """

    def __init__(self) -> None:
        self.files = [Path(state_folder(), "extensions", "holdover", name) for name in _FILES]
        moved = os.path.expanduser(os.environ.get("OPENCLAW_CONFIG_PATH", ""))
        self.config = Path(moved or os.path.join(state_folder(), "openclaw.json"))

    def is_present(self) -> bool:
        return os.path.isdir(state_folder()) or bool(shutil.which(OpenClaw.command))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        script, *documents = zip(self.files, _plugin(launcher), strict=True)
        edits = [write_own_file(*script)]
        edits += [Edit(path, read_settings(path), text) for path, text in documents]
        if self._settings() is not None:
            edits.append(edit_json(self.config, _enable, comments=True))
        return edits

    def uninstall(self) -> list[Edit]:
        is_ours = SCRIPT_MARK in (read_settings(self.files[0]) or SCRIPT_MARK)
        edits = [Edit(path, read_settings(path), None) for path in self.files if is_ours]
        if is_ours and self._settings() is not None:
            edits.append(edit_json(self.config, _remove, comments=True))
        return edits

    def next_steps(self) -> list[str]:
        steps = [f"{self.config} is not plain JSON, and was left alone. {_ENABLE}"]
        return [*steps * (self._settings() is None), "Restart OpenClaw's gateway, if it runs."]

    def examine(self) -> list[Finding]:
        if (settings := self._settings()) is None:
            text = read_settings(self.config) or ""
            is_named = "holdover" in text and "allowConversationAccess" in text
            return [] if is_named else [Finding(OpenClaw.title, "the plugin is not on", _ENABLE)]
        plugins = table(settings, "plugins")
        hooks = table(table(table(plugins, "entries"), "holdover"), "hooks")
        switches = {
            "plugins.enabled": plugins.get("enabled") is False,
            "plugins.deny": "holdover" in _names(plugins, "deny"),
            "allowPromptInjection": hooks.get("allowPromptInjection") is False,
        }
        return [
            Finding(OpenClaw.title, "the plugin is switched off", f"Mend {key} in {self.config}.")
            for key, is_off in switches.items()
            if is_off
        ]

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        where = {"session_id": session, "cwd": folder}
        return {"hook_event_name": "before_prompt_build", **where, "event": {"prompt": prompt}}

    def _settings(self) -> Settings | None:
        try:
            return load_json(self.config, comments=True)
        except HoldoverError:
            return None


def _plugin(launcher: Launcher) -> list[str]:
    settings = {
        "hook": launcher.node_command(OpenClaw.name),
        "observed": list(OBSERVED),
        "gated": _GATED_TOOLS,
    }
    program, *arguments = launcher.mcp_command()
    manifest = {
        "id": "holdover",
        "activation": {"onStartup": True},
        "configSchema": {"type": "object"},
        "contracts": {"agentToolResultMiddleware": ["openclaw"]},
        "mcpServers": {"holdover": {"transport": "stdio", "command": program, "args": arguments}},
    }
    package = {"name": "holdover", "type": "module", "openclaw": {"extensions": ["./index.js"]}}
    documents = [json.dumps(document, indent=2) + "\n" for document in (manifest, package)]
    return [fill_script(Path(__file__).with_name("plugin.js"), settings), *documents]


def _enable(settings: Settings) -> None:
    plugins = settings.setdefault("plugins", {})
    entry = plugins.setdefault("entries", {}).setdefault("holdover", {})
    entry["enabled"] = True
    entry.setdefault("hooks", {})["allowConversationAccess"] = True
    # An empty list allows every plugin, so a name in it would shut out the others.
    if (allowed := _names(plugins, "allow")) and "holdover" not in allowed:
        allowed.append("holdover")


def _remove(settings: Settings) -> None:
    plugins = table(settings, "plugins")
    if "holdover" not in table(plugins, "entries"):
        return
    set_entry(plugins, "entries", "holdover", None)
    if "holdover" in (allowed := _names(plugins, "allow")) and len(allowed) > 1:
        allowed.remove("holdover")
    if not plugins:
        del settings["plugins"]


def _names(plugins: Settings, key: str) -> list[object]:
    names = plugins.get(key)
    return names if isinstance(names, list) else []


INSTALLER = OpenClawInstaller
