"""Each table has one module that writes it."""

import ast
import re
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest

import holdover
from holdover.store.database import IN_MEMORY, connect

SOURCE = Path(holdover.__file__).parent
WRITE = re.compile(
    r"\b(?:(?:INSERT(?: OR \w+)?|REPLACE) INTO|DELETE FROM|UPDATE(?: OR \w+)?(?= \S+ SET\b))"
    r" ([\w.]+|\{)",
    re.IGNORECASE,
)
ANY_TABLE = "{"
COPY_WHOLE_TABLES = {"maintenance/repair.py", "transfer/merge.py", "transfer/tables.py"}
REDACT_ANY_TABLE = {"maintenance/redact_again.py"}
SKILL_INDEX = {"skills/reindex.py", "skills/semantic_match.py"}  # a database of its own


def tables_written(source):
    """The tables that a module's strings write. `ANY_TABLE` stands for a computed name."""
    texts = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            texts.append(
                "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.append(node.value)
    return {table for text in texts for table in WRITE.findall(" ".join(text.split()))}


@pytest.fixture(scope="module")
def writers():
    found = defaultdict(set)
    for path in SOURCE.rglob("*.py"):
        if (module := path.relative_to(SOURCE).as_posix()) not in SKILL_INDEX:
            for table in tables_written(path.read_text(encoding="utf-8")):
                found[table].add(module)
    return found


def test_no_table_has_two_writers(writers):
    with closing(connect(IN_MEMORY)) as db:
        tables = [row[0] for row in db.execute("SELECT name FROM sqlite_schema")]
    found = {table: writers[table] for table in tables}
    assert found["events"] == {"journal/table.py"}
    assert {table: modules for table, modules in found.items() if len(modules) > 1} == {}


def test_only_repair_import_and_redaction_write_to_a_computed_table(writers):
    assert writers[ANY_TABLE] == COPY_WHOLE_TABLES | REDACT_ANY_TABLE


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        ('"INSERT OR IGNORE INTO a VALUES (1) ON CONFLICT DO UPDATE SET x = 1"', {"a"}),
        ('"""\n  UPDATE a\n  SET x = 1"""; "REPLACE INTO b VALUES (1)"', {"a", "b"}),
        ('("DELETE" " FROM a"); f"UPDATE b SET {x}"', {"a", "b"}),
        ('f"DELETE FROM {table}"', {ANY_TABLE}),
        ('"SELECT * FROM a"; "Update a memory"', set()),
    ],
)
def test_the_scan_finds_each_kind_of_write(source, tables):
    assert tables_written(source) == tables
