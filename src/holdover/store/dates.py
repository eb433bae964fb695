"""The ways in which a time is written."""

import time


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
