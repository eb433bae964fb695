"""Holdover's plugin for OpenCode."""

import os
import shutil
from pathlib import Path

from holdover.hosts.install import Edit, Installer, fill_script, remove_own_file, write_own_file
from holdover.hosts.launcher import Launcher
from holdover.hosts.opencode.host import BUS_EVENT_TYPES, OpenCode, config_folder
from holdover.hosts.payloads import JsonObject, prompt_payload
from holdover.store.errors import Finding

_GATED_TOOLS = "^(bash|shell|edit|write|multiedit|apply_patch|patch|skill|holdover_.*)$"


class OpenCodeInstaller(Installer):
    """One file of our own, which also adds the MCP server. OpenCode allows its tools unasked."""

    def __init__(self) -> None:
        self.plugin = Path(config_folder(), "plugins", "holdover.js")

    def is_present(self) -> bool:
        return os.path.isdir(config_folder()) or bool(shutil.which("opencode"))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        settings = {
            "hook": [str(launcher.program), "hook", "--host", OpenCode.name],
            "mcp": launcher.mcp_command(),
            "events": list(BUS_EVENT_TYPES),
            "gated": _GATED_TOOLS,
        }
        script = fill_script(Path(__file__).with_name("plugin.js"), settings)
        return [write_own_file(self.plugin, script)]

    def uninstall(self) -> list[Edit]:
        return [remove_own_file(self.plugin)]

    def next_steps(self) -> list[str]:
        return ["Restart OpenCode; it loads plugins when it starts."]

    def examine(self) -> list[Finding]:
        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            return [Finding(OpenCode.title, "plugins are switched off", "Unset OPENCODE_PURE.")]
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        parts = [{"type": "text", "text": prompt}]
        return prompt_payload("chat.message", session, folder, prompt) | {"parts": parts}


INSTALLER = OpenCodeInstaller
