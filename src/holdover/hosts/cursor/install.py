"""Holdover's entries in Cursor's user settings."""

import shutil
from pathlib import Path

from holdover.hosts.cursor.host import EVENT_TYPES, Cursor, config_folder
from holdover.hosts.cursor.tools import EDITORS
from holdover.hosts.install import HOOK_TIMEOUT, Edit, Installer
from holdover.hosts.json_settings import Settings, edit_json, edit_server, is_ours, set_entry
from holdover.hosts.launcher import Launcher
from holdover.hosts.payloads import JsonObject, prompt_payload

_GATED_TOOLS = "|".join(("Shell", *EDITORS))


class CursorInstaller(Installer):
    """Hooks go into `hooks.json`, and the MCP server into `mcp.json`."""

    def __init__(self) -> None:
        self.hooks = Path(config_folder(), "hooks.json")
        self.servers = Path(config_folder(), "mcp.json")

    def is_present(self) -> bool:
        return self.hooks.parent.is_dir() or bool(shutil.which("cursor-agent"))

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        # Cursor joins the payload to the command line. Only exit code 2 would deny the tool.
        hook = {"command": launcher.bare_hook_command(Cursor.name), "timeout": HOOK_TIMEOUT}
        ours = dict.fromkeys(EVENT_TYPES, hook) | {"preToolUse": hook | {"matcher": _GATED_TOOLS}}
        return self._edits(ours, launcher.mcp_command())

    def uninstall(self) -> list[Edit]:
        return self._edits({}, None)

    def next_steps(self) -> list[str]:
        return ["Restart Cursor. This support follows its documentation and was never run in it."]

    def sample_prompt(self, session: str, folder: str, prompt: str) -> JsonObject:
        return prompt_payload("beforeSubmitPrompt", session, folder, prompt)

    def _edits(self, ours: dict[str, Settings], server: list[str] | None) -> list[Edit]:
        def change(settings: Settings) -> None:
            if ours:
                settings.setdefault("version", 1)
            present = settings.get("hooks") or {}
            for event in present | ours:
                hooks, wanted = present.get(event) or [], [ours[event]] if event in ours else []
                if [*filter(is_ours, hooks)] != wanted:
                    others = [hook for hook in hooks if not is_ours(hook)]
                    set_entry(settings, "hooks", event, others + wanted or None)

        return [
            edit_json(self.hooks, change, comments=True),
            edit_server(self.servers, server, comments=True),
        ]


INSTALLER = CursorInstaller
