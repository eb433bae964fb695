"""Following a session's edits and checks: which edits cured a failure, and which were dropped."""

from __future__ import annotations

import os

from holdover.journal import events as kinds
from holdover.journal.checks import FAILED, PASSED, verdict
from holdover.journal.commands import checks_in, simple_commands
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.memory.accounts import UNDOING, said_between
from holdover.search.documents import project_path

_REACH = 600  # the last events of each kind that are looked at
_MOST_FILES = 3  # with more, nobody can say which edit did it
# A half-done merge breaks a build in ways that will not come again.
_UNSETTLING = {"merge", "rebase", "stash", "cherry-pick", "apply", "am", "mv", "rm", "revert"}


class Attempt:
    """Edits, the failing check that goes with them, and the pass or revert that was their end."""

    inherited = False  # the failure was there before the session changed anything
    discarded = False  # the edits were thrown away with git

    def __init__(self, edits: list[Event], files: list[str], failure: Event, end: Event) -> None:
        self.edits, self.files, self.failure, self.end = edits, files, failure, end


class Attempts:
    """The `cures` and the `dropped` attempts of one thread."""

    def __init__(self, thread: Thread, root: str) -> None:
        self.thread, self.root = thread, root
        self.cures: list[Attempt] = []
        self.dropped: list[Attempt] = []
        edits = thread.actions(kinds.EDIT, _REACH)
        shell = thread.actions(kinds.SHELL, _REACH) + thread.actions(kinds.OUTWARD, _REACH)
        calls = [edit for edit in edits if edit.status == kinds.OK and self._files([edit])]
        calls += [call for call in shell if "git " in call.text]
        calls += thread.actions(kinds.CHECK, _REACH)
        self._untouched = len(edits) < _REACH
        self._edits: list[Event] = []  # those that still stand
        self._checked = 0  # how many of them the last check saw
        self._failing: dict[str, tuple[Event, bool]] = {}  # the last run, and whether inherited
        self._doubtful: tuple[list[Event], Event] | None = None  # edits, and the check they failed
        for call in sorted(calls, key=lambda call: (call.position, call.seq)):
            self._follow(call)

    def _follow(self, call: Event) -> None:
        git = [] if call.action == kinds.EDIT else _git_commands(call)
        self._untouched &= not any(words[1] in _UNSETTLING for words in git)
        if self._doubtful and self._checked == len(self._edits) and self._drops(call, git):
            self._doubtful = None
        elif call.action == kinds.EDIT:
            self._untouched = False
            self._edits.append(call)
        if call.action == kinds.CHECK and (outcome := verdict(call)) in (PASSED, FAILED):
            self._ran(call, outcome)

    def _ran(self, check: Event, outcome: str) -> None:
        name, fresh = check_name(check), self._edits[self._checked :]
        failure, inherited = self._failing.pop(name, (None, self._untouched))
        if outcome == FAILED:
            self._failing[name] = check, inherited
        elif failure:
            # Edits after which it still failed may have been wrong guesses.
            edits = [edit for edit in self._edits if edit.position > failure.position]
            if 0 < len(files := self._files(edits)) <= _MOST_FILES:
                self.cures.append(Attempt(edits, files, failure, check))
                self.cures[-1].inherited = inherited
        if fresh or outcome == PASSED:
            self._doubtful = (fresh, check) if outcome == FAILED else None
        self._checked = len(self._edits)

    def _drops(self, call: Event, git: list[list[str]]) -> bool:
        assert self._doubtful
        edits, check = self._doubtful
        files = self._files(edits)
        discarded = call.status == kinds.OK and any(_reverts(words, files) for words in git)
        if len(files) > _MOST_FILES or not (discarded or self._is_undone_by(call, files, check)):
            return False
        self.dropped.append(Attempt(edits, files, check, call))
        self.dropped[-1].discarded = discarded
        self._edits = [edit for edit in self._edits if edit not in edits]
        self._checked = len(self._edits)
        return True

    def _is_undone_by(self, call: Event, files: list[str], check: Event) -> bool:
        if call.action != kinds.EDIT or self._files([call])[0] not in files:
            return False
        return bool(said_between(self.thread, UNDOING, check, call))

    def _files(self, edits: list[Event]) -> list[str]:
        paths = (project_path(path, self.root) for edit in edits for path in edit.paths)
        return list(dict.fromkeys(filter(None, paths)))


def check_name(check: Event) -> str:
    """A check without the redirections and pipes that differ from run to run."""
    commands = checks_in(check.text)
    return " && ".join(" ".join(word for word in words if ">" not in word) for words in commands)


def _git_commands(call: Event) -> list[list[str]]:
    commands = simple_commands(call.text) if "git " in call.text else []
    return [words for words in commands if words[0] == "git" and len(words) > 1]


def _reverts(words: list[str], files: list[str]) -> bool:
    if words[1:3] == ["reset", "--hard"]:
        return True
    if words[1] not in ("checkout", "restore") or "--staged" in words:
        return False
    names = {os.path.basename(word) for word in words[2:]}
    return "." in words or not names.isdisjoint(map(os.path.basename, files))
