"""Holdover's entries in Copilot CLI's user settings."""

import json
from pathlib import Path

from holdover.hosts.copilot.host import EVENT_TYPES, Copilot, config_folder
from holdover.hosts.install import HOOK_TIMEOUT, Edit, Installer, remove_own_file, write_own_file
from holdover.hosts.json_settings import edit_server, load_json
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload
from holdover.store.errors import Finding

_GATED_TOOLS = "Bash|Write|Edit|skill|holdover-.*"
_MARK = f" hook --host {Copilot.name}"


class CopilotInstaller(Installer):
    """Hooks go into a file of our own, and the MCP server into `mcp-config.json`."""

    def __init__(self) -> None:
        self.hooks = Path(config_folder(), "hooks", "holdover.json")
        self.servers = Path(config_folder(), "mcp-config.json")

    def is_present(self) -> bool:
        return self.servers.parent.is_dir()  # other programs are called `copilot` too

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        # Both lines exit 0 whatever happens: Copilot denies the tool if its hook fails.
        hook = {
            "type": "command",
            "bash": launcher.hook_command_with_process(Copilot.name),
            "powershell": launcher.powershell_command(Copilot.name),
            "timeoutSec": HOOK_TIMEOUT,
        }
        hooks = {event: [hook] for event in EVENT_TYPES}
        hooks["PreToolUse"] = [hook | {"matcher": _GATED_TOOLS}]
        text = json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"
        server = edit_server(self.servers, launcher.mcp_command(), comments=True)
        return [write_own_file(self.hooks, text, _MARK), server]

    def uninstall(self) -> list[Edit]:
        return [remove_own_file(self.hooks, _MARK), edit_server(self.servers, None, comments=True)]

    def next_steps(self) -> list[str]:
        return ["Restart Copilot CLI; it loads hooks when it starts."]

    def examine(self) -> list[Finding]:
        settings = Path(config_folder(), "settings.json")
        if load_json(settings, comments=True).get("disableAllHooks"):
            cure = f"Remove disableAllHooks from {settings}."
            return [Finding(Copilot.title, "all hooks are switched off", cure)]
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("UserPromptSubmit", session, folder, prompt)


INSTALLER = CopilotInstaller
