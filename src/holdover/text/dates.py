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
_SHORT_MONTH = "|".join(("sept", *(month[:3] for month in _MONTHS)))
# A short name, such as "dec", is a month only beside a number.
_MONTH = "|".join(
    (*_MONTHS, rf"(?:{_SHORT_MONTH})(?=\.? \d)", rf"(?:(?<=\d )|(?<=\d\w\w ))(?:{_SHORT_MONTH})")
)
_WRITTEN = (
    rf"(?:\b{_DAY_OF_MONTH} (?:of )?)?\b({_MONTH})\b\.?"
    rf"(?: {_DAY_OF_MONTH}\b)?(?:,? ?(\d{{4}})\b)?"
)
_ISO = r"\b(\d{4})-(\d\d)(?:-(\d\d)(?:t\d[\d:.]*z?)?)?\b"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_BACK = {
    "today": (0, 0), "this morning": (0, 0), "yesterday": (1, 1), "day before yesterday": (2, 2),
    "last week": (14, 1), "last month": (62, 1),
}  # fmt: skip
_RELATIVE = (
    rf"\b(?:{'|'.join(_DAYS_BACK)}|this week|this month|(?P<days>\d{{1,3}}) days? ago"
    rf"|(?:on|last|since) (?P<weekday>{'|'.join(_WEEKDAYS)}))\b"
)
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

    def latest_by(self, day: date) -> "Period":
        """For one that recurs, the last time that it had begun by a day."""
        if self.in_one_year:
            return self
        month, first = self.first.month, self.first.day
        year = day.year - ((month, first) > (day.month, day.day))
        while first > _end_of_month(year, month).day:  # February 29
            year -= 1
        last = min(self.last.day, _end_of_month(year, month).day)
        return Period(date(year, month, first), date(year, month, last))


def period_in(question: str) -> Period | None:
    """The first period that the question names."""
    text = question.lower()
    try:
        if found := re.search(_ISO, text):
            return _period(*found.groups())
        for found in re.finditer(_WRITTEN, text):
            day, month, year = found[1] or found[3], found[2], found[4]
            if month != "may" or day or year or text[: found.start()].endswith("in "):
                return _period(year, str([name[:3] for name in _MONTHS].index(month[:3]) + 1), day)
    except (ValueError, OverflowError):  # no such day: it was a number of some other kind
        return None
    if found := re.search(_RELATIVE, text):
        today = date.today()
        first, last = _days_back(found, today)
        return Period(today - timedelta(first), today - timedelta(last))
    return None


def dates_in(question: str) -> list[str]:
    """The calendar dates in it, real or not, as written but in lower case."""
    return [found[0].rstrip(".") for found in re.finditer(f"{_ISO}|{_WRITTEN}", question.lower())]


def without_period(question: str) -> str:
    """The question in lower case, without the words that name a time."""
    return re.sub(f"{_ISO}|{_WRITTEN}|{_RELATIVE}", " ", question.lower())


def _days_back(found: re.Match[str], today: date) -> tuple[int, int]:
    """How many days ago a period began and ended."""
    if found["days"]:
        return int(found["days"]), int(found["days"])
    if found["weekday"]:
        back = (today.weekday() - _WEEKDAYS.index(found["weekday"])) % 7 or 7
        return back, back
    current = {"this week": (today.weekday(), 0), "this month": (today.day - 1, 0)}
    return (_DAYS_BACK | current)[found[0]]


def _period(year: str | None, month: str, day: str | None) -> Period:
    first = date(int(year or 2000), int(month), int(day or 1))  # 2000 has every day
    last = first if day else _end_of_month(first.year, first.month)
    return Period(first, last, in_one_year=bool(year))


def _end_of_month(year: int, month: int) -> date:
    return date(year, 12, 31) if month == 12 else date(year, month + 1, 1) - timedelta(1)
