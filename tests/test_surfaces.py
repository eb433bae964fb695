import re
from pathlib import Path

import pytest

import holdover

SOURCE = Path(holdover.__file__).parent
SQL = re.compile(
    r"\.execute(many|script)?\(|\b(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA|WHERE)\b| = \?"
)


@pytest.mark.parametrize(
    "surface", ["api.py", "cli/**/*.py", "hook/*.py", "mcp/*.py", "web/**/*.py"]
)
def test_a_surface_leaves_sql_to_the_package_that_owns_the_data(surface):
    files = list(SOURCE.glob(surface))
    assert files
    assert [file for file in files if SQL.search(file.read_text(encoding="utf-8"))] == []
