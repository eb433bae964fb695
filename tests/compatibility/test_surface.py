import pytest

from scripts import reference


def test_nothing_public_is_gone():
    recorded = reference.SURFACE.read_text(encoding="utf-8").splitlines()
    assert set(recorded) - set(reference.surface()) == set()


@pytest.mark.parametrize("name", ["reference.md", "configuration.md", "surface.txt"])
def test_generated_files_are_up_to_date(name):
    ((path, text),) = [entry for entry in reference.generated().items() if entry[0].name == name]
    assert path.read_text(encoding="utf-8") == text, "run scripts/reference.py"
