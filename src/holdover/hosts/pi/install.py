"""Holdover's extension for pi."""

import os
from pathlib import Path

from holdover.hosts.install import Edit, Installer, fill_script, remove_own_file, write_own_file
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload
from holdover.hosts.pi.host import Pi, config_folder

_GATED_TOOLS = "^(bash|powershell|edit|write|apply_patch|mcp__holdover__.*)$"


class PiInstaller(Installer):
    """One file of our own, which also adds the MCP server. pi allows every tool unasked."""

    def __init__(self) -> None:
        self.extension = Path(config_folder(), "extensions", "holdover.js")

    def is_present(self) -> bool:
        return os.path.isdir(config_folder())  # other programs are called `pi` too

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        program, *arguments = launcher.mcp_command()
        settings = {
            "hook": launcher.node_command(Pi.name),
            "server": {"command": program, "args": arguments, "exposure": "direct"},
            "gated": _GATED_TOOLS,
        }
        script = fill_script(Path(__file__).with_name("extension.js"), settings)
        return [write_own_file(self.extension, script)]

    def uninstall(self) -> list[Edit]:
        return [remove_own_file(self.extension)]

    def next_steps(self) -> list[str]:
        return ["Restart pi; it loads extensions when it starts."]

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("before_agent_start", session, folder, prompt)


INSTALLER = PiInstaller
