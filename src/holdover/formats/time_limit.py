"""Limits on processor time: one that work checks itself, and one that interrupts it."""

import signal
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class TimeLimit:
    """Seconds of this thread's processor time from now, so a busy machine does not use it up."""

    def __init__(self, seconds: float = float("inf")) -> None:
        self._end = time.thread_time() + seconds

    def check(self) -> None:
        """Raise TimeoutError once it is spent."""
        if time.thread_time() > self._end:
            raise TimeoutError


UNLIMITED = TimeLimit()


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """The result of some work, if it takes no more processor time than this.

    Raises TimeoutError if it does, and at once where nothing could stop it: on Windows and
    outside the main thread. The timer is not the one that bounds a whole hook.
    """
    if sys.platform == "win32":
        raise TimeoutError
    try:
        if signal.getsignal(signal.SIGVTALRM) not in (signal.SIG_DFL, _raise_timeout):
            raise TimeoutError  # the program that imports Holdover uses this timer
        signal.signal(signal.SIGVTALRM, _raise_timeout)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    except (ValueError, OSError) as error:
        raise TimeoutError from error
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _raise_timeout(*_: object) -> None:
    raise TimeoutError
