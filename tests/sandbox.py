"""A throwaway home and project, and scripted Claude Code sessions played through real hooks."""

import json
import os
import signal
import subprocess
import sys
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

PASSED_ON = ("PATH", "CI", "HF_", "SSL_", "REQUESTS_", "CURL_", "HOLDOVER_TEST_", "SYSTEMROOT")
GIT_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "dev"), ("EMAIL", "dev@example.com"))
}
INHERITED = {name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)}


def allow_interrupt():
    """A `preexec_fn`: a shell starts its background jobs, and so their children, deaf to Ctrl+C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Sandbox:
    def __init__(self, root, home_name="home"):
        self.root = Path(root).resolve()
        self.home = self.root / home_name
        self.project = self.home / "project"
        self.data = self.home / ".holdover"
        self.home.mkdir()
        (self.root / "tmp").mkdir(exist_ok=True)
        self.env = INHERITED | GIT_IDENTITY
        self.env |= {"HOME": str(self.home), "USERPROFILE": str(self.home), "LANG": "C.UTF-8"}
        self.env["TMPDIR"] = str(self.root / "tmp")
        self.env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), INHERITED["PATH"]])

    def make_repository(self, folder):
        folder.mkdir(parents=True)
        self.git("init", "-q", "-b", "main", cwd=folder)
        self.git("commit", "-q", "--allow-empty", "-m", f"Start {uuid.uuid4()}", cwd=folder)
        return folder

    def git(self, *arguments, cwd=None):
        return self.execute(["git", *arguments], cwd=cwd).stdout

    def run(self, *arguments, **options):
        """Run the CLI. Options: stdin, cwd, env (additions), check."""
        return self.execute([sys.executable, "-m", "holdover", *arguments], **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def execute(self, command, *, stdin="", cwd=None, env=None, check=True):
        done = subprocess.run(
            command if isinstance(command, str) else [str(word) for word in command],
            shell=isinstance(command, str), input=stdin, cwd=cwd or self.project,
            env=self.env | (env or {}), capture_output=True, encoding="utf-8", timeout=120,
            check=False,
        )  # fmt: skip
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def write(self, path, text):
        """Write a file; a relative path is in the project."""
        path = self.project / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        return path

    def configure(self, toml):
        self.write(self.data / "config.toml", toml)

    def log(self):
        path = self.data / "logs" / "holdover.log"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def stored_bytes(self):
        """Everything in Holdover's home, for proving that a text is nowhere in it."""
        return b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file())

    @contextmanager
    def read_only_home(self):
        """Yields the words to put before a command so that the permissions bind root too."""
        modes = {path: path.stat().st_mode for path in [self.data, *self.data.rglob("*")]}
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        try:
            yield ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        finally:
            for path, mode in modes.items():
                path.chmod(mode)

    def installed_hook(self):
        """The command line that `install` gave Claude Code."""
        settings = json.loads((self.home / ".claude" / "settings.json").read_bytes())
        return settings["hooks"]["SubagentStart"][-1]["hooks"][0]["command"]

    def session(self, session_id=None, **options):
        return Session(self, session_id or str(uuid.uuid4()), **options)


class HookReply:
    def __init__(self, stdout):
        self.raw = json.loads(stdout or "{}")
        specific = self.raw.get("hookSpecificOutput", {})
        self.context = specific.get("additionalContext", "")
        self.denial = specific.get("permissionDecisionReason", "")
        self.notice = self.raw.get("systemMessage", "")

    def __repr__(self):
        return f"HookReply({self.raw})"


class Session:
    """Writes a transcript as Claude Code does. Methods that fire a hook return its reply.

    `user`, `assistant`, `call`, `shell` and `edit` only write, which is far quicker than a hook.
    Set `at` (a datetime) to date the records. A hook that fails fails the test, unless `faulty`.
    """

    def __init__(self, sandbox, session_id, *, folder=None, env=None, at=None, faulty=False):
        self.sandbox, self.id, self.at, self.faulty = sandbox, session_id, at, faulty
        self.folder = folder or sandbox.project
        self.env = {"CLAUDE_PROJECT_DIR": str(self.folder)} | (env or {})
        slug = "".join(c if c.isalnum() else "-" for c in str(self.folder))
        self.transcript = sandbox.home / ".claude" / "projects" / slug / f"{session_id}.jsonl"
        self.command = [sys.executable, "-m", "holdover", "hook", "--host", "claude-code"]
        self.path, self.agent, self.last = self.transcript, {}, None

    def hook(self, event, **fields):
        payload = {"session_id": self.id, "transcript_path": str(self.transcript), **self.agent}
        payload |= {"cwd": str(self.folder), "hook_event_name": event, **fields}
        errors = self.sandbox.log().count("\terror\t")
        done = self.sandbox.execute(self.command, stdin=json.dumps(payload), env=self.env)
        assert self.faulty or self.sandbox.log().count("\terror\t") == errors, self.sandbox.log()
        return HookReply(done.stdout)

    def start(self, source="startup"):
        return self.hook("SessionStart", source=source)

    def prompt(self, text):
        reply = self.hook("UserPromptSubmit", prompt=text)
        self.user(text)
        return reply

    def stop(self, answer="Done."):
        self.assistant(answer)
        return self.hook("Stop", last_assistant_message=answer)

    def gate(self, tool, **arguments):
        return self.hook("PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id=_new_id())

    def compact(self, trigger="auto", summary="The user and the agent worked."):
        reply = self.start("compact")
        about = {"trigger": trigger, "preTokens": 160_000}
        boundary = {"parentUuid": None, "logicalParentUuid": self.last, "compactMetadata": about}
        self.record("system", subtype="compact_boundary", **boundary)
        self.user(summary, isCompactSummary=True)
        return reply

    def end(self, reason="other"):
        return self.hook("SessionEnd", reason=reason)

    def subagent(self, task):
        """A subagent of this session, with its task in its own transcript."""
        child = Session(self.sandbox, self.id, folder=self.folder, env=self.env, at=self.at)
        child.agent = {"agent_id": _new_id(), "agent_type": "general-purpose"}
        name = f"agent-{child.agent['agent_id']}.jsonl"
        child.path = self.transcript.with_suffix("") / "subagents" / name
        child.user(task)
        return child

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, text, tokens=1000):
        return self._reply({"type": "text", "text": text}, tokens)

    def call(self, tool, arguments, output="", *, failed=False, details=None):
        call_id = _new_id()
        self._reply({"type": "tool_use", "id": call_id, "name": tool, "input": arguments}, 1000)
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
        self.user([result | {"is_error": failed}], toolUseResult=details)

    def shell(self, command, output="", *, failed=False):
        self.call("Bash", {"command": command}, output, failed=failed)

    def edit(self, path, new="new", old="old"):
        path = str(self.folder / path)
        self.call("Edit", {"file_path": path, "old_string": old, "new_string": new}, "Updated.")

    def record(self, kind, **fields):
        record = {"type": kind, "uuid": str(uuid.uuid4()), "parentUuid": self.last}
        record |= {"sessionId": self.id, "cwd": str(self.folder), "isSidechain": bool(self.agent)}
        record |= {"agentId": self.agent["agent_id"]} if self.agent else {}
        record |= {"timestamp": (self.at or datetime.now(UTC)).isoformat(), **fields}
        self.last = record["uuid"]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps(record, ensure_ascii=False), file=file)
        return record

    def _reply(self, block, tokens):
        message = {"role": "assistant", "content": [block], "usage": {"input_tokens": tokens}}
        return self.record("assistant", message=message)


def _new_id():
    return uuid.uuid4().hex[:17]
