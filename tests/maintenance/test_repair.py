import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from holdover import Holdover
from holdover.store.workspace import Workspace

PAGE = 4096
FACT = "The retry budget is seven"


@pytest.fixture
def path(sandbox):
    session = sandbox.session()
    for number in range(120):
        session.user(f"Look at the lighthouse, window {number}. " + "Carefully. " * 20)
    with Holdover() as memory:
        memory.remember(FACT, type="ARCHITECTURAL_DECISION")
        memory.index()
    return Path(Workspace().project_folder, "project.db")


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def overwrite(path, page):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(random.Random(page).randbytes(PAGE))


def first_page(path):
    overwrite(path, 1)


def an_index(path):
    overwrite(
        path, query(path, "SELECT rootpage FROM sqlite_schema WHERE name = 'events_by_id'")[0][0]
    )


def the_search_index(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE document_terms_data SET block = zeroblob(40) WHERE id > 10")


def a_page_of_events(path):
    overwrite(path, path.read_bytes().index(b"lighthouse, window 60.") // PAGE + 1)


def the_end_of_the_file(path):
    path.write_bytes(path.read_bytes()[: -2 * PAGE])


@pytest.mark.parametrize(
    "damage", [first_page, an_index, the_search_index, a_page_of_events, the_end_of_the_file]
)
def test_repair_backs_up_salvages_and_rebuilds(sandbox, path, damage):
    damage(path)
    damaged = path.read_bytes()
    assert "doctor --repair" in sandbox.run("doctor", check=False).stdout
    report = sandbox.run("doctor", "--repair", check=False).stdout
    assert "Project database: intact and writable" in report
    (backup,) = sandbox.data.glob("backups/*/project.db")
    assert backup.read_bytes() == damaged
    assert query(path, "SELECT count(*) FROM events WHERE kind = 'prompt'") == [(120,)]
    with Holdover() as memory:
        assert memory.recall("retry budget")[0].text == FACT
        assert "window 60." in memory.recall("lighthouse window 60")[0].text


def test_rows_on_both_sides_of_the_damage_are_kept_without_the_transcript(sandbox, path):
    next(sandbox.home.glob(".claude/projects/*/*.jsonl")).unlink()
    a_page_of_events(path)
    assert "could not be read: events" in sandbox.run("doctor", "--repair", check=False).stdout
    ((count, first, last),) = query(path, "SELECT count(*), min(seq), max(seq) FROM events")
    assert (first, last) == (1, 120)
    assert 105 <= count < 120


def test_a_file_with_nothing_left_in_it_is_set_aside(sandbox, path):
    path.write_bytes(b"rubbish")
    assert "Kept 0 events" in sandbox.run("doctor", "--repair", check=False).stdout
    assert query(path, "SELECT count(*) FROM events WHERE kind = 'prompt'") == [(120,)]


def test_an_intact_store_is_left_alone(sandbox, path):
    assert "nothing is damaged" in sandbox.run("doctor", "--repair", check=False).stdout
    assert not (sandbox.data / "backups").exists()
