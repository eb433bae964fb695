"""Drives the real OpenClaw with `agent --local`, which starts no gateway."""

import json

from tests.rig.apis import chat
from tests.rig.driver import Driver
from tests.rig.model import Call, TooLong


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("exec", {"command": command}, tokens)


def write(path):
    """The model creates a file."""
    return Call("write", {"path": path, "content": "new"})


def remember(text):
    """The model calls one of our MCP tools, which OpenClaw keeps behind a tool of its own."""
    return Call("tool_call", {"id": "holdover__remember", "args": {"content": text}})


def overflow():
    """The provider refuses a request, so that the agent is compacted in mid-turn."""
    return [TooLong()]


class OpenClaw(Driver):
    """The main agent's session, with the project as its workspace."""

    def __init__(self, home, project, env):
        super().__init__("openclaw", chat, home, project, env)
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "api": "openai-completions",
            "apiKey": "dummy",
            "models": [{"id": "model", "name": "model", "contextWindow": 100_000}],
        }
        agent = {"workspace": str(project), "model": "stub/model", "skipBootstrap": True}
        config = {
            "models": {"providers": {"stub": provider}},
            "agents": {"defaults": agent | {"compaction": {"keepRecentTokens": 10}}},
            # Its own plugins take long to load, and some look for services on the network.
            "plugins": {"allow": ["holdover"], "slots": {"memory": "none"}},
            "update": {"checkOnStart": False},
        }
        (self.home / ".openclaw").mkdir(exist_ok=True)
        (self.home / ".openclaw" / "openclaw.json").write_text(json.dumps(config), encoding="utf-8")
        self.env |= {"OPENCLAW_OFFLINE": "1", "OPENCLAW_NO_AUTO_UPDATE": "1"}
        self.env["TMPDIR"] = str(self.home)  # it keeps logs and locks there

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        with self.playing(steps) as requests:
            self.run("agent", "--local", "--agent", "main", "--message", text)
        return requests
