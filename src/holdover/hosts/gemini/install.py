"""Holdover's entries in Gemini CLI's user settings."""

import shutil
from pathlib import Path

from holdover.hosts.gemini.host import EVENT_TYPES, Gemini, config_folder
from holdover.hosts.install import HOOK_TIMEOUT, READ_ONLY_TOOLS, Edit, Installer, read_settings
from holdover.hosts.json_settings import (
    Settings,
    edit_json,
    hook_groups,
    load_json,
    set_entry,
    set_hooks,
)
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload, table
from holdover.store.errors import Finding

_GATED_TOOLS = "^(run_shell_command|replace|write_file|activate_skill|mcp_holdover_.*)$"
_POLICY_RULE = (
    '[[rule]]\nmcpName = "holdover"\ntoolName = "{}"\ndecision = "allow"\npriority = 100\n'
)


class GeminiInstaller(Installer):
    """Hooks and the MCP server go into `settings.json`, and allowed tools into a policy file."""

    def __init__(self) -> None:
        self.settings = Path(config_folder(), "settings.json")
        self.policy = Path(config_folder(), "policies", "holdover.toml")

    def is_present(self) -> bool:
        return self.settings.parent.is_dir() or bool(shutil.which("gemini"))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        if launcher.windows:
            command = launcher.powershell_command(Gemini.name)
        else:
            command = launcher.hook_command_with_process(Gemini.name)
        hook = {"name": "holdover", "type": "command", "command": command}
        groups = hook_groups(
            EVENT_TYPES, hook | {"timeout": HOOK_TIMEOUT * 1000}, {"BeforeTool": _GATED_TOOLS}
        )
        program, *arguments = launcher.mcp_command()
        edits = [self._edit(groups, {"command": program, "args": arguments})]
        if allow_tools:
            rules = "\n".join(map(_POLICY_RULE.format, READ_ONLY_TOOLS))
            edits.append(Edit(self.policy, read_settings(self.policy), rules))
        return edits

    def uninstall(self) -> list[Edit]:
        return [self._edit({}, None), Edit(self.policy, read_settings(self.policy), None)]

    def next_steps(self) -> list[str]:
        return ["Start a new Gemini CLI session; running ones keep their old hooks."]

    def examine(self) -> list[Finding]:
        switches = table(load_json(self.settings, comments=True), "hooksConfig")
        if switches.get("enabled") is False:
            cure = f"Remove hooksConfig.enabled from {self.settings}."
            return [Finding(Gemini.title, "all hooks are switched off", cure)]
        if isinstance(disabled := switches.get("disabled"), list) and "holdover" in disabled:
            cure = "Type /hooks enable holdover in Gemini CLI."
            return [Finding(Gemini.title, "Holdover's hooks are switched off", cure)]
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("BeforeAgent", session, folder, prompt)

    def _edit(self, groups: dict[str, Settings], server: Settings | None) -> Edit:
        def change(settings: Settings) -> None:
            set_hooks(settings, groups)
            present = table(table(settings, "mcpServers"), "holdover")
            set_entry(settings, "mcpServers", "holdover", server and present | server)

        return edit_json(self.settings, change, comments=True)


INSTALLER = GeminiInstaller
