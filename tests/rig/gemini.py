"""Drives the real Gemini CLI, one headless process a prompt.

A start costs seconds, so take few turns. Its ACP mode, which would stay up, fires no SessionStart.
"""

import json

from tests.rig.apis import google
from tests.rig.driver import Driver
from tests.rig.model import Call

FULL = 700_000  # a step that reports this many tokens sets off an automatic compression
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("run_shell_command", {"command": command}, tokens)


def long_work():
    """Steps that leave enough history for a summary to be shorter than it."""
    return [shell("seq 1 1500"), shell("seq 1501 3000")]


def overflow():
    """A step that fills the context. Gemini compresses earlier turns only, never this one."""
    return [shell("echo one", FULL)]


class Gemini(Driver):
    """Each prompt after the first resumes the session."""

    def __init__(self, home, project, env):
        super().__init__("gemini", google, home, project, env)
        self.session, self.approval = None, "yolo"
        settings = self.home / ".gemini" / "settings.json"
        settings.parent.mkdir(exist_ok=True)
        present = json.loads(settings.read_text(encoding="utf-8")) if settings.exists() else {}
        settings.write_text(json.dumps(present | SETTINGS), encoding="utf-8")
        self.env |= {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        flags = ["--model", "gemini-2.5-pro", "--output-format", "json"]
        flags += ["--approval-mode", self.approval]
        resume = ["--resume", self.session] if self.session else []
        with self.playing(steps) as requests:
            self.session = json.loads(self.run(*flags, *resume, "--prompt", text))["session_id"]
        return requests
