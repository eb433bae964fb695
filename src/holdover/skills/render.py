"""Skills in the words that the agent reads, as items for the packer."""

import sqlite3

from holdover.hosts.registry import holdover_command
from holdover.packing.items import BACKGROUND, INSTRUCTION, SKILL, Item, Section, clip
from holdover.skills.catalog import Catalog, standing_of
from holdover.skills.matches import LOAD, Match
from holdover.skills.model import MODES, Origin, Skill

CORE = Section("Core skills", 15)
OVERVIEW = Section("Further skills", 85)
MATCHED = Section("Skills for this task", 60)
_KIND = "skills"
_MOST_DESCRIBED, _MOST_NAMED = 8, 30


class Offers:
    """Makes the items for the skills of one catalog."""

    def __init__(self, catalog: Catalog, home: str) -> None:
        self._catalog, self._home = catalog, home

    def core(self, skill: Skill, largest: str = "minimal") -> Item:
        """A skill that is always present."""
        if skill.file.is_listed:
            texts = [f"- {_label(skill)}: always applies."]
        else:
            texts = [_entry(skill, mode) for mode in _down_from(largest)]
        return Item(skill.item_id("core"), _KIND, CORE, SKILL + 5, texts)

    def overview(self, *, without: set[str]) -> list[Item]:
        """The skills that the host does not list: described while they are few, else named."""
        files = [f for f in self._catalog.by_id.values() if not f.is_listed]
        if not files:
            return []
        names = self._catalog.names("NOT is_manual").intersection(f.name for f in files) - without
        if not names:
            return []
        shown = sorted(names)[:_MOST_NAMED]
        skills = list(filter(None, map(self._catalog.find, shown)))
        how = f"Load one that fits the task {self._means('NAME')}."
        more = f"`{holdover_command(self._home)} skills list` has all {len(names)}."
        named = ", ".join(map(_label, skills)) + (f". {more}" if len(names) > len(shown) else "")
        texts = [f"{how}\n{named}", f"{how} {more}"]
        if len(names) <= _MOST_DESCRIBED:
            lines = [f"- {_label(skill)}: {clip(skill.summary, 110)}" for skill in skills]
            texts.insert(0, "\n".join([how, *lines]))
        texts = texts[:-1] if len(texts[-1]) > len(texts[-2]) else texts
        return [Item("skills:overview", _KIND, OVERVIEW, BACKGROUND + 9, texts)]

    def for_match(self, match: Match, db: sqlite3.Connection, *, has_room: bool = False) -> Item:
        """A skill's text if it is to be loaded, or there is room, and the host lacks it."""
        skill = match.skill
        assert skill is not None
        if skill.file.is_listed or match.is_required or not (match.action == LOAD or has_room):
            advice = "fits this task; use it" if match.action == LOAD else "may help"
            advice = "is required before any edit" if match.is_required else advice
            return self._pointer(skill, advice, match.confidence, is_required=match.is_required)
        modes = (
            standing_of(db, skill.name).load_mode,
            "full" if match.action == LOAD else "compact",
        )
        return self.text(skill, min(modes, key=MODES.index), match.confidence)

    def _pointer(self, skill: Skill, advice: str, confidence: float, *, is_required: bool) -> Item:
        """A skill by name, with how to load it where the host does not know."""
        short = f"- The skill {_label(skill)} {advice}."
        if skill.file.is_listed:
            texts = [short + self._related(skill), short]
        else:
            short += f" Load it {self._means(skill.name)}."
            texts = [f"{short} {skill.summary}{self._related(skill)}", short]
        priority = (INSTRUCTION if is_required else SKILL) + confidence
        item_id = skill.item_id("required" if is_required else "pointer")
        return Item(item_id, _KIND, MATCHED, priority, texts)

    def text(self, skill: Skill, largest: str, confidence: float) -> Item:
        """A skill's own words, with how to get the rest of them."""
        rest = f"\n(For all of it, load it {self._means(skill.name)}.)"
        full, related = skill.renderings["full"], self._related(skill)
        texts = [
            f"### Skill {_label(skill)}\n{_pasted(skill, text)}{'' if text == full else rest}"
            + (f"\n{related.strip()}" if related else "")
            for text in (skill.renderings[mode] for mode in _down_from(largest))
        ]
        return Item(skill.item_id("text"), _KIND, MATCHED, SKILL + confidence, texts)

    def how_to_load(self, skill: Skill) -> str:
        """The ways to load a skill, to follow the words "Load it"."""
        means = self._means(skill.name)
        return f"as you load any skill, or {means}" if skill.file.is_listed else means

    def _means(self, name: str) -> str:
        command = f"{holdover_command(self._home)} skills show {name}"
        return f"with Holdover's load_skill tool or `{command}`"

    def _related(self, skill: Skill) -> str:
        found = filter(None, map(self._catalog.find, skill.related))
        names = [f"`{other.name}`" for other in found if not other.is_manual and other is not skill]
        return f" Related: {', '.join(names[:3])}." if names else ""


def origin_note(skill: Skill) -> str:
    """What marks a cloned repository's text as such."""
    return " (from the repository)" if skill.file.folder.origin == Origin.REPOSITORY else ""


def _label(skill: Skill) -> str:
    return f"`{skill.name}`{origin_note(skill)}"


def _entry(skill: Skill, mode: str) -> str:
    text = _pasted(skill, skill.renderings[mode]).removeprefix("> ")
    return f"- {_label(skill)}: {text}".replace("\n", "\n  ")


def _pasted(skill: Skill, text: str) -> str:
    """A repository's text is quoted, so that no heading in it can pass for Holdover's own."""
    if skill.file.folder.origin != Origin.REPOSITORY:
        return text
    return "\n".join(f"> {line}" if line else ">" for line in text.splitlines())


def _down_from(largest: str) -> tuple[str, ...]:
    return MODES[MODES.index(largest) :: -1]
