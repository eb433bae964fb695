import pytest

from holdover.journal.events import CALL, Event
from holdover.promotion.command_sequences import steps_of


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        ("cd web && FORCE=1 npm ci 2>&1 | tail -3; make gen > log", ["FORCE=1 npm ci", "make gen"]),
        ('gh api x \\\n -X POST -f body="one\nmake two; three"', []),
        ("# don't wait; go\nmake 'a && b'", ["make 'a && b'"]),
        ("python - <<EOF\nmake\nEOF", []),
        ("make gen || notify", ["make gen"]),
    ],
)
def test_steps_are_whole_commands_without_their_plumbing(script, steps):
    assert steps_of([Event(CALL, script)]) == steps
