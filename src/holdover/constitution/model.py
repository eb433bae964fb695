"""Compiled constitutions, and how several of them merge."""

from typing import Any, NotRequired, TypedDict

from holdover.formats.cache import Compiled
from holdover.store.ids import stable_id

MODES = ("minimal", "compact", "full")
HARD_LAWS = "Hard laws"
SOFT_LAWS = "Soft laws"
LAW = "law:"  # how the key of a law begins
_EDITION = "constitution@"


class ForbiddenText(TypedDict, total=False):
    """Either `text`, or a `regex` with its `needles`."""

    text: str
    regex: str
    needles: list[str]


class LawCheck(TypedDict):
    """What a tool call may not do."""

    forbid_command: list[ForbiddenText]
    forbid_text: list[ForbiddenText]
    forbid_paths: list[str]
    only_paths: list[str]
    forbid_run: NotRequired[list[list[str]]]
    builtin: NotRequired[list[str]]
    branches: NotRequired[list[str]]
    ask: NotRequired[bool]


class LawFields(TypedDict):
    """What only a law has. `paths` are the globs that limit it."""

    paths: list[str]
    why: str
    check: LawCheck | None


class Entry:
    """One line of a constitution: a law, a constraint, a pattern and so on.

    `texts` has one text for each mode, empty where the mode leaves it out. The highest `rank` is
    cut first.
    """

    def __init__(
        self, id: str, section: str, rank: float, texts: list[str], law: LawFields | None = None
    ) -> None:
        self.id, self.section, self.rank, self.texts = id, section, rank, texts
        self.law = law
        self.paths, self.why = (law["paths"], law["why"]) if law else ([], "")
        self.check = law["check"] if law else None

    def as_json(self) -> dict[str, Any]:
        """The cached form. `Entry(**fields)` reverses it."""
        return {
            "id": self.id, "section": self.section, "rank": self.rank, "texts": self.texts,
            "law": self.law,
        }  # fmt: skip

    @property
    def is_hard(self) -> bool:
        """Whether it is a hard law."""
        return bool(self.law) and self.section == HARD_LAWS

    @property
    def is_enforced(self) -> bool:
        """Whether it can stop a call."""
        return self.effect in ("deny", "ask")

    @property
    def effect(self) -> str:
        """What a call that breaks it meets: `deny`, `ask`, `note`, or '' without a check."""
        if not self.check:
            return ""
        return "note" if not self.is_hard else "ask" if self.check.get("ask") else "deny"

    @property
    def rule(self) -> str:
        """Its shortest text."""
        return next(filter(None, self.texts), "")

    @property
    def key(self) -> str:
        """Its id for the packer, which changes with its wording so that an edit is delivered."""
        return f"{LAW if self.law else 'guide:'}{self.id}@{stable_id(self.section, self.rule)}"


class ConstitutionFile:
    """One constitution file. One that was never usable has faults and no entries."""

    def __init__(self, compiled: Compiled, is_repository: bool) -> None:
        data = compiled.data or {}
        self.compiled = compiled
        self.is_repository = is_repository
        self.project_id: str = data.get("project_id", "")
        self.name: str = data.get("name", "")
        self.version: str = data.get("version", "")
        self.updated_at: str = data.get("updated_at", "")
        self.tie_break: str = data.get("tie_break") or "stricter_wins"
        self.entries = [Entry(**fields) for fields in data.get("entries", ())]

    @property
    def title(self) -> str:
        """Its name and version, and whose it is."""
        name = f"{self.name} {self.version}".strip()
        return f"{name} ({self.owner})" if self.name else self.owner

    @property
    def owner(self) -> str:
        """Whose rules these are."""
        return "the repository's" if self.is_repository else "the user's"


def merge(sources: list[ConstitutionFile]) -> list[ConstitutionFile]:
    """Settle the laws that share an id, in sources that are ordered from the most trusted."""
    for position, first in enumerate(sources[:-1]):
        for second in sources[position + 1 :]:
            laws = {entry.id: entry for entry in first.entries if entry.law}
            for rival in [entry for entry in second.entries if entry.law and entry.id in laws]:
                _settle(first, laws[rival.id], second, rival)
    return sources


def _settle(first: ConstitutionFile, law: Entry, second: ConstitutionFile, rival: Entry) -> None:
    winner = law if law.as_json() == rival.as_json() else _winner(first, law, second, rival)
    if winner is law:
        second.entries.remove(rival)
    elif winner is rival and not second.is_repository:
        first.entries.remove(law)
    elif first.tie_break == "ask_user":
        note = f" (Another law is also called {law.id}; ask the user which holds.)"
        law.texts = [text and text + note for text in law.texts]


def _winner(
    first: ConstitutionFile, law: Entry, second: ConstitutionFile, rival: Entry
) -> Entry | None:
    """The law that the more trusted file's tie-break prefers; None when both stay."""
    if first.tie_break == "stricter_wins" and law.is_hard != rival.is_hard:
        return law if law.is_hard else rival
    if first.tie_break == "newer_version_wins" and _age(first) != _age(second):
        return law if _age(first) > _age(second) else rival
    return None


def _age(source: ConstitutionFile) -> tuple[list[int], str]:
    parts = source.version.lstrip("v").replace("-", ".").split(".")
    return [int(part) for part in parts if part.isdecimal()], source.updated_at


def edition(sources: list[ConstitutionFile], number: int) -> str:
    """An id for what the constitutions say now, as the `number`th telling in one context."""
    rules = (entry.id + entry.section + entry.rule for one in sources for entry in one.entries)
    return f"{_EDITION}{stable_id(*rules)}.{number}"


def editions_in(in_context: set[str]) -> int:
    """How often the agent has been told a constitution. The last telling is what it believes."""
    return sum(key.startswith(_EDITION) for key in in_context)
