"""Holdover's entries in Claude Code's user settings."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

from holdover.hosts.claude_code.folders import config_folder
from holdover.hosts.claude_code.host import OCCASIONS, ClaudeCode
from holdover.hosts.claude_code.tools import EDITORS
from holdover.hosts.json_settings import Settings, edit_json, load_json, set_entry, set_hooks
from holdover.hosts.launcher import Launcher
from holdover.hosts.setup import Edit
from holdover.store.findings import Finding

# Only calls that a rule can forbid, or that need their caller known, cost a process.
GATED_TOOLS = "|".join(("Bash", "PowerShell", *EDITORS, "Skill", "mcp__.*holdover__.*"))
_TIMEOUT = 10  # seconds; a backstop well above our own limits
_READ_ONLY = ("recall", "show", "load_constitution", "load_skill", "assemble_context")
_ALLOWED = [f"mcp__holdover__{tool}" for tool in _READ_ONLY]


def hook_groups(command: str) -> dict[str, Settings]:
    """Our entry for each event."""
    hook = {"type": "command", "command": command, "timeout": _TIMEOUT}
    groups: dict[str, Settings] = {event: {"hooks": [hook]} for event in OCCASIONS}
    groups["PreToolUse"] = {"matcher": GATED_TOOLS, "hooks": [hook]}
    return groups


class ClaudeCodeInstaller:
    """Hooks go into `settings.json`, and the MCP server into `.claude.json`."""

    def __init__(self) -> None:
        self.settings = Path(config_folder(), "settings.json")
        self.servers = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")

    def is_present(self) -> bool:
        return self.settings.parent.is_dir() or bool(shutil.which("claude"))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        def add(settings: Settings) -> None:
            set_hooks(settings, hook_groups(launcher.hook_command(ClaudeCode.name)))
            if allow_tools:
                allowed = settings.setdefault("permissions", {}).setdefault("allow", [])
                allowed += [rule for rule in _ALLOWED if rule not in allowed]

        program, *arguments = launcher.mcp_command()
        server = {"type": "stdio", "command": program, "args": arguments}
        return [edit_json(self.settings, add), self._set_server(server)]

    def uninstall(self) -> list[Edit]:
        def take_out(settings: Settings) -> None:
            set_hooks(settings, {})
            allowed = (settings.get("permissions") or {}).get("allow") or []
            kept = [rule for rule in allowed if rule not in _ALLOWED]
            if kept != allowed:
                set_entry(settings, "permissions", "allow", kept or None)

        return [edit_json(self.settings, take_out), self._set_server(None)]

    def next_steps(self) -> list[str]:
        return ["Start a new Claude Code session; running ones keep their old hooks."]

    def examine(self) -> list[Finding]:
        if load_json(self.settings).get("disableAllHooks"):
            cure = f"Remove disableAllHooks from {self.settings}."
            return [Finding(ClaudeCode.title, "all hooks are switched off", cure)]
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> dict[str, Any]:
        event = "UserPromptSubmit"
        return {"hook_event_name": event, "session_id": session, "cwd": folder, "prompt": prompt}

    def _set_server(self, server: Settings | None) -> Edit:
        return edit_json(self.servers, lambda s: set_entry(s, "mcpServers", "holdover", server))
