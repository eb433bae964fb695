"""A tool call as the checks see it: the programs that it runs and the files that it writes."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice

from holdover.formats.errors import FormatError
from holdover.formats.files import read_text
from holdover.formats.globs import Target, expand_braces, targets
from holdover.journal.events import EDIT, SHELL, Event
from holdover.store.repository import Checkout
from holdover.text.shell import Command, read_commands, resolve
from holdover.text.shell_options import GitCommand, without_quoting
from holdover.text.shell_writes import FileWrite, may_write, shell_writes

_MOST_WORDS = 40
_MOST_MATCHES = 500  # of one glob in a command
_MOST_FILES = 5_000  # in the folders of one call
_GIT_SECONDS = 0.3


class Write:
    """A change to one file, or to a folder."""

    def __init__(self, target: Target, change: FileWrite) -> None:
        self.target, self.change, self.new_text = target, change, change.new

    @cached_property
    def old_text(self) -> str:
        """What the new text takes the place of: a part of the file, or all of it."""
        if self.change.old is not None:
            return self.change.old
        try:
            return read_text(self.target.absolute, errors="replace")
        except FormatError:
            return ""


class PendingCall:
    """One call. The command is parsed only if a check needs that.

    `branch` stands in for the one that is checked out now. `gap` says why some of the call could
    not be looked at, once a check has tried to.
    """

    def __init__(self, call: Event, cwd: str, root: str, branch: str | None = None) -> None:
        self.command = call.text if call.action == SHELL else ""
        self.gap = ""
        own_folder = call.data.get("cwd")
        self.cwd = resolve(cwd, own_folder) if own_folder else cwd
        self._call, self._root, self._branch = call, root, branch
        self._listings: dict[str, list[os.DirEntry[str]]] = {}
        self._files_left = _MOST_FILES

    def mentions(self, *words: str) -> bool:
        """Whether any of these lower-case words is in the command, however it is quoted."""
        return any(word in self._unquoted for word in words)

    @cached_property
    def _unquoted(self) -> str:
        return without_quoting(self.command).lower()

    @cached_property
    def commands(self) -> Sequence[Command]:
        """The programs that would run."""
        commands = read_commands(self.command, self.cwd, assignments=True)
        if commands is None:
            self.gap = "the command is too long or too deeply nested to read"
        return commands or ()

    @cached_property
    def git_commands(self) -> list[GitCommand]:
        """The runs of git that would change something. `gh pr checkout` is one."""
        commands = self.commands if self.mentions("git") else ()
        runs = [
            GitCommand(one._replace(arguments=one.arguments[one.program == "gh" :]))
            for one in commands
            if one.program == "git" or one.words[:3] == ["gh", "pr", "checkout"]
        ]
        return [git for git in runs if not git.is_dry_run]

    def worktree_of(self, folder: str) -> str:
        """The root of the project's worktree that a folder is in; '' if it is in none."""
        if "$" in folder or "\0" in folder:
            return ""
        checkout = Checkout(folder)
        if checkout.git_dir:
            return checkout.root if checkout.place == Checkout(self._root).place else ""
        return self._root if Target(os.path.join(checkout.root, ""), self._root).is_inside else ""

    def branch_of(self, worktree: str) -> str:
        """The branch that a worktree is on; '' if that is not known."""
        return Checkout(worktree).branch if self._branch is None else self._branch

    @cached_property
    def writes(self) -> list[Write]:
        """The paths that an editing tool, or plainly the command, names to write."""
        changes = []
        if self._call.action == EDIT:
            edits = self._call.data.get("edits", ())
            changes = [FileWrite(edit["path"], edit["new"], edit["old"] or None) for edit in edits]
            edited = {change.path for change in changes}
            changes += [FileWrite(path) for path in self._call.paths if path not in edited]
        elif self.command and may_write(self._unquoted):
            changes = shell_writes(self.commands)
        return [
            Write(target, change)
            for change in changes
            for path in (self._expanded(change.path) if self.command else [change.path])
            for target in self._targets(path)
        ]

    def files_written(self, globs: list[str], text_globs: list[str]) -> Iterator[Write]:
        """`writes`, with the files under their folders as far as the globs could cover them.

        `text_globs` count only where the written text is known.
        """
        for write in self.writes:
            folder, change = write.target, write.change
            is_folder = change.names and os.path.isdir(folder.absolute)
            if not is_folder or "*" in change.names:
                yield write
            if is_folder and (reach := globs + (text_globs if change.new else [])):
                holds_root = self._root.startswith(os.path.join(folder.absolute, ""))
                start = Target(self._root, self._root) if holds_root else folder
                yield from self._under(start, change, reach, is_named=False)

    @cached_property
    def touched(self) -> list[Target]:
        """Read or written. Some agents read files only through the shell."""
        words = [
            word.strip("'\";") for word in self.command.split(None, _MOST_WORDS)[1:_MOST_WORDS]
        ]
        files = [word for word in words if os.path.isfile(os.path.join(self.cwd, word))]
        named = [target for path in self._call.paths + files for target in self._targets(path)]
        return named + [write.target for write in self.writes]

    def _under(
        self, folder: Target, change: FileWrite, globs: Sequence[str], is_named: bool
    ) -> Iterator[Write]:
        """`is_named` says that a folder above matches the change's names, and so all in it."""
        for entry in self._listing(folder.absolute) if folder.may_hold(globs) else ():
            target = Target(entry.path, folder.root)
            if entry.name == ".git" or (change.spares_ignored and target.name in self._ignored):
                continue
            matches = is_named or any(fnmatchcase(entry.name, name) for name in change.names)
            if entry.is_dir(follow_symlinks=False):
                yield from self._under(target, change, globs, matches)
            elif matches:
                yield Write(target, change)

    def _listing(self, folder: str) -> list[os.DirEntry[str]]:
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    self._listings[folder] = list(islice(entries, self._files_left))
            except OSError:
                return []
            self._files_left -= len(self._listings[folder])
            if not self._files_left:
                self.gap = f"its folders hold more than {_MOST_FILES:,} files"
        return self._listings[folder]

    @cached_property
    def _ignored(self) -> set[str]:
        options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        listed = Checkout(self._root).git("ls-files", *options, timeout=_GIT_SECONDS)
        return {name.rstrip("/") for name in listed.split("\0")}

    def _expanded(self, pattern: str) -> Iterator[str]:
        for path in expand_braces(pattern) if "," in pattern else [pattern]:
            is_glob = any(mark in path for mark in "*?[") and "\0" not in path
            matches = _glob(path) if is_glob else []
            if len(matches) == _MOST_MATCHES:
                self.gap = f"a pattern in it matches {_MOST_MATCHES} files or more"
            yield from matches or [path]

    def _targets(self, path: str) -> list[Target]:
        return targets(path, self.cwd, self._root)


def _glob(pattern: str) -> list[str]:
    from glob import iglob  # few commands need it, and a cold hook has no time to spare

    return list(islice(iglob(pattern), _MOST_MATCHES))
