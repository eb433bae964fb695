from datetime import UTC, date, datetime, timedelta

import pytest

from holdover.recall.search import recall
from holdover.store.errors import HoldoverError


@pytest.fixture
def history(sandbox):
    for when, text in (
        (datetime(2026, 3, 1, 12, tzinfo=UTC), "Run the giraffe script with -x or --force"),
        (datetime.now(UTC) - timedelta(hours=5), "The giraffe is \x1b[31mred"),
    ):
        sandbox.session(at=when).user(text)
    sandbox.run("index")


def test_hits_are_printed_short_with_ids_and_without_terminal_codes(sandbox, history):
    lines = sandbox.run("recall", "giraffe", "red").stdout.splitlines()
    assert lines[1] == "  The giraffe is [31mred"
    assert lines[2].endswith("] 2026-03-01 user")
    assert sandbox.run("recall", "walrus").stdout == "Nothing found.\n"


@pytest.mark.parametrize("question", ["-x", "--force"])
def test_a_question_may_look_like_an_option(sandbox, history, question):
    assert [question in hit["text"] for hit in sandbox.json("recall", question)] == [True]


def test_an_empty_store_says_how_to_fill_it_and_stays_uncreated(sandbox):
    assert "holdover index" in sandbox.run("recall", "giraffe").stdout
    assert not sandbox.data.exists()


def test_dates_are_inclusive_days_or_ages(workspace, history):
    def count(**dates):
        return len(recall(workspace, "giraffe", **dates))

    assert count(since="2026-03-01", until=date(2026, 3, 1)) == 1
    assert (count(until="2026-02-28"), count(until="2026-03-01T11:00Z")) == (0, 0)
    assert (count(since="6h"), count(since="4h"), count(until="1d")) == (1, 0, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"since": "soon"}, "not a date"),
        ({"scope": "team"}, "Unknown scope"),
        ({"limit": 0}, "limit"),
        ({"types": ["comit"]}, "Unknown type"),
    ],
)
def test_a_faulty_filter_is_named(workspace, options, cause):
    with pytest.raises(HoldoverError, match=cause):
        recall(workspace, "giraffe", **options)


def test_showing_a_hit_helps_the_next_such_question(sandbox, history):
    assert sandbox.json("recall", "incantation") == []
    opened = sandbox.json("recall", "script incantation")[0]["id"]
    sandbox.run("show", opened[:7])
    assert [hit["id"] for hit in sandbox.json("recall", "incantation")] == [opened]
