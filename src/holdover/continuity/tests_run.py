"""Telling tests from the other checks."""

from __future__ import annotations

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in

_TEST_WORDS = ("test", "spec", "jest", "tox", "unit", "mocha")


def is_test_run(call: kinds.Event) -> bool:
    """Whether a call ran tests, and not only a linter or a build."""
    commands = " ".join(" ".join(words[:3]) for words in checks_in(call.text)).lower()
    return call.status != kinds.REFUSED and any(word in commands for word in _TEST_WORDS)
