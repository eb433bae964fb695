"""Calling Codex once."""

import json
import subprocess
import tomllib
from pathlib import Path

from holdover.hosts.codex.transcript import config_folder
from holdover.hosts.install import read_settings
from holdover.hosts.one_shot import SYSTEM_PROMPT, Invocation, OneShot
from holdover.hosts.payloads import JsonObject, table
from holdover.store.errors import HoldoverError

_FEATURES = (
    *("hooks", "shell_tool", "apps", "plugins", "goals"),
    *("view_image", "image_generation", "sleep_tool"),
)
_SETTINGS = {
    "agents.enabled": False,
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "skills.include_instructions": False,
    "include_permissions_instructions": False,
    "include_environment_context": False,
    "tools.update_plan.enabled": False,
    "tools.experimental_request_user_input.enabled": False,
    "notify": [],
}
# Only a model's entry in the catalog can take these tools away.
_WITHOUT_TOOLS: JsonObject = {
    "apply_patch_tool_type": None,
    "tool_mode": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


class CodexOneShot(OneShot):
    """The user's configuration stays in force, since it may name their provider."""

    title, program, small_model = "Codex", "codex", "gpt-6-luna"
    also_sends = "It also sends your global AGENTS.md, and keeps no transcript."

    def prepare(self, program: str, model: str, prompt: str, folder: Path) -> Invocation:
        instructions, catalog = folder / "instructions.md", folder / "models.json"
        instructions.write_text(SYSTEM_PROMPT, encoding="utf-8")
        catalog.write_text(json.dumps({"models": [self._entry(program, model)]}), encoding="utf-8")
        settings = {**_SETTINGS, **{f"mcp_servers.{name}.enabled": False for name in _servers()}}
        settings |= {
            "model_instructions_file": str(instructions),
            "model_catalog_json": str(catalog),
        }
        command = [program, "exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"]
        command += [f"--disable={feature}" for feature in _FEATURES]
        command += [f"--config={key}={json.dumps(value)}" for key, value in settings.items()]
        return Invocation([*command, "-m", model, "-"], {}, prompt)

    def _entry(self, program: str, model: str) -> JsonObject:
        listed = subprocess.run(
            [program, "debug", "models", "--bundled"], stdin=subprocess.DEVNULL,
            capture_output=True, encoding="utf-8", check=False,
        )  # fmt: skip
        entries: list[JsonObject] = self._object(listed.stdout).get("models") or [{}]
        entry = next((one for one in entries if one.get("slug") == model), entries[-1])
        return entry | _WITHOUT_TOOLS | {"slug": model}


def _servers() -> list[str]:
    path = Path(config_folder(), "config.toml")
    try:
        config = tomllib.loads((read_settings(path) or "").removeprefix("\ufeff"))
    except ValueError as error:
        raise HoldoverError(f"{path} cannot be read: {error}; correct it first") from None
    return list(table(config, "mcp_servers"))


ONE_SHOT = CodexOneShot()
