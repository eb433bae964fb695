"""Find what in a pending tool call, its command or the files that it writes, breaks a law."""

import os
from functools import cached_property

from holdover.constitution.model import Entry, ForbiddenText, LawCheck
from holdover.formats.errors import FormatError
from holdover.formats.files import read_text
from holdover.formats.globs import Target, targets
from holdover.formats.regex import PatternRunner, fold
from holdover.journal.events import EDIT, SHELL, Event
from holdover.text.shell_writes import shell_writes

_MOST_WORDS = 40


class Write:
    """A change to one file."""

    def __init__(self, target: Target, new_text: str, replaced: str, is_by_shell: bool) -> None:
        self.target = target
        self.new_text = new_text
        self.is_by_shell = is_by_shell
        self._replaced = replaced

    @cached_property
    def old_text(self) -> str:
        """What the new text takes the place of: a part of the file, or all of it."""
        if self._replaced or self.is_by_shell:
            return self._replaced
        try:
            return read_text(self.target.absolute, errors="replace")
        except FormatError:
            return ""


class PendingCall:
    """A call's shell command, the files that it writes and the files that it touches."""

    def __init__(self, call: Event, cwd: str, root: str) -> None:
        self.command = call.text if call.action == SHELL else ""
        self._call, self._cwd, self._root = call, cwd, root

    @cached_property
    def writes(self) -> list[Write]:
        """By an editing tool, or plainly by the command."""
        changes = []
        if self._call.action == EDIT:
            changes = [(e["path"], e["new"], e["old"]) for e in self._call.data.get("edits", ())]
            edited = {path for path, _, _ in changes}
            changes += [(path, "", "") for path in self._call.paths if path not in edited]
        elif self.command:
            changes = [(path, text, "") for path, text in shell_writes(self.command, self._cwd)]
        return [
            Write(target, new, old, is_by_shell=bool(self.command))
            for path, new, old in changes
            for target in self._targets(path)
        ]

    @cached_property
    def touched(self) -> list[Target]:
        """Read or written. Some agents read files only through the shell."""
        words = [
            word.strip("'\";") for word in self.command.split(None, _MOST_WORDS)[1:_MOST_WORDS]
        ]
        files = [word for word in words if os.path.isfile(os.path.join(self._cwd, word))]
        named = [target for path in self._call.paths + files for target in self._targets(path)]
        return named + [write.target for write in self.writes]

    def _targets(self, path: str) -> list[Target]:
        return targets(path, self._cwd, self._root)


def violation(law: Entry, call: PendingCall, runner: PatternRunner) -> str | None:
    """What breaks the law, in words for the agent; None if nothing does."""
    check, command = law.check, call.command
    if check is None:
        return None
    for forbidden in check["forbid_command"] if command else ():
        if (found := _find(forbidden, command, runner)) is not None:
            return f"the command contains `{found}`"
    is_about_files = check["forbid_paths"] or check["only_paths"] or check["forbid_text"]
    for write in call.writes if is_about_files else ():
        is_covered = not law.paths or write.target.is_in(law.paths)
        if is_covered and (cause := _violation_by_write(check, write, runner)):
            return cause
    return None


def _violation_by_write(check: LawCheck, write: Write, runner: PatternRunner) -> str | None:
    target, allowed = write.target, check["only_paths"]
    if target.is_in(check["forbid_paths"]):
        return f"it writes {target.name}"
    # Commands write to /dev/null and scratch files all the time.
    if allowed and (target.is_inside or not write.is_by_shell) and not target.is_in(allowed):
        return f"it writes {target.name}, which is outside {', '.join(allowed)}"
    for forbidden in check["forbid_text"] if write.new_text else ():
        if (found := _added(forbidden, write, runner)) is not None:
            return f"it adds `{found}` to {target.name}"
    return None


def _added(forbidden: ForbiddenText, write: Write, runner: PatternRunner) -> str | None:
    """An edit may keep forbidden text that was there, or no file that has some could be edited."""
    found = _find(forbidden, write.new_text, runner)
    if found is None or _find(forbidden, write.old_text, runner) is None:
        return found
    kept: dict[str, int] = {}
    for line in write.old_text.splitlines():
        kept[line.strip()] = kept.get(line.strip(), 0) + 1
    added = []
    for line in write.new_text.splitlines():
        kept[line.strip()] = kept.get(line.strip(), 0) - 1
        if kept[line.strip()] < 0:
            added.append(line)
    return _find(forbidden, "\n".join(added), runner)


def _find(forbidden: ForbiddenText, text: str, runner: PatternRunner) -> str | None:
    if "text" in forbidden:
        return forbidden["text"] if _has_words(text, forbidden["text"]) else None
    joined = text.replace("\\\n", " ")
    found = runner.search(forbidden["regex"], forbidden["needles"], joined, ignore_case=False)
    return None if found is None else " ".join((found or text[:1000]).split())[:120]


def _has_words(text: str, words: str) -> bool:
    """Whether the words are there whole, so that a ban on `npm` leaves `pnpm` alone."""
    pieces = fold(words).split()
    text = fold(text)
    if pieces[0] not in text:
        return False
    text, words = " ".join(text.replace("\\\n", " ").split()), " ".join(pieces)
    start = text.find(words)
    while start >= 0:
        follows_escape = text[max(start - 2, 0) : start] in ("\\n", "\\t")
        starts_word = follows_escape or not _is_within_word(text, start)
        if starts_word and not _is_within_word(text, start + len(words)):
            return True
        start = text.find(words, start + 1)
    return False


def _is_within_word(text: str, position: int) -> bool:
    # Only ASCII counts, since some scripts are written without spaces.
    pair = text[max(position - 1, 0) : position + 1].replace("_", "a")
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
