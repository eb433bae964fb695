"""What a test or build command really showed."""

from __future__ import annotations

import re

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in, simple_commands
from holdover.journal.events import Event

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"

_FAILURE = (
    r"(?m)\b[1-9]\d* (?:failed|failing|failures?|errors?|issues?)\b|^\W*FAIL|\bFAILED\b|^panic:"
    r"|^error[:\[]|^Traceback|^not ok|^\S+:\d+:\d+: |\b(?:Failed|Failures|Errors): +[1-9]"
)
_SUCCESS = (
    r"(?m)\b[1-9]\d* (?:passed|passing)\b|^ok\s|^\W*PASS|^OK\b|result: ok|\b0 (?:failures|issues)"
    r"|BUILD SUCCESS|^Success|checks passed|^Passed!"
)


def is_check(call: Event) -> bool:
    """Whether a call ran a test, a linter or a build."""
    if call.action == kinds.OUTWARD and "server" not in call.data:
        return bool(checks_in(call.text))
    return call.action == kinds.CHECK


def verdict(call: Event) -> str:
    """PASSED, FAILED or UNKNOWN.

    The exit status counts only where it is the check's own: after `pytest | tail` it is tail's,
    and then the output has to tell.
    """
    if call.status not in (kinds.OK, kinds.FAILED) or call.data.get("background"):
        return UNKNOWN
    commands, checks = simple_commands(call.text), checks_in(call.text)
    if not checks:
        return UNKNOWN
    ends_with_check = commands[-1] == checks[-1]
    if call.status == kinds.FAILED and ends_with_check:
        return FAILED
    all_had_to_pass = "|" not in call.text and ";" not in call.text and "\n" not in call.text
    if call.status == kinds.OK and (all_had_to_pass or (ends_with_check and len(checks) == 1)):
        return PASSED
    if re.search(_FAILURE, call.output):
        return FAILED
    return PASSED if re.search(_SUCCESS, call.output) else UNKNOWN


def telling_line(call: Event) -> str:
    """The line of a call's output that best says what went wrong."""
    lines = [line.strip() for line in call.output.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("Exit code", "[…]"))]
    for cues in (("FAIL", "Error:", "error:", "panic:"), ("rror", "fail", "not found", "denied")):
        for line in lines:
            if any(cue in line and cue != line for cue in cues):
                return line
    return lines[-1] if lines else ""
