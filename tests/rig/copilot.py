"""Drives the real Copilot CLI, one headless process a prompt."""

import uuid

from tests.rig.apis import chat
from tests.rig.driver import Driver
from tests.rig.model import Call

FULL = 97_000  # a step that reports this many tokens sets off an automatic compaction


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("bash", {"command": command, "description": "A command"}, tokens)


def write(path):
    """The model creates a file."""
    return Call("create", {"path": str(path), "file_text": "new"})


def overflow():
    """A step that fills the context, and one that is taken while the summary is written."""
    return [shell("echo one", FULL), shell("sleep 1")]


class Copilot(Driver):
    """Each prompt after the first resumes the session."""

    def __init__(self, home, project, env):
        super().__init__("copilot", chat, home, project, env)
        self.session = str(uuid.uuid4())
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "gpt-4.1",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "100000",
        }

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        with self.playing(steps) as requests:
            self.run("--allow-all-tools", "--session-id", self.session, "--prompt", text)
        return requests
