"""An emptied database is noticed, and what no transcript holds comes back."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from holdover import Holdover
from holdover.maintenance.backup import back_up, back_up_changed, backups_of

pytestmark = pytest.mark.slow


def empty(path):
    for part in ("-wal", "-shm"):
        Path(f"{path}{part}").unlink(missing_ok=True)
    path.write_bytes(b"")


def delete(path):
    empty(path)
    path.unlink()


def recalled():
    with Holdover() as memory:
        return {hit.text for hit in memory.recall("", limit=50)}


@pytest.mark.parametrize("name", ["projects/*/project.db", "memory.db"])
@pytest.mark.parametrize("lose", [empty, delete])
def test_a_lost_database_is_damage_and_is_restored_without_what_was_purged(sandbox, name, lose):
    session = sandbox.session(faulty=True)
    session.user("Paint the shed")
    session.user("The vault opens with zyxw")
    with Holdover() as memory:
        memory.remember("Always sign commits")
        memory.remember("Answer in English", scope="user")
        memory.remember("Call me zyxw", scope="user")
        memory.index()
    sandbox.run("forget", "--purge", "--yes", "--text", "zyxw")
    lose(next(sandbox.data.glob(name)))
    assert "emptied" in sandbox.run("recall", "commits", check=False).stderr
    assert "emptied" in session.start().notice
    assert "emptied" in sandbox.run("doctor", check=False).stdout
    assert "Restored" in sandbox.run("doctor", "--repair", check=False).stdout
    assert {"Always sign commits", "Answer in English", "Paint the shed"} <= recalled()
    assert b"zyxw" not in sandbox.stored_bytes()


def test_what_was_forgotten_since_the_last_index_stays_hidden_after_a_repair(sandbox):
    session = sandbox.session()
    session.user("Paint the shed")
    session.user("The vault opens with zyxw")
    with Holdover() as memory:
        memory.remember("Call me zyxw")
        memory.index()
        ids = [hit.id for hit in memory.recall("zyxw") if "zyxw" in hit.text]
    for name in ids:
        sandbox.run("forget", "--yes", name)
    empty(next(sandbox.data.glob("projects/*/project.db")))
    sandbox.run("doctor", "--repair", check=False)
    restored = sandbox.run("restore").stdout
    assert "Paint the shed" in restored
    assert "zyxw" not in restored + " ".join(recalled())
    for name in ids:
        sandbox.run("forget", "--undo", "--yes", name)
    assert {"The vault opens with zyxw", "Call me zyxw"} <= recalled()


def test_three_days_are_kept(sandbox, monkeypatch):
    with Holdover() as memory:
        memory.remember("Always sign commits")
    (path,) = sandbox.data.glob("projects/*/project.db")
    back_up_changed(str(sandbox.data))
    assert len(backups_of(path)) == 1
    for day in "1234":
        monkeypatch.setattr(time, "strftime", lambda _, day=day: f"3000-01-0{day}")
        back_up(path)
    assert [backup.stem[-1] for backup in backups_of(path)] == ["2", "3", "4"]


@pytest.mark.parametrize("lose", [empty, delete])
def test_another_projects_lost_database_is_repaired_from_here_and_then_purged(sandbox, lose):
    (other := sandbox.home / "other").mkdir()
    sandbox.run("remember", "--yes", "The client is called zyxw", cwd=other)
    sandbox.run("index", cwd=other)
    lose(next(sandbox.data.glob("projects/other-*/project.db")))
    purge = ("forget", "--purge", "--yes", "--text", "zyxw")
    assert "holdover doctor" in sandbox.run(*purge, check=False).stderr
    assert "FAULT Database of other-" in sandbox.run("doctor", check=False).stdout
    said = sandbox.run("doctor", "--repair", check=False).stdout
    assert "empty or missing" in said and "Restored 1 memory and 0 handoffs" in said
    assert "A copy is in" not in said and "FAULT Database" not in said
    assert "zyxw" in sandbox.run("recall", "client", cwd=other).stdout
    sandbox.run(*purge)
    assert b"zyxw" not in sandbox.stored_bytes()


def test_another_projects_lost_database_does_not_stop_a_purge_that_is_local(sandbox):
    (other := sandbox.home / "other").mkdir()
    sandbox.run("remember", "--yes", "The shed is blue", cwd=other)
    empty(next(sandbox.data.glob("projects/other-*/project.db")))
    saved = sandbox.json("remember", "--yes", "The client is called zyxw")
    assert "Erased. Memories: 1" in sandbox.run("forget", "--purge", "--yes", saved["id"]).stdout


def test_a_repair_is_reported_although_another_project_has_a_newer_format(sandbox):
    (other := sandbox.home / "other").mkdir()
    for folder in (other, sandbox.project):
        sandbox.run("remember", "--yes", "The shed is blue", cwd=folder)
    with closing(sqlite3.connect(next(sandbox.data.glob("projects/other-*/project.db")))) as db:
        db.execute("PRAGMA user_version=9999")
    empty(next(sandbox.data.glob("projects/project-*/project.db")))
    said = sandbox.run("doctor", "--repair", check=False).stdout
    assert "empty or missing" in said and "FAULT Database of other-" in said
