import re
from pathlib import Path

import pytest

from holdover import Holdover

PAGE = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("number", range(PAGE.count("```python")))
def test_each_example_runs_and_its_assertions_hold(sandbox, number):
    exec(re.findall(r"(?s)```python\n(.*?)```", PAGE)[number], {})


def test_every_public_method_is_described():
    public = [name for name in vars(Holdover) if not name.startswith("_")]
    assert [name for name in public if f"`{name}(" not in PAGE] == []
