"""Judge a test or build command by its exit status, or by its output where that is hidden."""

import re
from itertools import pairwise

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in, simple_commands
from holdover.journal.events import Event

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"

# By rank: a failing test's name, a compiler's complaint, the mark of an error, a mention of one.
_TELLING = (
    r"--- FAIL: |FAILED \S+::|\(fail\) |^(?:FAIL|ERROR): \w+ \(|\.\.\. FAILED$"
    r"|^not ok |^rspec \S+:\d"
    r"|^(?:\S+ )?[●✕×] (?!Console)|FAIL .* > |<<< (?:FAILURE|ERROR)|> .* FAILED$|^Failed \S+ \[",
    r"FAIL|panic:|panicked at|✖ (?!\d+ problem)",
    r"\S\.\w+:\d+:\d+: (?!(?i:warn|note))|error TS|error\[",
    r'Error:|error:|Exception|"error":',
    r"rror|^ERROR\b|fail|not found|No such file|denied",
)
# A runner's word that something failed, a banner, or a quoted line of source.
_BOILERPLATE = (
    r"(?i)^[-=_*!:✖ ]*(?:fail(?:ed|ures?)?|errors?|exception)?[-=_*!: ]*$|^FAIL\t|^\d+ \|"
    r"|exited with (?:code|status)|failed with exit code|task failed|command (?:finished|failed)"
    r"|^make.*\*\*\*|^npm err|ELIFECYCLE|^error: (?:test failed|could not compile)|^test result:"
    r"|\b0 (?:fail|error)|some errors were|run failed: command"
)

_LINES_JUDGED = 400
_LINES_SEARCHED = 2_000
_LONGEST_LINE = 400  # characters
_LONGEST_SUMMARY = 160  # characters
_SEPARATORS = str.maketrans(",|()=.;!", " " * 8)
_BAD_COUNTS = {"failed", "failing", "fail", "failure", "failures", "error", "errors", "issues"}
_GOOD_COUNTS = {"passed", "passing", "pass"}
_COUNTED = {"test", "tests", "examples", "specs", "suites"}
_BAD_STARTS = (
    *("FAIL", "--- FAIL", "not ok", "panic:", "BUILD FAIL", "Build FAILED", "npm ERR!"),
    *("error: could not compile", "error: test failed", "make: ***", "** TEST FAILED"),
    *("[INFO] BUILD FAIL", "** BUILD FAILED", "Failed to compile"),
)
_GOOD_STARTS = (
    *("ok ", "ok\t", "PASS", "OK (", "BUILD SUCCESS", "[INFO] BUILD SUCCESS", "Build succeeded"),
    *("Success", "All checks passed", "All tests passed", "** TEST SUCCEEDED", "** BUILD SUCC"),
    *("Finished `", "✓ built in", "✓ Compiled successfully", "100% tests passed"),
)
# A passing test may log these too, so they count only where no summary says otherwise.
_SUSPECT_STARTS = ("Traceback", "error:", "error[", "ERROR ", "Error:")
_NEVER_RAN = ("command not found", "Command timed out", "No module named pytest")
_CANCELLED = "tool call errored"  # with a call beside it, before it ran


def is_check(call: Event) -> bool:
    """Whether a call ran a test, a linter or a build."""
    return "checks" in call.data


def is_test_run(call: Event) -> bool:
    """Whether a call ran tests, and not only a linter or a build."""
    return call.status != kinds.REFUSED and bool(call.data.get("tests"))


def verdict(call: Event) -> str:
    """PASSED, FAILED or UNKNOWN, as judged from the whole output when the call ended."""
    return str(call.data.get("verdict", UNKNOWN))


def was_run(call: Event) -> bool:
    """Whether a call was neither refused nor cancelled."""
    return call.status != kinds.REFUSED and _CANCELLED not in call.output[:80]


def diagnostic_line(call: Event) -> str:
    """The line of a call's output that best says what went wrong."""
    return telling_line(call.output)


def names_failure(line: str) -> bool:
    """Whether a line names a failing test or place. A passing test may have logged any other."""
    return any(re.search(pattern, line) for pattern in _TELLING[:3])


def telling_line(output: str) -> str:
    """The same, of any output. The runner's boilerplate is the last resort."""
    lines = [line.strip()[:_LONGEST_LINE] for line in output.splitlines()[-_LINES_SEARCHED:]]
    lines = [line for line in lines if line and not line.startswith(("Exit code", "[…]"))]
    own = [line for line in lines if "PASS" not in line and not re.search(_BOILERPLATE, line)]
    for pattern in _TELLING:
        if found := next(filter(re.compile(pattern).search, own), ""):
            return found
    failing = (
        line for line in reversed(lines) if "fail" in line.lower() and " " in line.expandtabs()
    )
    return next(failing, lines[-1] if lines else "")


def is_diagnostic(line: str) -> bool:
    """Whether a line is a compiler's or linter's `file:line:column: complaint`."""
    if ":" not in line:
        return False
    place, _, complaint = line.partition(": ")
    path, *numbers = place.rsplit(":", 2)
    is_located = len(numbers) == 2 and "." in path and all(map(str.isdigit, numbers))
    return is_located and " " not in path and not complaint.lower().startswith(("warn", "note"))


def judge(call: Event, output: str) -> str:
    """PASSED, FAILED or UNKNOWN.

    The exit status counts only where it is the check's own: after `pytest | tail` it is tail's,
    and then the output has to tell.
    """
    commands, checks = simple_commands(call.text), checks_in(call.text)
    is_unfinished = call.data.get("background") or call.data.get("stopped")
    if call.status == kinds.REFUSED or is_unfinished or _CANCELLED in output[:80] or not checks:
        return UNKNOWN
    before = commands[: commands.index(checks[0])]
    stashes = [words[2:3] for words in before if words[:2] == ["git", "stash"]]
    if stashes and stashes[-1] not in (["pop"], ["apply"], ["list"], ["show"], ["drop"]):
        return UNKNOWN  # it ran without the changes
    # A loop's status is that of its last round, and a branch may not have been taken.
    ends_block = call.text.replace(";", " ").split()[-1] in ("done", "fi", "esac")
    ends_with_check = commands[-1] == checks[-1] and not ends_block
    is_one_chain = not any(mark in call.text.replace("\\\n", "") for mark in "|;\n")
    if call.status == kinds.OK and (is_one_chain or (ends_with_check and len(checks) == 1)):
        return UNKNOWN if call.text.endswith("&") else PASSED
    shown = _shown(output)
    if call.status == kinds.FAILED and ends_with_check:
        never_ran = shown != FAILED and any(cue in output[:300] for cue in _NEVER_RAN)
        return UNKNOWN if never_ran else FAILED
    if shown == PASSED and _is_cut_off(commands, output):
        return UNKNOWN  # totals may be those of the first package of several
    if _hides_lines(commands):
        return UNKNOWN if shown == PASSED and not _has_totals(output) else shown
    # Compilers and linters say nothing when all is well.
    is_silent = not output.strip() and "2>&1 |" in call.text and commands[-1][0] in ("head", "tail")
    return PASSED if is_silent and not call.data["tests"] else shown


def _hides_lines(commands: list[list[str]]) -> bool:
    """Whether a filter may have left the failures out of the output."""
    searches = (words for words in commands if words[0] in ("grep", "rg"))
    return any("fail" not in " ".join(words).lower() for words in searches)


def _is_cut_off(commands: list[list[str]], output: str) -> bool:
    for words in commands:
        count = words[-1].strip("-n")
        if words[0] == "head" and output.count("\n") + 1 >= int(count if count.isdecimal() else 10):
            return True
    return False


def _shown(output: str) -> str:
    judged = output.splitlines()[-_LINES_JUDGED:]
    lines = list(map(str.strip, judged))
    said = set(map(_summary, lines))
    if FAILED in said or (":" in output and any(map(is_diagnostic, judged))):
        return FAILED
    if PASSED in said:
        return PASSED
    is_suspect = any(line.startswith(_SUSPECT_STARTS) or ": error " in line for line in lines)
    return FAILED if is_suspect else UNKNOWN


def _has_totals(output: str) -> bool:
    return any(_totals(line.strip()) for line in output.splitlines()[-_LINES_JUDGED:])


def _summary(line: str) -> str:
    if line.startswith(_BAD_STARTS):
        return FAILED
    return PASSED if line == "OK" or line.startswith(_GOOD_STARTS) else _totals(line)


def _totals(line: str) -> str:
    """What a line such as `2 failed, 9 passed` or `Tests run: 5, Failures: 0` says, or ''."""
    lowered = line.lower()
    has_cue = "fail" in lowered or "pass" in lowered or "error" in lowered or "issue" in lowered
    if not has_cue or len(line) > _LONGEST_SUMMARY:
        return ""
    words = [word for word in lowered.translate(_SEPARATORS).split() if word not in _COUNTED]
    counts = {}
    for first, second in pairwise(words):
        if second.isdecimal() and (first.endswith(":") or words[0] in "#ℹ"):
            counts[first.rstrip(":")] = second
        elif first.isdecimal() and (not second.endswith(":") or second == words[-1]):
            counts[second.rstrip(":")] = first
    # "should retry after 3 failures" is the name of a test: a summary is mostly figures.
    if sum(word.isalpha() for word in words) > 2 * sum(word[0].isdigit() for word in words) + 1:
        return ""
    bad = [counts[name].strip("0") for name in _BAD_COUNTS if name in counts]
    if any(bad) and not line.startswith(("✓", "✔", "√")):
        return FAILED
    is_good = any(counts[name].strip("0") for name in _GOOD_COUNTS if name in counts)
    return PASSED if is_good or (bad and not any(bad)) else ""
