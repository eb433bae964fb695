import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from holdover import Holdover
from holdover.pitfalls.listing import list_pitfalls
from holdover.store.database import DERIVED, schema_version
from holdover.store.workspace import Workspace
from tests.compatibility.write import (
    DECISION,
    LESSON,
    OUTDATED,
    PREFERENCE,
    REQUEST,
    RULE,
    SESSION,
    TAUGHT,
)

SAMPLES = sorted(Path(__file__).parent.glob("format-*"))


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        listed = "SELECT name FROM pragma_table_list WHERE type = 'table' AND schema = 'main'"
        tables = [t for (t,) in db.execute(listed) if t not in DERIVED and "sqlite" not in t]
        return {t: [dict(row) for row in db.execute(f"SELECT * FROM {t}")] for t in tables}


def assert_it_is_all_there(sandbox, sample):
    if int(sample.name.partition("-")[2]) >= 12:
        [lesson] = sandbox.json("lessons")
        assert (lesson["text"], [one["text"] for one in lesson["quotes"]]) == (LESSON, [TAUGHT] * 2)
        with Workspace() as workspace:
            assert [one.example.cure for one in list_pitfalls(workspace.db)] == [
                "make deploy STAGE=1"
            ]
    with Holdover() as memory:
        decision = memory.recall("retry budget", type="ARCHITECTURAL_DECISION")
        assert [(hit.text, hit.tags) for hit in decision] == [(DECISION, ("retries",))]
        assert memory.show(memory.show(decision[0].id)["supersedes"])["text"] == OUTDATED
        assert [hit.text for hit in memory.recall("British", scope="user")] == [PREFERENCE]
        state = memory.show(SESSION)["text"]
    for words in (REQUEST, f"- {RULE}", "git commit: 1a2b3c4", "export.py", "`pytest -q` passed"):
        assert words in state
    assert "Tell finance about the delay" in sandbox.run("handoff", "show", SESSION).stdout


def test_todays_format_has_a_sample():
    assert f"format-{schema_version()}" in [sample.name for sample in SAMPLES]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_a_released_database_opens_whole(sandbox, sample):
    paths = [sandbox.data / "memory.db", Path(Workspace().project_folder, "project.db")]
    for path in paths:
        path.write_bytes(gzip.decompress((sample / f"{path.name}.gz").read_bytes()))
    before = [rows(path) for path in paths]
    with Workspace() as workspace:
        assert len(workspace.databases()) == 2
    for old, path in zip(before, paths, strict=True):
        new = rows(path)
        for table, kept in old.items():
            assert all(
                was.items() <= now.items() for was, now in zip(kept, new[table], strict=True)
            )
    assert_it_is_all_there(sandbox, sample)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_a_released_export_is_imported_whole(sandbox, sample):
    sandbox.run("import", sample / "export.jsonl")
    assert_it_is_all_there(sandbox, sample)
