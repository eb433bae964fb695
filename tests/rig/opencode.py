"""Drives the real OpenCode as an editor does, over the Agent Client Protocol."""

import json

from tests.rig.apis import chat
from tests.rig.driver import Driver
from tests.rig.model import Call

FULL = 99_000  # a step that reports this many tokens sets off an automatic compaction


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("bash", {"command": command, "description": "A command"}, tokens)


def overflow():
    """Steps that fill the context, so that the agent is compacted in mid-turn."""
    return [shell("echo one"), shell("echo two", FULL)]


def stub_environment(url):
    """The variables that point either version at the stub, and at nothing else."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"model": {"limit": {"context": 100_000, "output": 4000}}},
    }
    # This goes in a variable, which leaves the user's configuration to the installer.
    settings = {"provider": {"stub": provider}, "model": "stub/model", "snapshot": False}
    return {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "npm_config_offline": "true",
    }


class OpenCode(Driver):
    """One session at a time. It starts at the first prompt."""

    def __init__(self, home, project, env):
        super().__init__("opencode", chat, home, project, env)
        self.session = self._process = None
        self.env |= stub_environment(self.model.url)

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        if not self._process:
            self._process = self.start("acp")
            self._process.call("initialize", protocolVersion=1)
            opened = self._process.call("session/new", cwd=str(self.project), mcpServers=[])
            self.session = opened["sessionId"]
        with self.playing(steps) as requests:
            prompt = [{"type": "text", "text": text}]
            self._process.call("session/prompt", sessionId=self.session, prompt=prompt)
        return requests

    def kill(self):
        """End the host with no chance to run a hook."""
        self._process.kill()
        self._process = self.session = None
