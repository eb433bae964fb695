"""Running regular expressions that other people wrote, without hanging and mostly without cost.

`regex` has the time-out that `re` lacks, but importing it takes as long as a whole hook. So a
pattern comes with its needles (see `pattern_analysis`), and runs only when one is in the text.
"""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SECONDS_EACH = 0.1


def fold(text: str) -> str:
    """The text as needles are compared: without case, the Turkish forms of `i` included."""
    folded = text.casefold()
    return folded if folded.isascii() else folded.replace("i\u0307", "i").replace("ı", "i")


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
        import regex

        started = time.monotonic()
        try:
            if self._seconds_left <= 0 or pattern in self.timed_out:
                raise TimeoutError
            flags = regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0)
            match = regex.search(pattern, text, flags, timeout=_SECONDS_EACH)
        except (TimeoutError, MemoryError):
            if pattern not in self.timed_out:
                self.timed_out.append(pattern)
            return None
        finally:
            self._seconds_left -= time.monotonic() - started
        return match[0] if match else None
