"""Which test and build results still stand. Each belongs to one check, in one folder.

A failure goes when that check runs again over the same paths, or when files were edited and a check
that covers those paths has passed.
"""

import os
from collections.abc import Callable
from itertools import pairwise

from holdover.journal.commands import check_commands, check_name
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, PASSED, diagnostic_line, is_test_run, verdict
from holdover.text.shell import Command, resolve

_MOST_FAILURES = 3
_NOT_CODE = ("-o", "--config", "--junitxml", "--outDir", "-coverprofile")
_SELECTING = ("-C", "--prefix", "--cwd", "--dir", "--filter", "--workspace", "-w", "-p", "-pl")


def standing_checks(ran: list[Event], root: str, is_stale: Callable[[Event], bool]) -> list[Event]:
    """The last check, the last test run, and earlier failures that no later run has replaced."""
    latest = [*list(filter(is_test_run, ran))[-1:], *ran[-1:]]
    failures = [
        call
        for number, call in enumerate(ran)
        if verdict(call) == FAILED and call not in latest
        if not _is_replaced(call, ran[number + 1 :], root, is_stale(call))
    ]
    # One failure is quoted once, from its last run.
    quoted = {diagnostic_line(c): c for c in failures + latest if verdict(c) == FAILED}
    kept = [call for call in failures if call in quoted.values()][-_MOST_FAILURES:]
    return [call for call in ran if call in latest or call in kept]


def checks_of(call: Event, root: str) -> list[Command]:
    """A call's checks, with their folders."""
    return check_commands(call.text, os.path.join(root, call.data.get("cwd", "")))


def rerun_command(call: Event, root: str) -> str:
    """A call's checks as they would be run from the root, without pipes and other commands."""
    parts, here = [], os.path.normpath(root)
    for check in checks_of(call, root):
        if (folder := os.path.normpath(check.folder)) != here:
            parts.append(f"cd {folder.removeprefix(here + os.sep)}")
            here = folder
        parts.append(" ".join(word for word in check.words if ">" not in word))
    return " && ".join(dict.fromkeys(parts))


def _is_replaced(failed: Event, later: list[Event], root: str, is_stale: bool) -> bool:
    """Each of its checks ran again, or the code changed and as thorough a check has passed."""
    reruns = [(call, check) for call in later for check in checks_of(call, root)]
    return all(
        any(
            check_name(old.words) <= check_name(new.words)
            or (is_stale and _outweighs(call, failed))
            for call, new in reruns
            if all(path.startswith(tuple(_scope(new))) for path in _scope(old))
        )
        for old in checks_of(failed, root)
    )


def _outweighs(later: Event, failed: Event) -> bool:
    return verdict(later) == PASSED and (is_test_run(later) or not is_test_run(failed))


def _scope(check: Command) -> list[str]:
    """The paths or packages that a check names, or else its folder; each ends in a separator."""
    words = [part for word in check.words for part in word.split("=", word[:2] == "--")]
    named = [
        word.partition("::")[0].removesuffix("...")
        for before, word in pairwise(words)
        if word[:1] != "-" and (before in _SELECTING or ("/" in word and before not in _NOT_CODE))
    ]
    paths = [resolve(check.folder, path) for path in named or ["."]]
    return [os.path.join(os.path.normpath(path), "") for path in paths]
