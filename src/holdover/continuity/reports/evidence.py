"""What the journal shows was really read or run."""

from __future__ import annotations

import sqlite3

from holdover.continuity.reports.claims import INFERRED, UNCERTAIN, VERIFIED, Claim
from holdover.journal import checks
from holdover.journal import events as kinds
from holdover.journal.commands import FILE_READERS, checks_in, simple_commands
from holdover.journal.events import Event

_MOST_CALLS = 3_000


class Evidence:
    """The calls of some threads. Each method gives a grade and the reason for it."""

    def __init__(self, db: sqlite3.Connection, threads: list[int]) -> None:
        rows = db.execute(
            "SELECT * FROM events WHERE thread IN (SELECT value FROM json_each(?))"
            " AND kind = 'call' AND state = 'live' ORDER BY at DESC, position DESC LIMIT ?",
            (str(threads), _MOST_CALLS),
        )
        calls = [Event.from_row(row) for row in rows][::-1]
        worked = [call for call in calls if call.status == kinds.OK]
        self.read = {_slashed(path) for call in worked for path in _files_read(call)}
        # Another agent's say-so is no evidence, nor is the name of a file that was looked for.
        seen = [call for call in worked if call.action not in (kinds.DELEGATE, kinds.TODO)]
        self.seen = "\n".join(_slashed(_mentions(call)) for call in seen)
        self.checks = [call for call in calls if checks.is_check(call) and call.status != "refused"]
        self.last_edit = max((c.at for c in worked if c.action == kinds.EDIT), default=0.0)

    def of_file(self, cited: str) -> tuple[str, str]:
        """Read, only seen in some output, or neither."""
        path = _slashed(cited).removeprefix("./")
        if any(_is_same(path, known) for known in self.read):
            return VERIFIED, f"{cited} was read"
        if any(lead + path in f"\n{self.seen}" for lead in "/\n '\"") or self._seen_relative(path):
            return INFERRED, f"{cited} turned up in a search or a command, and was not read"
        return UNCERTAIN, f"{cited} was never opened"

    def of_result(self, claim: Claim) -> tuple[str, str]:
        """Whether the last check that can be meant ended as is claimed."""
        is_about_tests = bool(claim.tests) or any(w in claim.text.lower() for w in ("test", "spec"))
        runs = [call for call in self.checks if checks.is_test_run(call) or not is_about_tests]
        names = claim.tests or [path.rpartition("/")[2] for path in claim.files if "test" in path]
        naming = [run for run in runs if any(name in run.text + run.output for name in names)]
        if not runs:
            return UNCERTAIN, "no such check was run"
        run = (naming or runs)[-1]
        command, verdict = _last_check(run), checks.verdict(run)
        if verdict == checks.UNKNOWN:
            return INFERRED, f"`{command}` ran, and its result is not known"
        if verdict != claim.result:
            return UNCERTAIN, f"`{command}` {verdict}"
        if names and not naming:
            return INFERRED, f"`{command}` {verdict}, without naming {names[0]}"
        if run.at < self.last_edit:
            return INFERRED, f"`{command}` {verdict}, and files were edited after it"
        return VERIFIED, f"`{command}` {verdict}"

    def _seen_relative(self, path: str) -> bool:
        """A report gives whole paths where a search printed them from the project's root."""
        return path.startswith("/") and "/".join(path.split("/")[-2:]) in self.seen


def _last_check(run: Event) -> str:
    return " ".join((checks_in(run.text) or [[run.text]])[-1])[:60]


def _files_read(call: Event) -> list[str]:
    if call.action in (kinds.READ, kinds.EDIT):
        return call.paths
    if call.action not in (kinds.SHELL, kinds.CHECK):
        return []
    return [
        word for words in simple_commands(call.text) if words[0] in FILE_READERS for word in words
    ]


def _mentions(call: Event) -> str:
    ran = call.text if call.action in (kinds.SHELL, kinds.CHECK) and call.output else ""
    return "\n".join([ran, *call.paths, call.output])


def _slashed(text: str) -> str:
    return text.replace("\\", "/")


def _is_same(cited: str, known: str) -> bool:
    known = known.removeprefix("./")
    return f"/{known}".endswith(f"/{cited}") or cited.endswith(f"/{known}") or cited == known
