import re

import pytest

from scripts import reference

pytestmark = pytest.mark.slow

REGENERATE = "run `python -m scripts.reference`"


def has_gained_options(signature, current):
    """Whether a method is still there, with more optional arguments at its end."""
    start, _, result = signature.partition(") -> ")
    added = rf"{re.escape(start)}(, \w+: '[^']+' = [^,]+)+\) -> {re.escape(result)}"
    return any(re.fullmatch(added, line) for line in current)


def test_nothing_public_is_gone_and_all_of_it_is_recorded():
    recorded, current = reference.recorded_surface(), set(reference.surface())
    assert [line for line in recorded - current if not has_gained_options(line, current)] == []
    assert current - recorded == set(), REGENERATE


def test_every_command_with_json_output_has_its_fields_recorded():
    lines = reference.recorded_surface()
    commands = {line[9:-7] for line in lines if line.endswith(" --json")}
    named = {line[5:].split(":")[0].split(" (")[0] for line in lines if line.startswith("json ")}
    assert commands == named


@pytest.mark.parametrize("name", ["reference.md", "configuration.md"])
def test_generated_pages_are_up_to_date(name):
    ((path, text),) = [entry for entry in reference.generated().items() if entry[0].name == name]
    assert path.read_text(encoding="utf-8") == text, REGENERATE
