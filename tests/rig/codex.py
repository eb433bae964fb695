"""Drives the real Codex CLI through its app server."""

import json

from tests.rig.apis import responses
from tests.rig.driver import Driver
from tests.rig.model import Call

FULL = 150_000  # a step that reports this many tokens sets off an automatic compaction


def shell(command, tokens=1000):
    """The model runs a command."""
    return Call("exec_command", {"cmd": command}, tokens)


def overflow():
    """Steps that fill the context, so that the agent is compacted in mid-turn."""
    return [shell("echo one"), shell("echo two", FULL)]


class Codex(Driver):
    """One Codex thread at a time. It starts at the first prompt."""

    def __init__(self, home, project, env):
        super().__init__("codex", responses, home, project, env)
        (self.home / ".codex").mkdir(exist_ok=True)
        self.env["STUB_KEY"] = "dummy"
        self.session = self._process = None
        # These go on the command line, which leaves config.toml to the installer.
        self._settings = {
            "model": "gpt-5.5",
            "model_provider": "stub",
            "model_providers.stub.name": "stub",
            "model_providers.stub.base_url": f"{self.model.url}/v1",
            "model_providers.stub.env_key": "STUB_KEY",
            "model_auto_compact_token_limit": 100_000,
            "check_for_update_on_startup": False,
            "mcp_optional_startup_grace_ms": 60_000,  # else a turn may begin without the tools
            "analytics.enabled": False,
            "tools.update_plan.enabled": True,
        }

    def leave_out_tools(self):
        """Do not start Holdover's MCP server, which takes longer than the host itself."""
        self._settings["mcp_servers.holdover.enabled"] = False

    def hooks(self):
        """The hooks that Codex sees, each with its key, hash and trust status."""
        [folder] = self.ask("hooks/list", cwds=[str(self.project)])["data"]
        return folder["hooks"]

    def trust_hooks(self):
        """Do what the user does in /hooks."""
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self.hooks()}
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        self.ask("config/batchWrite", edits=[edit])
        self.quit()

    def prompt(self, text, *steps):
        """Take one turn, in which the model plays `steps`. Returns the requests of that turn."""
        if not self.session:
            self._open("thread/start")
        with self.playing(steps) as requests:
            self._turn("turn/start", input=[{"type": "text", "text": text}])
        return requests

    def compact(self):
        """Type /compact."""
        self._turn("thread/compact/start")

    def rewind(self):
        """Take back the last turn."""
        last = self.ask("thread/turns/list", threadId=self.session)["data"][0]
        self.ask("thread/revert", threadId=self.session, beforeTurnId=last["id"])

    def fork(self):
        """Go on in a copy of the thread."""
        self._open("thread/fork", threadId=self.session)

    def kill(self):
        """End the host with no chance to run a hook."""
        self._process.kill()
        self._process = self.session = None

    def quit(self):
        """Leave in good order. The next prompt starts a new thread."""
        if self._process:
            self._process.finish()
        self._process = self.session = None

    def ask(self, method, **params):
        """Call the app server, and return its result."""
        if not self._process:
            flags = [f"--config={key}={json.dumps(v)}" for key, v in self._settings.items()]
            self._process = self.start("app-server", *flags)
            self.ask("initialize", clientInfo={"name": "rig", "version": "1"})
            self._process.send({"method": "initialized"})
        return self._process.call(method, **params)

    def _open(self, method, **params):
        # Codex's own sandbox cannot start in many containers, and the commands are the test's.
        policy = {"approvalPolicy": "never", "sandbox": "danger-full-access"}
        self.session = self.ask(method, cwd=str(self.project), **policy, **params)["thread"]["id"]

    def _turn(self, method, **params):
        self.ask(method, threadId=self.session, **params)
        end = self._process.until(
            lambda m: (
                m.get("method") == "turn/completed" and m["params"]["threadId"] == self.session
            )
        )
        assert end["params"]["turn"]["status"] == "completed", end
