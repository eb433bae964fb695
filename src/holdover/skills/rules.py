"""The routing rules in force: the project's over the user's, but for the user's blocks."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

from holdover.formats.cache import load_compiled
from holdover.formats.errors import Fault
from holdover.formats.time_limit import UNLIMITED, Allowance
from holdover.skills.model import bare_key

BLOCK, SUGGEST, WARN = "block", "suggest", "warn"
_LOADING_SECONDS, _HURRIED_SECONDS = 2.0, 0.4


class Rule:
    """One compiled rule. `docs/skills.md` explains the keys that these fields come from."""

    enforcement = SUGGEST
    priority = "medium"
    message = override = ""
    is_guardrail = is_always_active = is_create_only = False
    is_once_a_session = has_file_triggers = False
    keywords: Sequence[list[str]] = ()
    exclusions: Sequence[list[str]] = ()
    intents: Sequence[dict[str, Any]] = ()
    negatives: Sequence[dict[str, Any]] = ()
    contents: Sequence[dict[str, Any]] = ()
    paths: Sequence[str] = ()
    excluded_paths: Sequence[str] = ()
    markers: Sequence[str] = ()

    def __init__(self, skill: str, file: str, is_users: bool, fields: dict[str, Any]) -> None:
        self.skill, self.file, self.is_users = skill, file, is_users
        self.key = bare_key(skill)
        vars(self).update(fields)

    @property
    def blocks_after_prompt(self) -> bool:
        """A block without file triggers holds back every edit once a prompt has matched it."""
        return self.enforcement == BLOCK and not self.has_file_triggers

    @property
    def is_switched_off(self) -> bool:
        """Whether the rule's environment variable is set."""
        value = os.environ.get(self.override, "") if self.override.isprintable() else ""
        return value.lower() not in ("", "0", "false", "no")


class Rules:
    """The rules in some files, each given with the repository that holds it, if one does.

    A hook passes `extend`, by which it gets the time to load the parsers when a file has changed.
    """

    def __init__(
        self,
        home: str,
        files: list[tuple[str, str | None]],
        extend: Callable[[float], None] | None = None,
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
        return [Rule(skill, path, within is None, fields) for skill, fields in rules.items()]

    def _compile(self, text: str, path: str) -> tuple[Any, list[Fault]]:
        if self._extend:
            self._extend(_LOADING_SECONDS)
        from holdover.skills.rules_compile import compile_rules

        self.read.add(path)
        allowance = Allowance(_HURRIED_SECONDS) if self._extend else UNLIMITED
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
