"""The Python class, and recording a program's own messages."""

import sys
from pathlib import Path

import pytest

from holdover import Holdover, HoldoverError


def said(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def journal(workspace):
    return [row[0] for row in workspace.db.execute("SELECT text FROM events ORDER BY position")]


def test_a_message_is_recalled_with_its_session_speaker_and_time(sandbox):
    message = {"role": "user", "name": "Ada", "timestamp": "2024-05-01T10:00:00+00:00"}
    with Holdover(project=".", home=sandbox.root / "elsewhere") as memory:
        memory.record("one", [message | {"content": [{"type": "text", "text": "Retry 7 times"}]}])
        (hit,) = memory.recall("how many retries?")
    assert (hit.text, hit.session, hit.speaker, hit.time.year) == (
        "Retry 7 times",
        "one",
        "Ada",
        2024,
    )
    assert not sandbox.data.exists()


def test_a_whole_a_growing_and_a_sliding_list_are_each_recorded_once(workspace):
    with Holdover() as memory:
        memory.record("one", [{"role": "system", "content": "Be brief"}, *said("a", "b")])
        memory.record("one", said("a", "b"))
        memory.record("one", said("a", "b", "c", "d"))
        memory.record("one", said("c", "d", "e", "f"))
        memory.record("one", said("a", "g"))
    assert journal(workspace) == list("abcdefag")


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("hello", "Message 2 has no known role"),
        ({"content": "hello"}, "Message 2 has no known role"),
        ({"role": "user", "content": 7}, "Message 2 has no text"),
        ({"role": "user", "content": "hello", "timestamp": "soon"}, "the timestamp 'soon'"),
    ],
)
def test_a_faulty_message_is_named_and_nothing_is_recorded(workspace, message, cause):
    with Holdover() as memory, pytest.raises(HoldoverError, match=cause):
        memory.record("one", [*said("a"), message])
    assert journal(workspace) == []


def test_importing_the_package_does_not_load_the_class(sandbox):
    code = "import sys, holdover; print([name for name in sys.modules if 'holdover.' in name])"
    assert sandbox.execute([sys.executable, "-c", code]).stdout.strip() == "[]"


def test_a_tasks_context_has_the_memory_that_it_needs(sandbox):
    with Holdover() as memory:
        memory.remember("The login form posts to /session", type="ARCHITECTURAL_DECISION")
        assert "posts to /session" in memory.assemble("fix the login form", budget=2_000).text


def test_the_manuals_example_runs(sandbox):
    page = Path(__file__).parent.parent / "docs" / "python.md"
    example = page.read_text("utf-8").partition("```python\n")[2].partition("```")[0]
    assert "✓ VERIFIED Retry budget is 7" in sandbox.execute([sys.executable, "-c", example]).stdout
