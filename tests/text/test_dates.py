import time
from datetime import date, datetime

import pytest

from holdover.store.errors import HoldoverError
from holdover.text.dates import parse_when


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
