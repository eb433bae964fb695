"""What features offer to the packer."""

from __future__ import annotations

from collections.abc import Sequence

# The scale of priorities. A feature adds less than 10 to order its own items.
REQUEST = 100
HARD_LAW = 90
INSTRUCTION = 80
STATE = 50  # the rest of a session's own state runs from here up to INSTRUCTION
SKILL = 40
MEMORY = 30
BACKGROUND = 10


class Section:
    """A heading. Sections appear by rising `place`; a `fenced` one is marked as data."""

    def __init__(self, title: str, place: float, *, fenced: bool = False) -> None:
        self.title, self.place, self.fenced = title, place, fenced


class Item:
    """One thing worth saying, in renderings from long to short.

    Normally every item gets its shortest rendering before any gets a longer one. `growth`
    changes that: it gives the priority of each step to a longer rendering, the first step first.
    Within a section, items keep the order in which they were offered.
    """

    def __init__(
        self,
        id: str,
        kind: str,
        section: Section,
        priority: float,
        renderings: Sequence[str],
        *,
        growth: Sequence[float] = (),
    ) -> None:
        self.id, self.kind, self.section, self.priority = id, kind, section, priority
        self.renderings = list(dict.fromkeys(renderings))
        self.growth = growth
        self.is_excerpt = False

    def of(self, original: str, longest: int) -> Item:
        """This item, counted as shortened if even its longest rendering cuts the original."""
        self.is_excerpt = len(original) > longest
        return self

    def step_priority(self, step: int) -> float:
        """The priority of including the item (step 0), or of lengthening it once more."""
        if 0 < step <= len(self.growth):
            return min(self.priority, self.growth[step - 1])
        return self.priority - 1000 * step


def clip(text: str, length: int) -> str:
    """The text on one line, cut at a word to about this many characters."""
    line = " ".join(text[: length * 4 + 100].split())
    if len(line) <= length and not text[length * 4 + 100 :].strip():
        return line
    cut = line[: length + 1]
    return (cut.rpartition(" ")[0] if " " in cut[-20:] else cut[:-1]) + "…"
