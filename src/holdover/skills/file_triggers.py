"""Whether an edit meets a rule's file triggers."""

import os
from collections.abc import Sequence
from functools import cached_property

from holdover.formats.files import MAX_BYTES
from holdover.formats.globs import Target
from holdover.formats.regex import PatternRunner
from holdover.skills.model import Rule
from holdover.skills.triggers import first_match


class Edit:
    """A file that is about to be written, and the text that goes into it."""

    def __init__(self, target: Target, new_text: str) -> None:
        self.target, self.new_text = target, new_text

    @cached_property
    def old_text(self) -> str:
        """What the file holds now, as far as the limit."""
        if not os.path.isfile(self.target.absolute):  # opening a named pipe would wait for ever
            return ""
        try:
            with open(self.target.absolute, encoding="utf-8-sig", errors="replace") as file:
                return file.read(MAX_BYTES)
        except OSError:
            return ""

    def is_among(self, globs: Sequence[str]) -> bool:
        """Whether the file is in the project and the globs cover it."""
        return self.target.is_inside and self.target.is_in(globs)


def is_exempt(rule: Rule, edit: Edit) -> bool:
    """Whether the rule's exclusions or skip conditions cover the edit."""
    if rule.is_switched_off or not edit.target.is_inside or edit.is_among(rule.excluded_paths):
        return True
    # Only the file counts: a marker in the new text would let the agent exempt itself.
    return any(marker in edit.old_text for marker in rule.markers)


def is_triggered(rule: Rule, edit: Edit, runner: PatternRunner) -> bool:
    """Whether the edit is one that the rule's file triggers describe."""
    if not edit.is_among(rule.paths) or is_exempt(rule, edit):
        return False
    if rule.is_create_only and os.path.exists(edit.target.absolute):
        return False
    if not rule.contents:
        return True
    text = f"{edit.new_text[:MAX_BYTES]}\n{edit.old_text}"
    return bool(first_match(rule.contents, text, runner))
