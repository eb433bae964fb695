"""Drives the real Claude Code.

with ClaudeCode(home, project, env) as claude:
    claude.prompt("Fix the login form", shell("ls"), Say("Fixed."))
    claude.compact()
    [request] = claude.prompt("Go on")
    assert "Fix the login form" in request.text
"""

import json
import time

from tests.rig.apis import anthropic
from tests.rig.driver import Driver
from tests.rig.model import Call

KEY = "dummy-key-for-the-stub-model"
FULL = 190_000  # a step that reports this many tokens sets off an automatic compaction
TOOLS = ["Bash", "Read", "Edit", "Write", "Skill", "Agent", "mcp__holdover"]


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("Bash", {"command": command}, tokens)


def overflow():
    """Steps that fill the context, so that the agent or subagent is compacted in mid-turn."""
    return [shell("echo one"), shell("echo two"), shell("echo three", FULL)]


def subagent(task, kind="general-purpose"):
    """The model starts a subagent, which plays the steps that follow, up to the next Say."""
    arguments = {"description": "A task", "prompt": task, "subagent_type": kind}
    return Call("Agent", {**arguments, "run_in_background": False})


class ClaudeCode(Driver):
    """One headless Claude Code at a time. It starts at the first prompt, with `flags`."""

    def __init__(self, home, project, env, flags=()):
        super().__init__("claude", anthropic, home, project, env)
        self.flags, self.session, self._process = list(flags), None, None
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "200000",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }

    @property
    def transcript(self):
        """The current session's transcript."""
        [path] = self.home.glob(f".claude/projects/*/{self.session}.jsonl")
        return path

    def leave_out_tools(self):
        """Do not start Holdover's MCP server, which takes longer than the host itself."""
        self.flags.append("--strict-mcp-config")

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        if not self._process:
            self._open()
        with self.playing(steps) as requests:
            self._process.send({"type": "user", "message": {"role": "user", "content": text}})
            result = self._process.until(lambda message: message["type"] == "result")
            assert not result["is_error"], result
        self.session = result["session_id"]
        return requests

    def mcp_servers(self):
        """Each MCP server's name and status, once none is still starting."""
        if not self._process:
            self._open()
        while True:
            request = {"request_id": "status", "request": {"subtype": "mcp_status"}}
            self._process.send({"type": "control_request", **request})
            reply = self._process.until(lambda message: message["type"] == "control_response")
            servers = reply["response"]["response"]["mcpServers"]
            if all(server["status"] != "pending" for server in servers):
                return servers
            time.sleep(0.1)

    def compact(self):
        """Type /compact."""
        seen = len(self.model.requests)
        self.prompt("/compact")
        assert any(r.kind == "summary" for r in self.model.requests[seen:]), "nothing was compacted"

    def clear(self):
        """Type /clear."""
        self.prompt("/clear")

    def quit(self):
        """Leave in good order. The next prompt starts a new session."""
        if self._process:
            self._process.finish()
        self._process = None

    def kill(self):
        """End the host alone, with no chance to run a hook or to stop its children."""
        self._process.kill(group=False)
        self._process = None

    def resume(self, session=None):
        """Quit, and take up a session again: by default the last one."""
        self.quit()
        self._open("--resume", session or self.session)

    def fork(self, session=None):
        """Quit, and go on in a copy of a session."""
        self.quit()
        self._open("--resume", session or self.session, "--fork-session")

    def _open(self, *flags):
        # Permissions go on the command line, which leaves the settings files to the installer.
        settings = json.dumps({"permissions": {"defaultMode": "default", "allow": TOOLS}})
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        self._process = self.start("-p", *streams, "--settings", settings, *self.flags, *flags)
