"""Skills outside hooks: for the commands, the MCP tools and the assembler."""

from __future__ import annotations

import os
from difflib import get_close_matches
from typing import Any

from holdover.formats.errors import Fault
from holdover.formats.files import repository_of
from holdover.packing.items import Item
from holdover.packing.tokens import count_tokens
from holdover.skills.catalog import Catalog
from holdover.skills.discovery import Places
from holdover.skills.matches import LOAD, NOTHING, SUGGEST, Match, in_sequence
from holdover.skills.model import MODES, STALE, Skill, SourceFile
from holdover.skills.render import Offers, origin_note
from holdover.skills.router import Routing
from holdover.skills.rules import Rules
from holdover.skills.semantic_match import alike
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_MOST_IN_A_PACK = 10


class SkillLibrary:
    """A project's skills and rules, read with no limit on time. Use it in a `with` block."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.places = Places(workspace)
        self.rules = Rules(workspace.home, self.places.rule_files())
        self.catalog = Catalog(workspace.home, self.places.folders(None))
        self._offers = Offers(self.catalog, workspace.home)

    def __enter__(self) -> SkillLibrary:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.catalog.close(error)

    def get(self, name: str, *, for_agent: bool = False) -> Skill:
        """A skill by its name."""
        skill = self.catalog.find(name)
        if skill is None:
            close = get_close_matches(name, self.catalog.names(), 1)
            cure = f"did you mean {close[0]}?" if close else "see `holdover skills list`"
            raise HoldoverError(f"No skill is named {name[:80]!r}; {cure}")
        if for_agent and skill.is_manual:
            raise HoldoverError(
                f"{skill.name} sets disable-model-invocation; the user must call it"
            )
        return skill

    def render(self, skill: Skill, mode: str) -> str:
        """A skill's text under a heading, with the file that its relative paths start from."""
        if mode not in MODES:
            raise HoldoverError(f"Unknown mode {mode[:20]!r}; choose from {', '.join(MODES)}")
        heading = f"# Skill {skill.name}{origin_note(skill)}\nFile: {skill.file.path}"
        if self.is_stale(skill):
            heading += "\nWarning: its stored renderings are stale; run `holdover skills compile`."
        return f"{heading}\n\n{skill.renderings[mode]}"

    def is_stale(self, skill: Skill) -> bool:
        """Whether the skill has changed since its stored renderings were made."""
        return any(STALE in fault.cause for fault in self.catalog.faults([skill.file]))

    def core(self) -> list[Skill]:
        """The skills that always load."""
        return self.catalog.core(self.rules.in_force)

    def describe(self, skill: Skill, is_core: bool) -> dict[str, Any]:
        """A skill as `--json` gives it."""
        return {
            "name": skill.name,
            "summary": skill.summary,
            "path": skill.file.path,
            "origin": skill.file.folder.origin,
            "core": is_core,
            "manual": skill.is_manual,
            "stale": self.is_stale(skill),
            "tokens": {mode: count_tokens(text) for mode, text in skill.renderings.items()},
        }

    def errors(self) -> list[Fault]:
        """The errors in rule files and skills."""
        faults = self.rules.faults + self.catalog.faults(self.catalog.files)
        return [fault for fault in faults if fault.is_error]

    def match(self, prompt: str, limit: int | None = None) -> list[Match]:
        """Every skill that the prompt may call for, best first. Meaning is the last resort."""
        routing = Routing(self.catalog, self.rules.in_force, prompt)
        matches = routing.decide(self._workspace, limit)
        if any(match.action != NOTHING for match in matches):
            return matches
        for skill, sign in alike(self.catalog, self._workspace.config, prompt):
            routing.match_for(skill).signs.append(sign)
        return routing.decide(self._workspace, limit)

    def files_to_compile(self, names: list[str]) -> list[SourceFile]:
        """The skills named, or else all in Holdover's folders."""
        own = [file for file in self.catalog.by_id.values() if self.places.is_own(file.folder)]
        named = [self.get(name).file for name in names if not os.path.isfile(name)]
        root = self._workspace.root
        paths = [SourceFile(n, repository_of(n, root)) for n in names if os.path.isfile(n)]
        return paths + [SourceFile(f.path, f.folder.within) for f in (named if names else own)]

    def core_items(self) -> list[Item]:
        """The part of the skill pack that is the same for every task."""
        return [self._offers.core(skill, "compact") for skill in self.core()]

    def task_items(self, task: str) -> list[Item]:
        """The part of the skill pack that a task calls for."""
        matches = [m for m in self.match(task, _MOST_IN_A_PACK) if m.action in (LOAD, SUGGEST)]
        db = self._workspace.db
        return [self._offers.for_match(match, db, has_room=True) for match in in_sequence(matches)]
