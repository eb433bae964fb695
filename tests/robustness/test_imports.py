import json
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from hypothesis import given

from holdover import Holdover, HoldoverError
from holdover.hosts.claude_code.host import HOST
from holdover.store.workspace import Workspace
from holdover.transfer.export import archive_lines
from holdover.transfer.import_ import import_path
from tests import other_stores
from tests.robustness.hooks import assert_no_crash, fire
from tests.robustness.mutations import CHANCES, ODD_SYNTAX, examples, garbled, mutated
from tests.transfer.test_export import fill

CELLS = (None, 0, -1, 2**62, 1e308, float("inf"), b"\xff\0", "a\0b", "[null, 1, {}]", *ODD_SYNTAX)


def spoil_database(chance, path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE NOT c.pk"
        ).fetchall()
        for table, column in chance.sample(columns, 4):
            if chance.randrange(8):
                db.execute(f"UPDATE {table} SET {column} = ?", [chance.choice(CELLS)])
            else:
                db.execute(f"ALTER TABLE {table} DROP COLUMN {column}")


def spoiled_json(chance, line):
    try:
        return json.dumps(mutated(chance, json.loads(line)))
    except ValueError:
        return line


def spoil(chance, path):
    if path.suffix == ".db":
        spoil_database(chance, path)
    elif path.suffix == ".json" and chance.randrange(4):
        lines = path.read_text(encoding="utf-8").split("\n")
        path.write_text("\n".join(spoiled_json(chance, line) for line in lines), encoding="utf-8")
    else:
        path.write_text(garbled(chance, path.read_text(encoding="utf-8")), encoding="utf-8")


@contextmanager
def new_home(sandbox):
    shutil.rmtree(sandbox.data, ignore_errors=True)
    with Workspace() as workspace:
        yield workspace


def use(sandbox, session):
    """What was imported must never break what reads it later."""
    with Holdover() as memory:
        memory.index()
        for hit in memory.recall("retry budget queue login ledger"):
            memory.show(hit.id)
    fire(HOST, sandbox, "SessionStart", session, source="startup")
    fire(HOST, sandbox, "UserPromptSubmit", session, prompt="What is the retry budget?")
    fire(HOST, sandbox, "SessionStart", session, source="compact")
    assert_no_crash(sandbox)


@pytest.mark.parametrize("tool", ["claude_mem", "graph", "claude_code", "openclaw", "duro", "ring"])
@examples(3)
@given(chance=CHANCES)
def test_a_spoiled_store_is_imported_or_refused_by_name(sandbox, workspace, tool, chance):
    source = getattr(other_stores, tool)(sandbox)
    files = sorted(path for path in [source, *source.rglob("*")] if path.is_file())
    for path in files:
        spoil(chance, path)
    try:
        import_path(workspace, source)
    except HoldoverError as error:
        assert str(source) in str(error)
    else:
        use(sandbox, str(chance.random()))
    finally:
        source.unlink() if source.is_file() else shutil.rmtree(source)


@pytest.fixture
def records(sandbox):
    with Holdover() as memory, Workspace() as workspace:
        fill(workspace, memory)
        return [json.loads(line) for line in archive_lines(workspace)]


@examples(8)
@given(chance=CHANCES)
def test_a_spoiled_export_is_imported_whole_or_not_at_all(sandbox, records, chance):
    records, at = list(records), chance.randrange(len(records))
    records[at] = mutated(chance, records[at])
    path = sandbox.write(sandbox.root / "export.jsonl", "\n".join(map(json.dumps, records)))
    with new_home(sandbox) as workspace:
        try:
            import_path(workspace, path)
        except HoldoverError as error:
            assert str(path) in str(error)
            assert not workspace.db.execute("SELECT 1 FROM events").fetchall()
        else:
            use(sandbox, "new")
            list(archive_lines(workspace))


def test_a_list_in_place_of_a_name_refuses_an_export_at_its_line(sandbox, records):
    at = next(at for at, record in enumerate(records) if record.get("type") == "threads")
    records[at]["fields"]["agent"] = ["a"]
    path = sandbox.write(sandbox.root / "export.jsonl", "\n".join(map(json.dumps, records)))
    with new_home(sandbox) as workspace, pytest.raises(HoldoverError, match=f"jsonl:{at + 1}: "):
        import_path(workspace, path)
