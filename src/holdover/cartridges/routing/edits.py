"""Whether an edit meets a rule's file triggers."""

from __future__ import annotations

import os

from holdover.formats.files import MAX_BYTES
from holdover.formats.globs import glob_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from holdover.cartridges.routing.rules import Rule
    from holdover.formats.patterns import PatternRunner


class Edit:
    """A file that is about to be written, and the text that goes into it."""

    def __init__(self, root: str, path: str, new_text: str) -> None:
        self.path, self.new_text = os.path.realpath(os.path.join(root, path)), new_text
        prefix = os.path.join(os.path.realpath(root), "")
        self.is_in_project = self.path.startswith(prefix)
        self.relative = self.path.removeprefix(prefix).replace(os.sep, "/")
        self._old_text: str | None = None

    def old_text(self) -> str:
        """What the file holds now, as far as the limit."""
        if self._old_text is None:
            self._old_text = ""
            try:
                if os.path.isfile(self.path):
                    with open(self.path, encoding="utf-8-sig", errors="replace") as file:
                        self._old_text = file.read(MAX_BYTES)
            except OSError:
                pass
        return self._old_text

    def is_among(self, globs: Sequence[str]) -> bool:
        """Whether the file is in the project and matches one of the globs."""
        return self.is_in_project and any(glob_matches(glob, self.relative) for glob in globs)


def is_exempt(rule: Rule, edit: Edit) -> bool:
    """Whether the rule's exclusions or skip conditions cover the edit."""
    if rule.is_switched_off or not edit.is_in_project or edit.is_among(rule.excluded_paths):
        return True
    # Only the file counts: a marker in the new text would let the agent exempt itself.
    return any(marker in edit.old_text() for marker in rule.markers)


def is_triggered(rule: Rule, edit: Edit, runner: PatternRunner) -> bool:
    """Whether the edit is one that the rule's file triggers describe."""
    if not edit.is_among(rule.paths) or is_exempt(rule, edit):
        return False
    if rule.is_create_only and os.path.exists(edit.path):
        return False
    if not rule.contents:
        return True
    from holdover.cartridges.routing.triggers import first_match

    text = f"{edit.new_text[:MAX_BYTES]}\n{edit.old_text()}"
    return bool(first_match(rule.contents, text, runner))
