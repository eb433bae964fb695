"""Which test and build results still stand. Each belongs to one check, in one folder."""

import os
from collections.abc import Callable

from holdover.journal.commands import check_commands, check_name
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, PASSED, is_test_run, verdict
from holdover.text.shell import Command, resolve

_MOST_FAILURES = 3
_SELECTING = ("-C", "--prefix", "--cwd", "--dir", "--filter", "--workspace", "-w", "-p", "-pl")


def standing_checks(ran: list[Event], root: str, is_stale: Callable[[Event], bool]) -> list[Event]:
    """The last check, the last test run, and earlier failures that no later run has replaced."""
    latest = [*list(filter(is_test_run, ran))[-1:], *ran[-1:]]
    failures = [
        call
        for number, call in enumerate(ran)
        if verdict(call) == FAILED and call not in latest
        if not any(_replaces(later, call, root, is_stale) for later in ran[number + 1 :])
    ]
    return [call for call in ran if call in latest or call in failures[-_MOST_FAILURES:]]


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


def _replaces(later: Event, failed: Event, root: str, is_stale: Callable[[Event], bool]) -> bool:
    """The same check ran again, or the code was changed and a check that covers it has passed."""
    old, new = checks_of(failed, root), checks_of(later, root)
    reached = [path for check in new for path in _scope(check)]
    if not all(path.startswith(tuple(reached)) for check in old for path in _scope(check)):
        return False
    if set(map(_identity, old)) <= set(map(_identity, new)):
        return verdict(later) in (PASSED, FAILED)
    is_as_thorough = is_test_run(later) or not is_test_run(failed)
    return verdict(later) in (PASSED, FAILED) and is_as_thorough and is_stale(failed)


def _identity(check: Command) -> tuple[str, frozenset[str]]:
    return os.path.normpath(check.folder), check_name(check.words)


def _scope(check: Command) -> list[str]:
    """The paths or packages that a check names, or else its folder; each ends in a separator."""
    named = [
        word.partition("::")[0].removesuffix("...")
        for before, word in zip(check.words, check.arguments, strict=False)
        if word[:1] != "-" and ("/" in word or before in _SELECTING) and before != "-o"
    ]
    paths = [resolve(check.folder, path) for path in named or ["."]]
    return [os.path.join(os.path.normpath(path), "") for path in paths]
