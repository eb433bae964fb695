"""Running regular expressions that other people wrote, without hanging and mostly without cost.

`regex` has the time-out that `re` lacks, but importing it takes as long as a whole hook. So a
pattern comes with its needles (see `regex_analysis`), and runs only when one is in the text.
Even then `re` is tried first, where it reads the pattern alike and a timer can stop it.
"""

import re
import sys
import time
import warnings
from collections.abc import Sequence

from holdover.formats.time_limit import within

_SECONDS_EACH, _SECONDS_WITH_RE = 0.1, 0.02
# `re` looks for a signal every few thousand steps, each of which may cross the whole text.
_LONGEST_FOR_RE = 5_000
# Early releases count those steps anew at each position of a search, and so may never look.
_CAN_STOP_RE = sys.version_info >= (3, 11, 7) and sys.version_info[:3] != (3, 12, 0)


def fold(text: str) -> str:
    """The text as needles are compared: without case, the Turkish forms of `i` included."""
    folded = text.casefold()
    return folded if folded.isascii() else folded.replace("i\u0307", "i").replace("ı", "i")


def is_beyond_re(pattern: str) -> bool:
    """Fuzzy matching, spaced counts and POSIX classes, which `re` would take for literal text."""
    return "[:" in pattern or (
        "{" in pattern and bool(re.search(r"(?<!\\)\{[^}]*[eids\s]", pattern))
    )


class PatternRunner:
    """Runs patterns within one allowance of time. Those that it gave up on are in `timed_out`."""

    def __init__(self, seconds: float = 0.25) -> None:
        self.timed_out: list[str] = []
        self._seconds_left = seconds
        self._text = self._folded = ""

    def search(
        self, pattern: str, needles: Sequence[str], text: str, *, ignore_case: bool = True
    ) -> str | None:
        """The first text that matches, or None. `^` and `$` match at each line."""
        if text is not self._text:
            self._text, self._folded = text, fold(text)
        if needles and not any(needle in self._folded for needle in needles):
            return None
        started = time.monotonic()
        try:
            if self._seconds_left <= 0 or pattern in self.timed_out:
                raise TimeoutError
            return _search(pattern, text, re.MULTILINE | (re.IGNORECASE if ignore_case else 0))
        except (TimeoutError, MemoryError):
            if pattern not in self.timed_out:
                self.timed_out.append(pattern)
            return None
        finally:
            self._seconds_left -= time.monotonic() - started


def _search(pattern: str, text: str, flags: int) -> str | None:
    try:
        return _search_with_re(pattern, text, flags)
    except (TimeoutError, re.error, Warning, RecursionError, OverflowError, ValueError):
        import regex

        match = regex.search(pattern, text, int(flags), timeout=_SECONDS_EACH)
        return match[0] if match else None


def _search_with_re(pattern: str, text: str, flags: int) -> str | None:
    # A class of characters beyond 16 bits is a list and not a table, which makes a step long too.
    is_wide = max(pattern, default="") > "\uffff" or "\\U" in pattern or "\\N" in pattern
    if not _CAN_STOP_RE or len(text) > _LONGEST_FOR_RE or is_wide or is_beyond_re(pattern):
        raise TimeoutError
    with warnings.catch_warnings(action="error"):
        match = within(_SECONDS_WITH_RE, lambda: re.search(pattern, text, flags))
    return match[0] if match else None
