"""Real hosts with Holdover installed, and transcripts as the journal takes them."""

import contextlib
import json
import sqlite3

import pytest

from holdover.hosts.registry import all_hosts
from holdover.ingest.transcripts import read_transcript
from tests.rig import claude_code, codex, copilot, gemini, openclaw, opencode, opencode2, pi

DRIVERS = {
    "claude-code": claude_code.ClaudeCode,
    "codex": codex.Codex,
    "copilot": copilot.Copilot,
    "pi": pi.Pi,
    "gemini": gemini.Gemini,
    "openclaw": openclaw.OpenClaw,
    "opencode": opencode.OpenCode,
    "opencode2": opencode2.OpenCode2,
}


@pytest.fixture
def launch(sandbox):
    """Starts a real host, as its user would have set it up. No hook may fail in the test."""
    with contextlib.ExitStack() as drivers:

        def start(name, *, install=True, tools=True):
            driver = drivers.enter_context(
                DRIVERS[name](sandbox.home, sandbox.project, sandbox.env)
            )
            if install:
                sandbox.run("install", "--host", name.removesuffix("2"), "--allow-tools")
            if not tools:
                driver.leave_out_tools()
            if install and name == "codex":
                driver.trust_hooks()
            return driver

        yield start
    assert "\terror\t" not in sandbox.log()


@pytest.fixture
def said(sandbox):
    """The live texts of one kind that hooks and commands have put in the journal, in order."""

    def texts(kind, column="text"):
        [path] = sandbox.data.glob("projects/*/*.db")
        query = f"SELECT {column} FROM events WHERE kind = ? AND state = 'live'"
        with contextlib.closing(sqlite3.connect(path)) as db:
            return [text for (text,) in db.execute(f"{query} ORDER BY thread, position", [kind])]

    return texts


@pytest.fixture
def journal(sandbox, workspace):
    """Reads a file, or a list of records, and returns its thread. One host must claim it."""

    def read(source):
        if isinstance(source, list):
            source = sandbox.write("log.jsonl", "".join(json.dumps(r) + "\n" for r in source))
        claims = {h.name: (h, t) for h in all_hosts() if (t := h.describe(str(source)))}
        if "openclaw" in claims:  # its files are in pi's format
            claims.pop("pi", None)
        [(host, transcript)] = claims.values()
        return read_transcript(workspace, host, transcript)

    return read
