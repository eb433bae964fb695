"""Interrupting a hook that overruns. Windows has no alarm, and relies on the loop's own checks."""

import signal
import sys

from holdover.hook_context import HookTimeout


def set_alarm(seconds: float) -> None:
    """Raise HookTimeout after this long, in place of any earlier alarm."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _raise_timeout)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def cancel() -> None:
    """Take the alarm back."""
    set_alarm(0)


def _raise_timeout(*_: object) -> None:
    raise HookTimeout("it ran out of time")
