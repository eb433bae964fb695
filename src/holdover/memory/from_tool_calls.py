"""Memories from a session's tool calls: fixes, dropped approaches and open todos.

Nearly every failing check is the agent's own unfinished work. A failure counts only if it was
there before the agent changed anything, or if the agent went on to name its cause.
"""

import os
import time

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in, simple_commands
from holdover.journal.events import PROMPT, TODO, Event
from holdover.journal.test_results import FAILED, PASSED, diagnostic_line, verdict
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.edit import retire
from holdover.memory.model import Memory
from holdover.memory.save import save_derived
from holdover.memory.table import select
from holdover.memory.validate import draft
from holdover.packing.items import clip
from holdover.search.documents import project_path
from holdover.store import settings
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.sentences import has_cue, lower, sentences
from holdover.text.similarity import subject

GIVING_UP = (
    *("didn't work", "did not work", "doesn't work", "does not work", "won't work", "dead end"),
    *("different approach", "another approach", "didn't help", "did not help"),
)
UNDOING = ("revert", "roll back", "rolling back", "back out", "backing out", "undo ")
# "The problem is…" begins most guesses; these are said of something that has been found.
_CAUSES = (
    *("root cause", "the cause was", "was caused by", "the bug was", "the issue was"),
    *("the problem was", "the fix was"),
)
_GUESSES = ("might", "may be", "maybe", "probably", "likely", "perhaps", "could be", "suspect")
_CUE_TERMS = subject(" ".join(_CAUSES) + " found fixed test fail pass")
_MOST_ANSWERS = 12
_LONGEST = 300  # characters

_REACH = 600  # the last events of each kind that are looked at
_MOST_FILES = 3  # with more, nobody can say which edit did it
# A half-done merge breaks a build in ways that will not come again.
_UNSETTLING = {"merge", "rebase", "stash", "cherry-pick", "apply", "am", "mv", "rm", "revert"}
_CLOCK_SLACK = 60  # seconds
_OPENING, _BETWEEN = "Left open: ", "; "
_MOST_NAMED = 6
_STILL_KEPT_UP = 2  # prompts since the list last changed; after more, it was merely neglected


def said_between(thread: Thread, cues: tuple[str, ...], start: Event, end: Event) -> str:
    """The agent's last sentence with one of the cues, between two calls."""
    return next(iter(_with_cues(thread, cues, start.position, end.position)[::-1]), "")


def named_cause(thread: Thread, failing: Event, passing: Event, about: str) -> str:
    """The cause that the agent firmly named between a check's last failure and its turn's end."""
    (turn_end,) = thread.db.execute(
        "SELECT coalesce(min(position), 1 << 62) FROM events"
        " WHERE thread = ? AND kind = 'prompt' AND position > ?",
        (thread.id, passing.position),
    ).fetchone()
    for sentence in _with_cues(thread, _CAUSES, failing.position, turn_end):
        is_firm = sentence[-1] not in "?:" and not has_cue(sentence.lower(), _GUESSES)
        told = subject(sentence) - _CUE_TERMS
        # A turn may mend several things, so the sentence must share a word with this one.
        if is_firm and len(told) >= 2 and told & subject(about):
            return sentence
    return ""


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


def save_fixes(workspace: Workspace, thread: Thread) -> int:
    """Save what a session's checks and edits show, and return how many memories are new."""
    attempts = Attempts(thread, thread.root or workspace.root)
    found = [(_fix(workspace, thread, cure), cure.end) for cure in attempts.cures]
    found += [(_dead_end(workspace, thread, one), one.end) for one in attempts.dropped]
    # What a fork copied belongs to the session that it was forked from.
    saved = [save_derived(workspace, m, thread, end) for m, end in found if m and not end.copy]
    return sum(not one.merged for one in saved if one)


def note_loose_ends(workspace: Workspace, thread: Thread, is_open: dict[str, bool]) -> int:
    """Save a session's open todos as one memory, and close those that it has finished."""
    (last,) = thread.actions(TODO, 1)
    names = {clip(text, 120).replace(_BETWEEN, ", "): state for text, state in is_open.items()}
    since = [p for p in thread.latest(PROMPT, _STILL_KEPT_UP + 1) if p.position > last.position]
    left = [name for name, state in names.items() if state] if len(since) <= _STILL_KEPT_UP else []
    text = _OPENING + _BETWEEN.join(left[:_MOST_NAMED]) if left else ""
    for earlier in select(workspace, "type = 'OPEN_THREAD' AND by = 'holdover' AND state = 'live'"):
        entries = earlier.content.removeprefix(_OPENING).split(_BETWEEN)
        taken_over = earlier.session == thread.session or names.keys() >= set(entries)
        if taken_over and earlier.at <= last.at and earlier.content != text:
            retire(workspace, earlier, model.EXPIRED, model.HOLDOVER)
    days = settings.RETENTION_OPEN_THREAD_DAYS.of(workspace.config)
    if not left or last.copy or (days and last.at < time.time() - days * 86_400):
        return 0
    context = f"On branch {thread.branch}" if thread.branch else ""
    memory = draft(workspace, text, model.HOLDOVER, type=model.OPEN_THREAD, context=context)
    proof = [("assumption", "The agent's todo list had them open when the session ended")]
    memory.verification, memory.files = model.verification(model.PARTIALLY_VERIFIED, proof), {}
    saved = save_derived(workspace, memory, thread, last)
    return int(bool(saved and not saved.merged))


def _with_cues(thread: Thread, cues: tuple[str, ...], start: int, end: int) -> list[str]:
    rows = thread.db.execute(
        "SELECT text FROM events WHERE thread = ? AND kind = 'answer' AND state = 'live'"
        " AND position > ? AND position < ? ORDER BY position LIMIT ?",
        (thread.id, start, end, _MOST_ANSWERS),
    )
    return [
        clip(sentence.replace("**", ""), _LONGEST)
        for (text,) in rows.fetchall()
        for sentence in sentences(text)
        if has_cue(lower(sentence), cues)
    ]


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


def _fix(workspace: Workspace, thread: Thread, cure: Attempt) -> Memory | None:
    error, command = _error(cure.failure), clip(check_name(cure.end), 120)
    changes = [edit.data.get("change", "") for edit in cure.edits]
    cause = named_cause(thread, cure.failure, cure.end, " ".join([error, command, *changes]))
    if not (error and (cure.inherited or cause)):
        return None
    text = f"`{command}` failed with “{error}”, and passed after {_change(cure)}."
    memory = _draft(workspace, thread, model.ERROR_FIX, text, cause, cure)
    proof = [("test_passed", f"`{command}` passed [{short(cure.end.id)}]")]
    memory.verification = model.verification(
        model.VERIFIED, proof, code_exists=True, tests_pass=True
    )
    return memory


def _dead_end(workspace: Workspace, thread: Thread, attempt: Attempt) -> Memory | None:
    # Edits are also reverted to see a test fail, or to split a commit.
    reason = said_between(thread, GIVING_UP, attempt.failure, attempt.end)
    if not (reason or attempt.discarded):
        return None
    error, command = _error(attempt.failure), clip(check_name(attempt.failure), 120)
    text = f"Tried {_change(attempt)}; `{command}` then failed with “{error}”, and it was undone."
    memory = _draft(workspace, thread, model.FAILED_APPROACH, text, reason, attempt)
    proof = f"It failed [{short(attempt.failure.id)}], and was undone [{short(attempt.end.id)}]"
    memory.verification = model.verification(
        model.VERIFIED, [("manual_check", proof)], code_exists=True
    )
    return memory


def _draft(
    workspace: Workspace, thread: Thread, kind: str, text: str, account: str, attempt: Attempt
) -> Memory:
    return draft(
        workspace, text, model.HOLDOVER, type=kind, files=attempt.files,
        context=account and f"The agent's account: {account}", as_of=thread.updated + _CLOCK_SLACK,
    )  # fmt: skip


def _error(check: Event) -> str:
    return clip(diagnostic_line(check), 200)


def _change(attempt: Attempt) -> str:
    change = attempt.edits[0].data.get("change", "") if len(attempt.edits) == 1 else ""
    return f"an edit to {', '.join(attempt.files)}" + (f" (`{clip(change, 160)}`)" * bool(change))
