"""Fixes and dropped approaches that a session's own calls prove.

Nearly every failing check is the agent's own unfinished work, and its cure is worth nothing
later. A failure counts only if it was there before the agent changed anything, or if it took
several attempts and the agent then named its cause.
"""

from __future__ import annotations

import os

from holdover.journal import events as kinds
from holdover.journal.checks import FAILED, PASSED, telling_line, verdict
from holdover.journal.commands import checks_in, simple_commands
from holdover.journal.directives import sentences
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.packing.items import clip
from holdover.search.documents import project_path
from holdover.store.ids import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

_REACH = 600  # the last events of each kind that are looked at
_MOST_FILES = 3  # with more, nobody can say which edit did it
_HARD_WON = 3  # failing runs
_CAUSES = (
    *("root cause", "the cause", "caused by", "the bug is", "the bug was", "the issue was"),
    *("the problem was", "the issue is", "the problem is", "the fix is", "the fix was"),
)
_GUESSES = ("might", "may be", "maybe", "probably", "likely", "perhaps", "could be", "suspect")
_GIVING_UP = (
    *("didn't work", "did not work", "doesn't work", "does not work", "won't work", "dead end"),
    *("different approach", "another approach", "didn't help", "did not help"),
)
_UNSETTLING = {"merge", "rebase", "stash", "cherry-pick", "apply", "am", "mv", "rm", "revert"}
_UNDOING = ("revert", "roll back", "rolling back", "back out", "backing out", "undo ")


class _Failure:
    """A check that is failing, and what has happened since it first did."""

    def __init__(self, call: Event, *, inherited: bool) -> None:
        self.first = self.last = call
        self.inherited, self.runs = inherited, 1
        self.edits: list[Event] = []


def save_fixes(workspace: Workspace, thread: Thread) -> int:
    """Save what a session's checks and edits show, and return how many memories are new."""
    checks = thread.actions(kinds.CHECK, _REACH)
    if all(verdict(check) != FAILED for check in checks):
        return 0
    edits = [edit for edit in thread.actions(kinds.EDIT, _REACH) if edit.status == kinds.OK]
    shell = thread.actions(kinds.SHELL, _REACH) + thread.actions(kinds.OUTWARD, _REACH)
    git = [call for call in shell if "git " in call.text]
    story = _Story(workspace, thread, complete=len(edits) < _REACH)
    for event in sorted(checks + edits + git, key=lambda e: (e.position, e.seq)):
        story.follow(event)
    return story.saved


class _Story:
    def __init__(self, workspace: Workspace, thread: Thread, *, complete: bool) -> None:
        self.workspace, self.thread = workspace, thread
        self.untouched = complete  # nothing has been edited yet
        self.failing: dict[str, _Failure] = {}
        self.untested: list[Event] = []  # edits since the last check
        self.attempt: tuple[list[Event], Event] | None = None  # edits, and the check they failed
        self.saved = 0

    def follow(self, event: Event) -> None:
        if event.action != kinds.EDIT and "git " in event.text:
            # A half-done merge breaks a build in ways that will not come again.
            verbs = {word for w in simple_commands(event.text) if w[0] == "git" for word in w[1:2]}
            self.untouched &= verbs.isdisjoint(_UNSETTLING)
        if self.attempt and self._drops(event, *self.attempt):
            self._save_dropped(event, *self.attempt)
            for failure in self.failing.values():
                failure.edits = [edit for edit in failure.edits if edit not in self.attempt[0]]
            self.attempt = None
        elif event.action == kinds.EDIT and self._files([event]):
            self.untouched = False
            self.untested.append(event)
            for failure in self.failing.values():
                failure.edits.append(event)
        if event.action == kinds.CHECK:
            self._ran(event)

    def _ran(self, check: Event) -> None:
        name, outcome = _command(check), verdict(check)
        failure = self.failing.get(name)
        if outcome == FAILED and failure:
            failure.last, failure.runs = check, failure.runs + bool(self.untested)
        elif outcome == FAILED:
            self.failing[name] = _Failure(check, inherited=self.untouched)
        elif outcome == PASSED and failure:
            self._save_fix(self.failing.pop(name), check)
        if outcome in (PASSED, FAILED) and (self.untested or outcome == PASSED):
            self.attempt = (self.untested, check) if outcome == FAILED else None
            self.untested = []

    def _save_fix(self, failure: _Failure, passing: Event) -> None:
        # Edits after which it still failed may have been wrong guesses.
        edits = [edit for edit in failure.edits if edit.position > failure.last.position]
        files, error = self._files(edits), telling_line(failure.first)
        cause = self._said(_CAUSES, failure.last, passing, and_after=True)
        is_worth = failure.inherited or (failure.runs >= _HARD_WON and cause)
        if not (is_worth and error and 0 < len(files) <= _MOST_FILES):
            return
        command = clip(_command(passing), 120)
        change = _change(edits, files)
        text = f"`{command}` failed with “{clip(error, 200)}”, and passed after {change}."
        proof = [("test_passed", f"`{command}` passed [{short(passing.id)}]")]
        verification = model.verification(model.VERIFIED, proof, code_exists=True, tests_pass=True)
        self._save(model.ERROR_FIX, text, cause, files, passing, verification)

    def _drops(self, event: Event, edits: list[Event], check: Event) -> bool:
        files = self._files(edits)
        if not 0 < len(files) <= _MOST_FILES or event.status != kinds.OK:
            return False
        if event.action == kinds.EDIT:
            is_same = self._files([event])[:1] in [[file] for file in files] and not self.untested
            return is_same and all(
                self._said(cues, check, event) for cues in (_UNDOING, _GIVING_UP)
            )
        return not self.untested and any(_reverts(w, files) for w in simple_commands(event.text))

    def _save_dropped(self, revert: Event, edits: list[Event], check: Event) -> None:
        files, error = self._files(edits), clip(telling_line(check), 200)
        command = clip(_command(check), 120)
        change = _change(edits, files)
        text = f"Tried {change}; `{command}` then failed with “{error}”, and it was undone."
        proof = [
            ("manual_check", f"It failed [{short(check.id)}], and was undone [{short(revert.id)}]")
        ]
        verification = model.verification(model.VERIFIED, proof, code_exists=True)
        reason = self._said(_GIVING_UP, check, revert)
        self._save(model.FAILED_APPROACH, text, reason, files, revert, verification)

    def _save(
        self,
        kind: str,
        text: str,
        words: str,
        files: list[str],
        source: Event,
        proof: dict[str, object],
    ) -> None:
        if source.copy:  # the session that this one was forked from has it
            return
        from holdover.memory.drafts import draft
        from holdover.memory.saving import save_derived

        memory = draft(
            self.workspace, text, model.HOLDOVER, type=kind, files=files,
            context=words and f"The agent's account: {words}", as_of=self.thread.updated + 60,
        )  # fmt: skip
        memory.verification = proof
        saved = save_derived(self.workspace, memory, self.thread, source)
        self.saved += bool(saved and not saved.merged)

    def _files(self, edits: list[Event]) -> list[str]:
        root = self.thread.root or self.workspace.root
        paths = (project_path(path, root) for edit in edits for path in edit.paths)
        return list(dict.fromkeys(filter(None, paths)))

    def _said(
        self, cues: tuple[str, ...], start: Event, end: Event, and_after: bool = False
    ) -> str:
        """The agent's last firm sentence with one of the cues, between two calls or just after."""
        rows = self.thread.db.execute(
            "SELECT position, text FROM events WHERE thread = ? AND kind = 'answer'"
            " AND state = 'live' AND position > ? ORDER BY position LIMIT 30",
            (self.thread.id, start.position),
        ).fetchall()
        between = sum(position < end.position for position, _ in rows)
        said = [s for _, text in rows[: between + and_after] for s in sentences(text)]
        for sentence in reversed(said):
            lowered = sentence.lower().replace("’", "'")
            is_firm = not any(cue in lowered for cue in _GUESSES) and sentence[-1] not in "?:"
            if any(cue in lowered for cue in cues) and (is_firm or cues is not _CAUSES):
                return clip(sentence, 300)
        return ""


def _command(check: Event) -> str:
    """A check without the redirections and pipes that differ from run to run."""
    commands = checks_in(check.text)
    return " && ".join(" ".join(w for w in words if ">" not in w) for words in commands)


def _change(edits: list[Event], files: list[str]) -> str:
    change = edits[-1].data.get("change", "") if len(edits) == 1 else ""
    return f"an edit to {', '.join(files)}" + (f" (`{clip(change, 160)}`)" if change else "")


def _reverts(words: list[str], files: list[str]) -> bool:
    if words[:3] == ["git", "reset", "--hard"]:
        return True
    if words[:2] not in (["git", "checkout"], ["git", "restore"]) or "--staged" in words:
        return False
    names = {os.path.basename(word) for word in words[2:]}
    return "." in words or not names.isdisjoint(map(os.path.basename, files))
