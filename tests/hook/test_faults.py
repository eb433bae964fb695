import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import holdover
from holdover.store.workspace import Workspace
from tests.sandbox import Sandbox


def database():
    return Path(Workspace().project_folder, "project.db")


@contextmanager
def locked(sandbox, session):
    with closing(sqlite3.connect(database())) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def corrupt(sandbox, session):
    with closing(sqlite3.connect(database())) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    good = database().read_bytes()
    database().write_bytes(b"not a database" * 999)
    yield
    database().write_bytes(good)


@contextmanager
def read_only(sandbox, session):
    with sandbox.read_only_home() as prefix:
        session.command[:0] = prefix
        yield
        del session.command[: len(prefix)]


@contextmanager
def disk_full(sandbox, session):
    session.command[:0] = ["sh", "-c", 'ulimit -f 0; exec "$@"', "-"]
    yield
    del session.command[:4]


@pytest.mark.parametrize("fault", [locked, corrupt, read_only, disk_full])
def test_a_faulty_store_warns_once_still_restores_and_loses_nothing(sandbox, fault):
    session = sandbox.session(faulty=True)
    session.prompt("Paint the shed.")
    with fault(sandbox, session):
        replies = [
            session.prompt("Mend the gate."),
            session.stop(),
            session.gate("Bash", command="ls"),
        ]
        replies.append(session.compact())
    assert "holdover doctor" in replies[0].notice
    assert not any(reply.notice or reply.denial for reply in replies[1:])
    assert "Mend the gate." in replies[-1].context
    session.prompt("Sweep the yard.")
    restored = session.compact().context
    assert restored.count("Paint the shed.") == restored.count("Mend the gate.") == 1


def test_a_prompt_that_no_transcript_holds_survives_a_locked_database(sandbox):
    session = sandbox.session(faulty=True)
    session.start()
    with locked(sandbox, session):
        session.hook("UserPromptSubmit", prompt="Mend the gate.")
    assert "Mend the gate." in session.start("compact").context


def test_a_transcript_that_vanishes_costs_nothing_already_read(sandbox):
    session = sandbox.session()
    session.prompt("Paint the shed.")
    session.shell("git commit -m Paint", "[main 1a2b3c4] Paint")
    session.stop()
    session.transcript.unlink()
    assert "1a2b3c4" in session.start("compact").context


@pytest.mark.parametrize("damaged", ["__main__.py", "store/workspace.py", "session/state.py"])
def test_a_half_upgraded_package_exits_zero_and_warns_once(sandbox, damaged):
    package = shutil.copytree(Path(holdover.__file__).parent, sandbox.root / "site" / "holdover")
    sandbox.run("install", "--host", "claude-code", env={"PYTHONPATH": str(package.parent)})
    (package / damaged).write_text("def (", encoding="utf-8")
    script = sandbox.data / "bin" / "holdover"
    # Without this, the launcher's second try would find the checkout's own package.
    script.write_text(script.read_text("utf-8").replace('-I "$@"', '-IS "$@"'), "utf-8")
    session = sandbox.session(faulty=True)
    session.command = sandbox.installed_hook()
    assert "holdover doctor" in session.start("compact").notice
    assert session.start("compact").notice == ""


def test_the_installed_command_exits_zero_when_the_whole_home_is_gone(sandbox):
    sandbox.run("install", "--host", "claude-code")
    shutil.rmtree(sandbox.data)
    assert sandbox.execute(sandbox.installed_hook(), stdin="{}").stdout == ""


def test_a_hook_whose_host_died_ends_by_itself_and_leaves_no_process(sandbox):
    command = [sys.executable, "-m", "holdover", "hook", "--host", "claude-code"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=sandbox.env, start_new_session=True, **pipes) as hook:
        hook.stdout.close()
        assert hook.wait(60) == 0  # its input is never closed
    with pytest.raises(ProcessLookupError):
        os.killpg(hook.pid, 0)


def test_spaces_accents_and_a_legacy_locale_all_work(tmp_path):
    sandbox = Sandbox(tmp_path, home_name="Zoë's home $x")
    sandbox.make_repository(sandbox.project)
    sandbox.env |= {"LANG": "C", "LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    sandbox.run("install", "--host", "claude-code")
    session = sandbox.session()
    session.command = sandbox.installed_hook()
    session.user("Répare la façade 用户.")
    assert "Répare la façade 用户." in session.compact().context
    assert "Répare la façade 用户." in sandbox.run("restore").stdout
    assert sandbox.json("doctor")["healthy"]
