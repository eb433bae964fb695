"""Times as people give them on a command line."""

from __future__ import annotations

import re
import time
from datetime import date, datetime, timedelta

from holdover.store.errors import HoldoverError

_SECONDS = {"m": 60, "h": 3600, "d": 24 * 3600, "w": 7 * 24 * 3600}
_DAYS_AGO = {"today": 0, "yesterday": 1}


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
