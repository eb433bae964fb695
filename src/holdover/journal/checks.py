"""What a test or build command really showed."""

from __future__ import annotations

from holdover.journal import events as kinds
from holdover.journal.events import Event

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"

# The mark of an error outranks a log line that only speaks of one.
_TELLING = (
    ("FAIL", "panic:", "panicked at", "not ok", "● ", "✖"),
    ("Error:", "error:", "error[", "error TS", "Exception", '"error":'),
    ("rror", "fail", "not found", "denied"),
)


def is_check(call: Event) -> bool:
    """Whether a call ran a test, a linter or a build."""
    return "checks" in call.data


def is_test_run(call: Event) -> bool:
    """Whether a call ran tests, and not only a linter or a build."""
    return call.status != kinds.REFUSED and bool(call.data.get("tests"))


def verdict(call: Event) -> str:
    """PASSED, FAILED or UNKNOWN, as judged from the whole output when the call ended."""
    return str(call.data.get("verdict", UNKNOWN))


def telling_line(call: Event) -> str:
    """The line of a call's output that best says what went wrong."""
    lines = [line.strip() for line in call.output.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("Exit code", "[…]"))]
    for cues in _TELLING:
        for line in lines:
            if any(cue in line for cue in cues) and "PASS" not in line and not _is_banner(line):
                return line
        if cues is _TELLING[1] and (located := next(filter(is_diagnostic, lines), "")):
            return located
    return lines[-1] if lines else ""


def is_diagnostic(line: str) -> bool:
    """Whether a line is a compiler's or linter's `file:line:column: complaint`."""
    if ":" not in line:
        return False
    place, _, complaint = line.partition(": ")
    path, *numbers = place.rsplit(":", 2)
    is_located = len(numbers) == 2 and "." in path and all(map(str.isdigit, numbers))
    return is_located and " " not in path and not complaint.lower().startswith(("warn", "note"))


def _is_banner(line: str) -> bool:
    """A line such as `FAIL` or `=== FAILURES ===` announces a failure and does not name it."""
    word = line.strip("=-_*!: ").lower()
    return word in ("fail", "failed", "failure", "failures", "error", "errors", "exception", "✖")
