"""Fitting the items that features offer to a token budget: shorten, then drop, then say so."""

import re
from collections.abc import Iterable

from holdover.packing.items import Item, Section
from holdover.packing.tokens import count_tokens

HOOK_BYTES = 9_500  # hosts cut at 10,000
_FENCE = "recalled-data"
_MOST_NAMED = 4


class Placement:
    """What became of one item: `text` is the rendering used, or '' if it was dropped."""

    def __init__(self, item: Item) -> None:
        self.item, self.text, self.tokens, self.bytes, self.steps = item, "", 0, 0, 0

    @property
    def fate(self) -> str:
        """'whole', 'shortened' or 'dropped'."""
        if not self.steps:
            return "dropped"
        is_longest = self.steps == len(self.item.renderings)
        return "whole" if is_longest and not self.item.is_excerpt else "shortened"


class Packed:
    """The fitted text, and what became of every item."""

    def __init__(self, text: str, placements: list[Placement]) -> None:
        self.text, self.placements = text, placements
        self.tokens = count_tokens(text)

    @property
    def included(self) -> list[Placement]:
        """The items that are in the text."""
        return [placement for placement in self.placements if placement.steps]


class _Costs(dict[str, int]):
    """Each text's tokens, counted once however often the items are fitted."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, _tokens(text))


def pack(
    items: Iterable[Item],
    tokens: int,
    *,
    most_bytes: int = 1 << 40,
    header: str = "",
    how_to_fetch: str = "",
) -> Packed:
    """Fit items into a budget: shorten, then drop, and end by saying what was left out."""
    offered = [item for item in items if item.renderings]
    costs = _Costs()
    placements = _fit(offered, costs, tokens - _tokens(header), most_bytes - _bytes(header))
    footer = _footer(placements, how_to_fetch)
    room = (0, 0)
    # Making room for the footer can drop more items, which can lengthen the footer.
    while footer and (_tokens(footer) > room[0] or _bytes(footer) > room[1]):
        room = (max(room[0], _tokens(footer) + 4), max(room[1], _bytes(footer) + 16))
        left = (tokens - _tokens(header) - room[0], most_bytes - _bytes(header) - room[1])
        placements = _fit(offered, costs, *left)
        footer = _footer(placements, how_to_fetch)
    body = _body(placements)
    if not body and (_tokens(footer) > tokens or _bytes(footer) > most_bytes):
        return Packed("", placements)
    return Packed("\n\n".join(filter(None, [body and header, body, footer])), placements)


def defuse(text: str) -> str:
    """Text that cannot close the fence around it, or a host's wrapper around that."""
    if "<" not in text:
        return text
    return re.sub(
        rf"(?i)<(?=\s*/?\s*(?:{_FENCE}|system-reminder|hook_context|holdover))", "‹", text
    )


def _fit(items: list[Item], costs: _Costs, tokens: int, most_bytes: int) -> list[Placement]:
    placements = [Placement(item) for item in items]
    steps = [(p, step) for p in placements for step in range(len(p.item.renderings))]
    steps.sort(key=lambda entry: -entry[0].item.step_priority(entry[1]))
    opened: set[Section] = set()
    for placement, step in steps:
        if step > placement.steps or (step and not placement.steps):
            continue
        section, text = placement.item.section, defuse(placement.item.renderings[-1 - step])
        heading = "" if section in opened else "\n".join(_wrap(section, []))
        size = _bytes(text)
        more_bytes = size - placement.bytes + _bytes(heading)
        if more_bytes > most_bytes or tokens <= 0:
            continue
        cost = costs[text]
        more_tokens = cost - placement.tokens + costs[heading]
        if more_tokens <= tokens:
            tokens, most_bytes = tokens - more_tokens, most_bytes - more_bytes
            placement.text, placement.tokens, placement.bytes = text, cost, size
            placement.steps = step + 1
            opened.add(section)
    return placements


def _body(placements: list[Placement]) -> str:
    sections: dict[Section, list[str]] = {}
    for placement in placements:
        if placement.steps:
            sections.setdefault(placement.item.section, []).append(placement.text)
    ordered = sorted(sections, key=lambda section: section.place)
    blocks = ["\n".join(_wrap(section, sections[section])) for section in ordered]
    # A blank line goes before a heading only, which has paid for it.
    joints = ["\n\n" if section.title or section.fenced else "\n" for section in ordered]
    return "".join(joint + block for joint, block in zip(joints, blocks, strict=True)).lstrip("\n")


def _wrap(section: Section, lines: list[str]) -> list[str]:
    title = [f"## {section.title}"] if section.title else []
    return [*title, f"<{_FENCE}>", *lines, f"</{_FENCE}>"] if section.fenced else title + lines


def _footer(placements: list[Placement], how_to_fetch: str) -> str:
    dropped: dict[str, int] = {}
    for placement in sorted(placements, key=lambda placement: -placement.item.priority):
        if not placement.steps:
            dropped[placement.item.kind] = dropped.get(placement.item.kind, 0) + 1
    counts = [f"{count} {kind}" for kind, count in dropped.items()]
    if len(counts) > _MOST_NAMED:
        counts[_MOST_NAMED:] = [f"{sum(list(dropped.values())[_MOST_NAMED:])} other"]
    shortened = sum(placement.fate == "shortened" for placement in placements)
    parts = [f"Left out: {', '.join(counts)}."] if counts else []
    parts += [f"Shortened: {shortened}."] if shortened else []
    return " ".join([*parts, how_to_fetch]).strip() if parts else ""


def _tokens(text: str) -> int:
    """With the line break, or blank line, that follows it."""
    return count_tokens(text) + 1 if text else 0


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace")) + 2 if text else 0
