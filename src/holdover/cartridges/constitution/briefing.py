"""As much of the constitution as a hook should carry, with a line on the rest."""

from __future__ import annotations

from holdover.cartridges.constitution.entries import LAW, edition, editions_in
from holdover.cartridges.constitution.rendering import (
    HARD_KIND,
    MODE_TOKENS,
    PLACE,
    constitution_items,
    hard_law_tokens,
)
from holdover.packing.items import HARD_LAW, Item, Section, clip
from holdover.packing.packer import pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.constitution.entries import Source

# Hard laws outrank the user's standing instructions, and must leave room for them.
MOST_TOKENS = 1_100
_MOST_BYTES = 5_000
_MOST_ITEMS = 200
_LEAD = Section("Constitution", PLACE - 0.1)


def briefing(sources: list[Source], in_context: set[str], how_to_fetch: str) -> list[Item]:
    """The compact rendering, without the laws that wait for their files to be touched."""
    items = constitution_items(sources, "compact", lambda entry: not entry.paths)
    best = sorted(items, key=lambda item: -item.priority)[:_MOST_ITEMS]
    budget = min(max(MODE_TOKENS["compact"], hard_law_tokens(best)), MOST_TOKENS)
    chosen = {
        placement.item: placement.steps
        for placement in pack(best, budget, most_bytes=_MOST_BYTES).included
    }
    for item, steps in chosen.items():
        item.renderings = item.renderings[-steps:]
    number = editions_in(in_context) + 1
    _repeat_restored(list(chosen), sources, in_context, number)
    left_out = [item for item in items if item not in chosen]
    notes = [_left_out(left_out, how_to_fetch), _changes(sources, in_context)]
    if not items and not any(notes):
        return []
    titles = ", ".join(dict.fromkeys(source.title for source in sources))
    lead = " ".join(filter(None, [f"In force: {titles}.", *notes]))
    return [Item(edition(sources, number), "constitution", _LEAD, HARD_LAW + 2, [lead]), *chosen]


def _repeat_restored(
    items: list[Item], sources: list[Source], in_context: set[str], number: int
) -> None:
    """What was changed back, as by a switch of branch, is in the context but overruled there."""
    is_revert = any(edition(sources, earlier) in in_context for earlier in range(1, number))
    reworded = _superseded(sources, in_context)
    for item in items:
        if item.id in in_context and (is_revert or _name(item.id) in reworded):
            item.id += f".{number}"


def _left_out(items: list[Item], how_to_fetch: str) -> str:
    hard = sum(item.kind == HARD_KIND for item in items)
    counts = {HARD_KIND: hard, "other entries": len(items) - hard}
    missing = " and ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    return missing and f"Not shown here: {missing}. {how_to_fetch}"


def _changes(sources: list[Source], in_context: set[str]) -> str:
    ids = {entry.id for source in sources for entry in source.entries if entry.law}
    names = _superseded(sources, in_context)
    groups = {"Changed since you saw it": names & ids, "No longer in force": names - ids}
    return " ".join(
        f"{label}: {clip(', '.join(sorted(group)), 300)}."
        for label, group in groups.items()
        if group
    )


def _superseded(sources: list[Source], in_context: set[str]) -> set[str]:
    """The ids of the laws that the agent has seen in a wording that no longer holds."""
    current = tuple(entry.key for source in sources for entry in source.entries)
    return {_name(key) for key in in_context if key.startswith(LAW) and not key.startswith(current)}


def _name(key: str) -> str:
    return key.removeprefix(LAW).rpartition("@")[0]
