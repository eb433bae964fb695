"""Short forms of what a thread holds."""

import sys
from importlib import import_module
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"


def texts(thread, kind):
    return [event.text for event in thread.latest(kind, 100)]


def calls(thread):
    return [(call.action, call.text, call.status) for call in thread.latest("call", 100)]


def compressed(data):
    """Bytes as a zstd frame."""
    return import_module(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    ).compress(data)
