"""A bound on the processor time that reading may take, for callers that cannot wait."""

from __future__ import annotations

import time


class Allowance:
    """Seconds of this thread's processor time from now, so a busy machine does not use it up."""

    def __init__(self, seconds: float = float("inf")) -> None:
        self._end = time.thread_time() + seconds

    def check(self) -> None:
        """Raise TimeoutError once it is spent."""
        if time.thread_time() > self._end:
            raise TimeoutError


UNLIMITED = Allowance()
