"""Interrupting a hook that overruns. Windows has no alarm, and relies on the steps' own checks."""

import signal
import sys


class Overtime(BaseException):
    """The time is up. Not an Exception, so that no step swallows it."""


def ring_in(seconds: float) -> None:
    """Raise Overtime after this long, in place of any earlier alarm."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def cancel() -> None:
    """Take the alarm back."""
    ring_in(0)


def _ring(*_: object) -> None:
    raise Overtime("it ran out of time")
