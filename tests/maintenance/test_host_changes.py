"""What `doctor` and `index` say when a host is no longer as it was tested."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import all_hosts, load_host
from holdover.hosts.versions import untested_version
from holdover.maintenance.host_changes import host_changes
from tests.rig.install import VERSIONS

CLAUDE = load_host("claude-code")
PINS = {package: (host, version) for host in all_hosts() for package, version in host.tested}


@pytest.fixture
def findings(sandbox, workspace):
    """The details of what is found, with Holdover installed a minute ago."""
    launcher = Launcher(str(sandbox.data))
    launcher.write()
    os.utime(launcher.script, (launcher.script.stat().st_mtime - 60,) * 2)
    return lambda: [finding.detail for finding in host_changes(workspace, CLAUDE)]


def put_on_path(sandbox, monkeypatch, command, program):
    sandbox.write(program, "#!/bin/sh\nexit 1\n").chmod(0o755)
    (sandbox.home / "path").mkdir(exist_ok=True)
    (sandbox.home / "path" / command).symlink_to(program)
    monkeypatch.setenv("PATH", str(sandbox.home / "path"))


def test_the_tested_versions_are_those_that_the_tests_run():
    assert {package: version for package, (_, version) in PINS.items()} == VERSIONS


@pytest.mark.parametrize("package", PINS)
def test_a_package_is_compared_with_its_own_tested_version(sandbox, monkeypatch, package):
    (host, tested), top = PINS[package], sandbox.home / "node_modules" / package
    put_on_path(sandbox, monkeypatch, host.command, top / "bin" / "main.js")
    major = tested.partition(".")[0]
    for version, is_newer in (
        (tested, False),
        (f"{major}.0.0", False),
        (f"{major}.1000.0-1", True),
    ):
        sandbox.write(top / "package.json", json.dumps({"name": package, "version": version}))
        assert untested_version(host, "") == ((version, tested) if is_newer else None)


@pytest.mark.parametrize(
    ("program", "is_found"),
    [
        ("claude/versions/9.0.1", True),
        ("claude-code/9.0.1/claude", True),
        ("node/v9.0.1/bin/claude", False),
    ],
)
def test_a_version_may_be_in_the_programs_path(sandbox, monkeypatch, program, is_found):
    put_on_path(sandbox, monkeypatch, "claude", sandbox.home / program)
    assert bool(untested_version(CLAUDE, "")) == is_found


def test_codex_and_opencode_record_their_versions(sandbox):
    rollout = sandbox.write("rollout.jsonl", json.dumps({"payload": {"cli_version": "9.1.0"}}))
    with closing(sqlite3.connect("opencode.db")) as db:
        db.executescript("""
            CREATE TABLE session_message (id);
            CREATE TABLE session_v2 (id, parent_id, directory, time_updated, version);
            INSERT INTO session_v2 VALUES ('a', NULL, '/', 1, '2.0'), ('b', NULL, '/', 2, '9.2.0');
        """)
    assert untested_version(load_host("codex"), str(rollout))[0] == "9.1.0"
    assert untested_version(load_host("opencode"), "opencode.db")[0] == "9.2.0"


def test_doctor_names_a_newer_version_which_is_no_fault(sandbox):
    sandbox.run("install", "--host", "claude-code")
    session = sandbox.session()
    session.start()
    session.user("Hello", version="2.10.0")
    assert "Claude Code: version 2.10.0 is newer than 2.1." in sandbox.run("doctor").stdout


def test_a_host_that_was_used_while_no_hook_ran_is_a_fault(sandbox, findings):
    sandbox.session(at=datetime.now(UTC) - timedelta(hours=1)).user("Before the install")
    sandbox.session(folder=sandbox.home / "a scratch folder").user("With hooks off")
    assert findings() == []
    sandbox.session().user("Hello")
    assert findings() == ["it has been used since the install, but no hook ran"]
    sandbox.session(env={"HOLDOVER_DISABLE": "1"}).prompt("This hook ran, and kept nothing")
    assert findings() == []


@pytest.mark.parametrize("record", [{"kind": "said"}, {"type": "user", "message": {"words": "Hi"}}])
def test_transcripts_in_an_unknown_form_are_a_fault_and_index_names_them(sandbox, findings, record):
    paths = [sandbox.session().transcript for _ in range(2)]
    for path in paths:
        assert findings() == []
        sandbox.write(path, json.dumps(record | {"cwd": str(sandbox.project)}) + "\n")

    assert ["none of its latest transcripts" in detail for detail in findings()] == [True]
    assert "Skipped, as unreadable, transcripts: 2" in sandbox.run("index").stdout
    assert all(str(path) in sandbox.log() for path in paths)


def test_hooks_that_find_no_transcript_are_a_fault(sandbox, findings):
    session = sandbox.session(env={"CLAUDE_PID": "4321"})
    session.hook("UserPromptSubmit", prompt="Hello")
    assert findings() == []
    session.hook("Stop", last_assistant_message="Hi")
    assert ["none of its latest transcripts" in detail for detail in findings()] == [True]
    session.user("Hello")
    session.stop("Hi")
    assert findings() == []


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("opencode", ".local/share/opencode/opencode.db"),
        ("openclaw", ".openclaw/agents/main/agent/openclaw-agent.sqlite"),
    ],
)
def test_a_database_with_unknown_tables_is_a_fault(sandbox, workspace, name, file):
    with closing(sqlite3.connect(sandbox.write(sandbox.home / file, ""))) as db:
        db.execute("CREATE TABLE session_v3 (id)")

    faults = [
        finding.detail for finding in host_changes(workspace, load_host(name)) if finding.cure
    ]
    assert ["none of its latest transcripts" in detail for detail in faults] == [True]
    assert sandbox.json("index")["skipped_transcripts"] == 1
    assert "no table of sessions" in sandbox.log()
