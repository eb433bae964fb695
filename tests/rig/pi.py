"""Drives the real pi over its RPC protocol."""

import json
import uuid

from tests.rig.apis import chat
from tests.rig.driver import Driver
from tests.rig.model import Call

FULL = 97_000  # a step that reports this many tokens sets off an automatic compaction


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("bash", {"command": command}, tokens)


def write(path):
    """The model creates a file."""
    return Call("write", {"path": str(path), "content": "new"})


def overflow():
    """A step that fills the context, so that the agent is compacted in mid-turn."""
    return [shell("seq 100", FULL)]


class Pi(Driver):
    """One session. It starts at the first prompt."""

    def __init__(self, home, project, env):
        super().__init__("pi", chat, home, project, env)
        self.session, self._process = str(uuid.uuid4()), None
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "api": "openai-completions",
            "apiKey": "dummy",
            "models": [{"id": "model", "contextWindow": 100_000, "maxTokens": 4000}],
        }
        files = {
            "models.json": {"providers": {"stub": provider}},
            "settings.json": {"compaction": {"keepRecentTokens": 10}},
        }
        folder = self.home / ".pi" / "agent"
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content), encoding="utf-8")
        self.env |= {"PI_OFFLINE": "1"}

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        flags = ["--mode", "rpc", "--model", "stub/model", "--session-id", self.session]
        self._process = self._process or self.start(*flags)
        with self.playing(steps) as requests:
            self._process.send({"type": "prompt", "message": text})
            self._process.until(lambda message: message["type"] == "agent_settled")
        return requests

    def compact(self):
        """Type /compact."""
        self._process.send({"type": "compact"})
        reply = self._process.until(lambda message: message.get("command") == "compact")
        assert reply["success"], reply

    def quit(self):
        """End the session as a user would."""
        self._process.finish()
        self._process = None
