import time
from datetime import date, datetime, timedelta

import pytest

from holdover.store.errors import HoldoverError
from holdover.text.dates import Period, parse_when, period_in, without_period


def test_an_age_counts_back_from_now():
    assert time.time() - parse_when(" 3 D") == pytest.approx(3 * 24 * 3600, abs=60)


def test_a_day_has_a_start_and_an_end_but_a_time_is_exact():
    assert parse_when("Yesterday", end_of_day=True) == parse_when(date.today())
    noon = datetime(2026, 3, 1, 12)
    assert parse_when("2026-03-01T12:00", end_of_day=True) == noon.timestamp()


@pytest.mark.parametrize("text", ["", "01/02/2026", "2026-13-01", "soon"])
def test_anything_else_is_refused_with_the_forms_that_work(text):
    with pytest.raises(HoldoverError, match="2026-03-01, today"):
        parse_when(text)


@pytest.mark.parametrize(
    "text", ["Sept 3", "3 Sep", "3rd Sep", "3rd of September", "Sep. 3, 2025", "2025-09-03T10:00Z"]
)
def test_a_day_is_read_however_it_is_written(text):
    day = date(2025, 9, 3)
    assert period_in(f"on {text}?").latest_by(date(2026, 1, 1)) == Period(day, day)
    assert without_period(f"on {text}?").split() == ["on", "?"]


@pytest.mark.parametrize("text", ["the dec opcode", "it may fail", "last weekend", "February 30"])
def test_other_words_name_no_period(text):
    assert period_in(text) is None


def test_days_are_counted_back_from_today():
    today = date.today()
    for text, back in (("3 days ago", 3), ("the day before yesterday", 2), (f"on {today:%A}", 7)):
        assert period_in(text) == Period(today - timedelta(back), today - timedelta(back))
    assert period_in("this month") == Period(today.replace(day=1), today)


def test_february_never_runs_into_march():
    now = date(2026, 6, 1)
    assert period_in("in February").latest_by(now).last == date(2026, 2, 28)
    assert period_in("February 29").latest_by(now).first == date(2024, 2, 29)
