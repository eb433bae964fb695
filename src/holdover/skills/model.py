"""Compiled skills and routing rules, and the files that they come from."""

import os
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, TypedDict
from unicodedata import normalize

from holdover.skills.phrases import Condition
from holdover.store.ids import stable_id

MODES = ("minimal", "compact", "full")
BLOCK, SUGGEST, WARN = "block", "suggest", "warn"
STALE = "rendering is stale"


class Origin(StrEnum):
    """Whose a skill is, the most trusted first."""

    USER = "user"
    PLUGIN = "plugin"
    REPOSITORY = "repository"


class SourceFile(NamedTuple):
    """A file, and the repository that holds it, if one does."""

    path: str
    within: str | None


class Folder:
    """A folder of skills. `within` is the repository that its links may not leave."""

    def __init__(self, path: str, within: str | None, prefix: str, *, is_hosts: bool) -> None:
        self.path, self.within, self.prefix, self.is_hosts = path, within, prefix, is_hosts
        self.origin = Origin.REPOSITORY if within else Origin.PLUGIN if prefix else Origin.USER


class SkillFile:
    """A file that may hold a skill. `stamp` changes when it does; the index fills in the rest."""

    __slots__ = ("folder", "id", "is_listed", "name", "path", "stamp")
    id: int
    name: str

    def __init__(self, path: str, folder: Folder, status: os.stat_result, is_listed: bool) -> None:
        self.path, self.folder = path, folder
        self.stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        # Whether the host shows the skill to its model by itself.
        self.is_listed = is_listed

    def aliases(self) -> set[str]:
        """The keys of the names by which people call the skill."""
        return {bare_key(self.name), name_key(self.own_name())}

    def own_name(self) -> str:
        """The name of the skill's folder, or of its YAML file."""
        folder, name = os.path.split(self.path)
        return os.path.basename(folder) if name.lower() == "skill.md" else name.rpartition(".")[0]


class Triggers(TypedDict):
    """The triggers in a skill's own file."""

    intents: list[list[str]]
    keywords: list[list[str]]
    hints: list[list[str]]
    situations: list[Condition]
    vetoes: list[Condition]
    file_patterns: list[str]


class SkillData(TypedDict):
    """A skill as the index stores it."""

    name: str
    summary: str
    about: str
    renderings: dict[str, str]
    is_core: bool
    is_manual: bool  # `disable-model-invocation`: only the person may call for it
    priority: float
    before: list[str]
    after: list[str]
    related: list[str]
    triggers: Triggers


class Skill:
    """One installed skill. `name` is the name by which the agent can ask for it."""

    def __init__(self, name: str, file: SkillFile, data: SkillData) -> None:
        self.name = name
        self.file = file
        self.summary = data["summary"]
        self.about = data["about"]
        self.renderings = data["renderings"]
        self.is_core = data["is_core"]
        self.is_manual = data["is_manual"]
        self.priority = data["priority"]
        self.before = data["before"]
        self.after = data["after"]
        self.related = data["related"]
        self.triggers = data["triggers"]

    def item_id(self, form: str) -> str:
        """The id of this skill as an item in some form. An edit to the skill changes it."""
        return f"skill:{self.name}:{form}:{stable_id(*self.renderings.values())}"


class Pattern(TypedDict):
    """A rule's regular expression. A text can match only with a needle of every group."""

    written: str
    run: str
    needles: list[list[str]]


class Rule(NamedTuple):
    """One compiled rule. `rules_schema.py` explains the keys that these fields come from."""

    skill: str = ""
    key: str = ""
    file: str = ""
    is_users: bool = False
    enforcement: str = SUGGEST
    priority: str = "medium"
    message: str = ""
    override: str = ""
    is_guardrail: bool = False
    is_always_active: bool = False
    is_create_only: bool = False
    is_once_a_session: bool = False
    has_file_triggers: bool = False
    keywords: Sequence[list[str]] = ()
    exclusions: Sequence[list[str]] = ()
    intents: Sequence[Pattern] = ()
    negatives: Sequence[Pattern] = ()
    contents: Sequence[Pattern] = ()
    paths: Sequence[str] = ()
    excluded_paths: Sequence[str] = ()
    markers: Sequence[str] = ()

    @property
    def blocks_after_prompt(self) -> bool:
        """A block without file triggers holds back every edit once a prompt has matched it."""
        return self.enforcement == BLOCK and not self.has_file_triggers

    @property
    def is_switched_off(self) -> bool:
        """Whether the rule's environment variable is set."""
        value = os.environ.get(self.override, "") if self.override.isprintable() else ""
        return value.lower() not in ("", "0", "false", "no")


def name_key(name: str) -> str:
    """A name without what people vary in it: `/Git_Commit` is `git-commit`."""
    if not name.isascii():  # macOS stores a folder's accents as separate characters
        name = normalize("NFC", name)
    return name.strip().lstrip("/").lower().replace("_", "-").replace(" ", "-")


def bare_key(name: str) -> str:
    """A name's key without the plugin or the folder before it."""
    return name_key(name).rpartition(":")[2].rpartition("/")[2]
