"""A skill as it is compiled, whichever format it was written in."""

from __future__ import annotations

import os
from typing import Any
from unicodedata import normalize

from holdover.store.ids import stable_id

MODES = ("minimal", "compact", "full")
USER, REPOSITORY, PLUGIN = "user", "repository", "plugin"
STALE = "rendering is stale"


class Skill:
    """One installed skill. `name` is the name by which the agent can ask for it."""

    def __init__(self, name: str, file: SkillFile, data: dict[str, Any]) -> None:
        self.name = name
        self.file = file
        self.summary: str = data["summary"]
        self.about: str = data["about"]
        self.renderings: dict[str, str] = data["renderings"]
        self.is_core: bool = data["is_core"]
        # `disable-model-invocation`: only the person may call for it.
        self.is_manual: bool = data["is_manual"]
        self.priority: float = data["priority"]
        self.before: list[str] = data["before"]
        self.after: list[str] = data["after"]
        self.related: list[str] = data["related"]
        self.triggers: dict[str, Any] = data["triggers"]

    def item_id(self, form: str) -> str:
        """The id of this skill as an item in some form. An edit to the skill changes it."""
        return f"skill:{self.name}:{form}:{stable_id(*self.renderings.values())}"


def name_key(name: str) -> str:
    """A name without what people vary in it: `/Git_Commit` is `git-commit`."""
    if not name.isascii():  # macOS stores a folder's accents as separate characters
        name = normalize("NFC", name)
    return name.strip().lstrip("/").lower().replace("_", "-").replace(" ", "-")


def bare_key(name: str) -> str:
    """A name's key without the plugin or the folder before it."""
    return name_key(name).rpartition(":")[2].rpartition("/")[2]


class Folder:
    """A folder of skills. `within` is the repository that its links may not leave."""

    def __init__(self, path: str, within: str | None, prefix: str, *, is_hosts: bool) -> None:
        self.path, self.within, self.prefix, self.is_hosts = path, within, prefix, is_hosts
        self.origin = REPOSITORY if within else PLUGIN if prefix else USER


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
