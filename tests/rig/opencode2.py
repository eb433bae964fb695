"""Drives the real OpenCode 2, with a private server for each turn and no background service."""

import json

from tests.rig.apis import chat
from tests.rig.driver import Driver
from tests.rig.model import Call
from tests.rig.opencode import FULL, stub_environment


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("shell", {"command": command}, tokens)


def write(path):
    """The model creates a file."""
    return Call("write", {"path": path, "content": "new"})


def remember(text):
    """The model calls one of our MCP tools."""
    return Call("holdover_remember", {"content": text})


def overflow():
    """A step that fills the context, so that the agent is compacted in mid-turn."""
    return [shell("echo full", FULL)]


class OpenCode2(Driver):
    """One session. It starts at the first prompt."""

    def __init__(self, home, project, env):
        super().__init__("opencode2", chat, home, project, env)
        self.session = None
        self.model.summary = "## Objective\nSome work was done."  # it insists on a heading
        self.env |= stub_environment(self.model.url)

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        resume = ["--session", self.session] if self.session else []
        with self.playing(steps) as requests:
            output = self.run("run", "--standalone", "--auto", "--format", "json", *resume, text)
        self.session = json.loads(output.partition("\n")[0])["sessionID"]
        return requests
