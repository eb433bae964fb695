"""Holdover's extension for pi."""

import json
import os
from pathlib import Path

from holdover.hosts.install import HOOK_TIMEOUT, Edit, Installer, read_settings
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload
from holdover.hosts.pi.host import Pi, config_folder
from holdover.store.errors import Finding, HoldoverError

_GATED_TOOLS = "^(bash|powershell|edit|write|apply_patch|mcp__holdover__.*)$"
_MARK = "Written by `holdover install`"


class PiInstaller(Installer):
    """One file of our own, which also adds the MCP server. pi allows every tool unasked."""

    def __init__(self) -> None:
        self.extension = Path(config_folder(), "extensions", "holdover.js")

    def is_present(self) -> bool:
        return os.path.isdir(config_folder())  # other programs are called `pi` too

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        before = read_settings(self.extension)
        if before and _MARK not in before:
            raise HoldoverError(f"{self.extension} is not Holdover's; rename it and try again")
        program, *arguments = launcher.mcp_command()
        settings = {
            "hook": launcher.node_command(Pi.name),
            "server": {"command": program, "args": arguments, "exposure": "direct"},
            "gated": _GATED_TOOLS,
            "timeout": HOOK_TIMEOUT * 1000,
        }
        template = Path(__file__).with_name("extension.js").read_text(encoding="utf-8")
        return [Edit(self.extension, before, template.replace("SETTINGS", json.dumps(settings)))]

    def uninstall(self) -> list[Edit]:
        before = read_settings(self.extension)
        return [Edit(self.extension, before, None)] if before and _MARK in before else []

    def next_steps(self) -> list[str]:
        return ["Restart pi; it loads extensions when it starts."]

    def examine(self) -> list[Finding]:
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("before_agent_start", session, folder, prompt)


INSTALLER = PiInstaller
