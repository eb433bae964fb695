import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from holdover.store import database
from holdover.store.errors import HoldoverError

WRITER = """
import sys
from holdover.store.database import Transaction, connect
db = connect(sys.argv[1], timeout=60)
for n in range(10**9 if sys.argv[2] == "0" else 10):
    with Transaction(db):
        db.execute("INSERT INTO threads (session, agent, host, started, updated)"
                   " VALUES (?, ?, '', 0, 0)", (sys.argv[2], n))
    print(sys.argv[2], n, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    path = str(tmp_path / "home" / "store.db")
    with closing(database.connect(path)) as db:
        db.execute(
            "INSERT INTO threads (session, agent, host, started, updated) VALUES (1,2,3,4,5)"
        )
    return path


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    folder = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", str(folder))
    return lambda sql, name="next": (folder / f"999_{name}.sql").write_text(sql, encoding="utf-8")


def test_new_code_migrates_an_old_database_whole(path, add_migration):
    add_migration("ALTER TABLE threads ADD COLUMN colour DEFAULT 'red';\n")
    with closing(database.connect(path)) as db:
        assert tuple(db.execute("SELECT session, colour FROM threads").fetchone()) == ("1", "red")


def test_a_migration_that_fails_changes_nothing(path, add_migration):
    add_migration("DELETE FROM threads;\nNOT SQL;\n")
    with pytest.raises(sqlite3.OperationalError):
        database.connect(path)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM threads").fetchone() == (1,)
        assert db.execute("PRAGMA user_version").fetchone()[0] < 999


def test_a_hook_does_not_start_a_long_migration(path, add_migration):
    with closing(database.connect(path)) as db:
        db.execute("UPDATE threads SET cursor = zeroblob(5000000)")
    add_migration("CREATE TABLE later (x);\n")
    with pytest.raises(HoldoverError, match="holdover index"):
        database.connect(path, in_hook=True)


def test_a_hook_applies_a_quick_migration_to_a_large_database(path, add_migration):
    with closing(database.connect(path)) as db:
        db.execute("UPDATE threads SET cursor = zeroblob(5000000)")
    add_migration("CREATE TABLE later (x);\n", "next.quick")
    with closing(database.connect(path, in_hook=True)) as db:
        assert db.execute("SELECT * FROM later").fetchall() == []


def test_old_code_refuses_a_newer_database_and_leaves_it_alone(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version=999")
    with open(path, "rb") as file:
        before = file.read()
    with pytest.raises(HoldoverError, match="newer Holdover"):
        database.connect(path)
    with open(path, "rb") as file:
        assert file.read() == before


def test_the_home_is_private(path):
    assert os.stat(path).st_mode & 0o077 == 0
    assert os.stat(os.path.dirname(path)).st_mode & 0o077 == 0


def test_sixteen_processes_open_a_new_store_and_one_is_killed(tmp_path):
    path = str(tmp_path / "new" / "store.db")
    command = [sys.executable, "-c", WRITER, path]
    writers = [subprocess.Popen([*command, str(n)], stdout=subprocess.PIPE) for n in range(16)]
    lines = [writers[0].stdout.readline()]
    writers[0].kill()
    for writer in writers:
        with writer:
            lines += writer.stdout.readlines()
    assert [writer.returncode for writer in writers[1:]] == [0] * 15
    acknowledged = {tuple(line.decode().split()) for line in lines if line.endswith(b"\n")}
    with closing(sqlite3.connect(path)) as db:
        assert acknowledged <= set(db.execute("SELECT session, agent FROM threads"))
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
