"""What the constitutions and skills in force already say about a candidate."""

from functools import cached_property

from holdover.constitution.load import in_force
from holdover.constitution.model import ConstitutionFile, Entry
from holdover.promotion.candidates import LEARNED, SKILL, Candidate
from holdover.skills.catalog import Catalog
from holdover.skills.discovery import Places
from holdover.store.workspace import Workspace
from holdover.text.sentences import sentences
from holdover.text.stance import Relation, Stance, compare

_BINDING = ("Patterns", "Do not")  # sections that are compared, beside the laws


class ExistingRules:
    """The rules in force in a project, read on first use."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def cover(self, candidate: Candidate) -> bool:
        """Whether a law, a pattern or a skill says the same."""
        if steps := candidate.best.steps:
            texts = self._skills if candidate.kind == SKILL else []
            texts = texts + [entry.rule for _, entry, _ in self._rules]
            return any(all(step in text for step in steps) for text in texts)
        return any(self._related(candidate, Relation.SAME)) and not self.conflict(candidate)

    def conflict(self, candidate: Candidate) -> str:
        """The law that says otherwise, and what its constitution's tie-break makes of that."""
        for source, entry in self._related(candidate, Relation.OPPOSED):
            law = f"[{entry.id}] “{entry.rule}” in {source.owner} constitution says otherwise"
            name = entry.id.removeprefix(LEARNED)
            undoing = f" `holdover promote undo {name}` removes it." * (name != entry.id)
            return f"{law}. Under {source.tie_break}, {_ruling(source, entry)}.{undoing}"
        return ""

    def entry(self, entry_id: str) -> Entry | None:
        """A law or a pattern, if it is in force."""
        return next((entry for _, entry, _ in self._rules if entry.id == entry_id), None)

    def wording(self, entry_id: str) -> str:
        """What a law or a pattern now says, or '' if it is not in force."""
        return entry.rule if (entry := self.entry(entry_id)) else ""

    def _related(
        self, candidate: Candidate, relation: Relation
    ) -> list[tuple[ConstitutionFile, Entry]]:
        stances = [occurrence.stance for occurrence in candidate.evidence[-20:]]
        return [
            (source, entry)
            for source, entry, rule in self._rules
            if any(compare(stance, rule) == relation for stance in stances)
        ]

    @cached_property
    def _rules(self) -> list[tuple[ConstitutionFile, Entry, Stance]]:
        return [
            (source, entry, Stance("never " * (entry.section == "Do not") + _bare(entry, text)))
            for source in in_force(self._workspace)
            for entry in source.entries
            if entry.law or entry.section in _BINDING
            for text in sentences(entry.rule)
        ]

    @cached_property
    def _skills(self) -> list[str]:
        workspace = self._workspace
        catalog = Catalog(workspace.home, Places(workspace).folders(None))
        try:
            return [skill.renderings["full"] for skill in catalog.skills()]
        finally:
            catalog.close()


def _bare(entry: Entry, sentence: str) -> str:
    """Some people repeat the "do not" in each entry of that list."""
    for opening in ("do not ", "don't ", "never ", "no ") if entry.section == "Do not" else ():
        sentence = sentence.lower().removeprefix(opening)
    return sentence


def _ruling(source: ConstitutionFile, entry: Entry) -> str:
    if entry.is_hard:
        return "a hard law holds against a soft one; edit that law if it is out of date"
    if source.tie_break == "newer_version_wins":
        return "the candidate would win; accept it, and remove that law"
    if source.tie_break == "stricter_wins":
        return "neither is stricter, so that law stays; edit it, or accept the candidate"
    return "you decide: edit that law, or accept or reject the candidate"
