"""What a tool call is about to do, worked out only as far as some law asks."""

from __future__ import annotations

import os
from functools import cached_property

from holdover.cartridges.targets import Target, targets
from holdover.journal.events import EDIT, SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.events import Event

_WRITING_HINTS = (">", "rm ", "rmdir ", "unlink ", "touch ", "tee ", "mv ", "cp ", "ln ", "sed ")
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
        from holdover.formats.faults import FormatError
        from holdover.formats.files import read_text

        try:
            return read_text(self.target.absolute)
        except FormatError:
            return ""


class Attempt:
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
        elif any(hint in self.command for hint in _WRITING_HINTS):
            from holdover.cartridges.constitution.shell_writes import shell_writes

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
