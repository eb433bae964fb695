"""A skill as it is compiled, whichever format it was written in."""

from __future__ import annotations

from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from holdover.cartridges.skills.folders import SkillFile

MODES = ("minimal", "compact", "full")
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
        from unicodedata import normalize

        name = normalize("NFC", name)
    return name.strip().lstrip("/").lower().replace("_", "-").replace(" ", "-")


def bare_key(name: str) -> str:
    """A name's key without the plugin or the folder before it."""
    return name_key(name).rpartition(":")[2].rpartition("/")[2]
