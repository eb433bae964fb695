"""The routing rules in force: the project's over the user's, but for the user's blocks."""

from collections.abc import Callable
from typing import Any

from holdover.formats.cache import load_compiled
from holdover.formats.errors import Fault
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.skills.model import BLOCK, Rule, SourceFile, bare_key

_LOADING_SECONDS, _HOOK_SECONDS = 2.0, 0.4


class Rules:
    """The rules in some files.

    A hook passes `extend`, by which it gets the time to load the parsers when a file has changed.
    """

    def __init__(
        self, home: str, files: list[SourceFile], extend: Callable[[float], None] | None = None
    ) -> None:
        self.faults: list[Fault] = []
        self.read: set[str] = set()  # the files that had changed
        self._extend = extend
        found = [rule for path, within in files for rule in self._read(home, path, within)]
        self.in_force = _merged(found)

    def _read(self, home: str, path: str, within: str | None) -> list[Rule]:
        copy = load_compiled(
            home, "skill-rules-2", path, self._compile, within=within, is_patient=not self._extend
        )
        self.faults += copy.faults if copy else []
        rules = copy.data if copy and copy.data else {}
        is_users = within is None
        return [Rule(name, bare_key(name), path, is_users, **rules[name]) for name in rules]

    def _compile(self, text: str, path: str) -> tuple[Any, list[Fault]]:
        if self._extend:
            self._extend(_LOADING_SECONDS)
        from holdover.skills.rules_compile import compile_rules

        self.read.add(path)
        allowance = TimeLimit(_HOOK_SECONDS) if self._extend else UNLIMITED
        return compile_rules(text, path, allowance)


def _merged(rules: list[Rule]) -> list[Rule]:
    """The user's come first, so that a repository's patterns cannot use up their time."""
    first_file: dict[tuple[bool, str], str] = {}
    kept = [
        rule
        for rule in rules
        if first_file.setdefault((rule.is_users, rule.key), rule.file) == rule.file
    ]
    users = [
        rule
        for rule in kept
        if rule.is_users and (rule.enforcement == BLOCK or (False, rule.key) not in first_file)
    ]
    return users + [rule for rule in kept if not rule.is_users]
