"""Formatting and parsing dates, and finding the period that a question names."""

import re
import time
from datetime import date, datetime, timedelta
from typing import NamedTuple

from holdover.store.errors import HoldoverError

DAY = 86_400  # seconds
_SECONDS = {"m": 60, "h": 3600, "d": DAY, "w": 7 * DAY}
_DAYS_AGO = {"today": 0, "yesterday": 1}

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_DAY_OF_MONTH = r"(\d{1,2})(?:st|nd|rd|th)?"
_MONTH = "|".join(f"{month}|{month[:3]}(?=\\.? \\d)" for month in _MONTHS)  # "Feb 20" too
_WRITTEN = (
    rf"(?:\b{_DAY_OF_MONTH} (?:of )?)?\b({_MONTH})\b\.?"
    rf"(?: {_DAY_OF_MONTH}\b)?(?:,? ?(\d{{4}}))?"
)
_DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "last week": (14, 1), "last month": (62, 1)}
_TOLD_WITHIN = timedelta(days=7)  # people speak of a day on the days after it


def local_day(seconds: float) -> str:
    """`2026-03-02`, on the user's clock."""
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def local_time(seconds: float) -> str:
    """`2026-03-02 17:40`, on the user's clock."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def recent_time(seconds: float) -> str:
    """`Mar 02 17:40`, for what is too recent to need a year."""
    return time.strftime("%b %d %H:%M", time.localtime(seconds))


def iso_time(seconds: float) -> str:
    """`2026-03-02T17:40:00Z`, for files and programs."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def parse_when(when: str | date, *, end_of_day: bool = False) -> float:
    """The time that `12h`, `3d`, `today`, `yesterday` or an ISO date or time stands for."""
    text = when.strip() if isinstance(when, str) else when.isoformat()
    if age := re.fullmatch(r"(\d{1,6}) ?([mhdw])", text.lower()):
        return time.time() - int(age[1]) * _SECONDS[age[2]]
    if text.lower() in _DAYS_AGO:
        text = (date.today() - timedelta(days=_DAYS_AGO[text.lower()])).isoformat()
    is_day = len(text) <= len("2000-01-01")
    try:
        return (datetime.fromisoformat(text) + timedelta(days=end_of_day and is_day)).timestamp()
    except (ValueError, OverflowError, OSError):
        cure = "write it as 2026-03-01, today, yesterday, or an age such as 12h, 3d or 2w"
        raise HoldoverError(f"{text!r} is not a date; {cure}") from None


class Period(NamedTuple):
    """Whole days, in local time. Without `in_one_year` it recurs every year."""

    first: date
    last: date
    in_one_year: bool = True

    def closeness(self, at: float) -> float:
        """1 for a time within the period, a half for one just after it, else 0."""
        day = date.fromtimestamp(at)
        if not self.in_one_year:
            day = day.replace(year=self.first.year)
        if self.first <= day <= self.last:
            return 1.0
        return 0.5 if timedelta() < day - self.last <= _TOLD_WITHIN else 0.0


def period_in(question: str) -> Period | None:
    """The first period that the question names."""
    text = question.lower()
    try:
        if found := re.search(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b", text):
            return _period(*found.groups())
        for found in re.finditer(_WRITTEN, text):
            day, month, year = found[1] or found[3], found[2], found[4]
            if month != "may" or day or year or text[: found.start()].endswith("in "):
                return _period(year, str([name[:3] for name in _MONTHS].index(month[:3]) + 1), day)
    except (ValueError, OverflowError):  # no such day: it was a number of some other kind
        return None
    for phrase, (first, last) in _DAYS_BACK.items():
        if phrase in text:
            return Period(date.today() - timedelta(first), date.today() - timedelta(last))
    return None


def without_period(question: str) -> str:
    """The question in lower case, without the words that name a time."""
    return re.sub(rf"{_WRITTEN}|\b\d{{4}}-[\d-]+|{'|'.join(_DAYS_BACK)}", " ", question.lower())


def _period(year: str | None, month: str, day: str | None) -> Period:
    first = date(int(year or 2000), int(month), int(day or 1))  # 2000 has every day
    last = first if day else (first + timedelta(31)).replace(day=1) - timedelta(1)
    return Period(first, last, in_one_year=bool(year))
