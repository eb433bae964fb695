"""Holdover's entries in Claude Code's user settings."""

import os
import shutil
from pathlib import Path

from holdover.hosts.claude_code.folders import config_folder, enabled_plugins
from holdover.hosts.claude_code.host import EVENT_TYPES, ClaudeCode
from holdover.hosts.claude_code.tools import EDITORS
from holdover.hosts.install import HOOK_TIMEOUT, READ_ONLY_TOOLS, Edit, Installer
from holdover.hosts.json_settings import (
    Settings,
    edit_json,
    hook_groups,
    load_json,
    set_entry,
    set_hooks,
)
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload
from holdover.store.errors import Finding

# Only calls that a rule can forbid, or that need their caller known, cost a process.
GATED_TOOLS = "|".join(("Bash", "PowerShell", *EDITORS, "Skill", "mcp__.*holdover__.*"))
_RULES = [f"mcp__holdover__{tool}" for tool in READ_ONLY_TOOLS]
_PLUGIN_RULES = [f"mcp__plugin_holdover_holdover__{tool}" for tool in READ_ONLY_TOOLS]


def hooks_for(command: str) -> dict[str, Settings]:
    """Our entry for each event."""
    hook = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT}
    matchers = {"PreToolUse": GATED_TOOLS, "PostToolUseFailure": "Bash|PowerShell"}
    return hook_groups(EVENT_TYPES, hook, matchers)


class ClaudeCodeInstaller(Installer):
    """Hooks go into `settings.json`, and the MCP server into `.claude.json`.

    Where Holdover's plugin is enabled, it provides both, and the settings get neither.
    """

    needs_posix_shell = True

    def __init__(self) -> None:
        self.settings = Path(config_folder(), "settings.json")
        self.servers = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")

    def is_present(self) -> bool:
        return self.settings.parent.is_dir() or bool(shutil.which("claude"))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        by_plugin = self.has_plugin()

        def add(settings: Settings) -> None:
            set_hooks(
                settings, {} if by_plugin else hooks_for(launcher.hook_command(ClaudeCode.name))
            )
            if allow_tools:
                allowed = settings.setdefault("permissions", {}).setdefault("allow", [])
                rules = _PLUGIN_RULES if by_plugin else _RULES
                allowed += [rule for rule in rules if rule not in allowed]

        program, *arguments = launcher.mcp_command()
        server = {"type": "stdio", "command": program, "args": arguments}
        return [edit_json(self.settings, add), self._set_server(None if by_plugin else server)]

    def uninstall(self) -> list[Edit]:
        def take_out(settings: Settings) -> None:
            set_hooks(settings, {})
            allowed = (settings.get("permissions") or {}).get("allow") or []
            kept = [rule for rule in allowed if rule not in _RULES + _PLUGIN_RULES]
            if kept != allowed:
                set_entry(settings, "permissions", "allow", kept or None)

        return [edit_json(self.settings, take_out), self._set_server(None)]

    def has_plugin(self) -> bool:
        return any(plugin.startswith("holdover@") for plugin in enabled_plugins())

    def next_steps(self) -> list[str]:
        return ["Start a new Claude Code session; running ones keep their old hooks."]

    def examine(self) -> list[Finding]:
        if load_json(self.settings).get("disableAllHooks"):
            cure = f"Remove disableAllHooks from {self.settings}."
            return [Finding(ClaudeCode.title, "all hooks are switched off", cure)]
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("UserPromptSubmit", session, folder, prompt)

    def _set_server(self, server: Settings | None) -> Edit:
        return edit_json(self.servers, lambda s: set_entry(s, "mcpServers", "holdover", server))


INSTALLER = ClaudeCodeInstaller
