"""Calling Gemini CLI once."""

import json
import os
import shutil
from pathlib import Path

from holdover.hosts.gemini.host import config_folder
from holdover.hosts.one_shot import SYSTEM_PROMPT, Invocation, OneShot
from holdover.hosts.payloads import field

_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "context": {"includeDirectoryTree": False},
}


class GeminiOneShot(OneShot):
    """Only a trusted folder's own settings can switch tools and hooks off."""

    title, program, small_model = "Gemini CLI", "gemini", "flash-lite"
    also_sends = (
        "It also sends your global GEMINI.md. It saves a transcript, which is then deleted."
    )

    def prepare(self, program: str, model: str, prompt: str, folder: Path) -> Invocation:
        (folder / ".gemini").mkdir()
        (folder / ".gemini" / "settings.json").write_text(json.dumps(_SETTINGS), encoding="utf-8")
        (folder / "system.md").write_text(SYSTEM_PROMPT, encoding="utf-8")
        env = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": str(folder / "system.md")}
        command = [program, "-m", model, "-e", "none", "--allowed-mcp-server-names", "none"]
        # An `@` would send a file. A backslash before it can be undone by one in the text.
        return Invocation([*command, "-o", "json", "-p", ""], env, prompt.replace("@", "＠"))

    def answer(self, output: str) -> str:
        return field(self._object(output), "response").replace("＠", "@")

    def clean_up(self, folder: Path) -> None:
        for marker in Path(config_folder()).glob("*/*/.project_root"):
            if os.fsdecode(marker.read_bytes()).strip() == str(folder):
                shutil.rmtree(marker.parent, ignore_errors=True)


ONE_SHOT = GeminiOneShot()
