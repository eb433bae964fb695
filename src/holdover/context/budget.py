"""Sharing one budget between packs: the stable ones first, then those that depend on the task."""

from collections import Counter
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from holdover.packing.items import Item, Section
from holdover.packing.packer import Placement, pack

# Above every real priority, for what has been promised a place.
_PROMISED = 10_000
_PACK_APART = 1_000
_AFTER_STABLE = 100_000
_END = Section("Cuts", 2 * _AFTER_STABLE)


@dataclass(frozen=True)
class Pack:
    """Items that may take up to `most` tokens.

    Only a stable pack, one that does not depend on the task, has a `share` set aside for it.
    """

    name: str
    items: list[Item]
    most: int
    share: int = 0


@dataclass(frozen=True)
class Choice:
    """What became of one item: it is `whole`, `shortened` or `dropped`."""

    pack: str
    id: str
    kind: str
    score: float
    tokens: int
    fate: str


@dataclass(frozen=True)
class Context:
    """The text for a task, within its budget, and the fate of every item that was considered."""

    text: str
    tokens: int
    budget: int
    items: list[Choice]

    def __str__(self) -> str:
        return self.text


def context_json(context: Context) -> dict[str, object]:
    """As `context --json` prints it."""
    fields = ("pack", "id", "kind", "score", "tokens", "fate")
    items = [{name: getattr(item, name) for name in fields} for item in context.items]
    return {
        "text": context.text,
        "tokens": context.tokens,
        "budget": context.budget,
        "items": items,
    }


class _Offer(NamedTuple):
    pack: str
    original: Item
    item: Item | None  # as the packer gets it; None if its pack has no room for it
    is_cut: bool


def fit_packs(packs: list[Pack], budget: int, how_to_fetch: str) -> Context:
    """Fit the packs into one text.

    What a stable pack fits into its share is fixed, so that the text begins alike for every task.
    The rest of it competes with the other packs for the remaining tokens.
    """
    offers = [offer for position, one in enumerate(packs) for offer in _offers(one, position)]
    items = [offer.item for offer in offers if offer.item] + _note_on_sizes(offers)
    packed = pack(items, budget, how_to_fetch=how_to_fetch)
    placed = {placement.item: placement for placement in packed.included}
    choices = [_choice(offer, placed.get(offer.item) if offer.item else None) for offer in offers]
    return Context(packed.text, packed.tokens, budget, choices)


def _offers(one: Pack, position: int) -> list[_Offer]:
    fixed = _fitted(one.items, one.share) if one.share else {}
    room = one.most - sum(placement.tokens for placement in fixed.values())
    others = _fitted([item for item in one.items if item not in fixed], room)
    sections: dict[tuple[Section, bool], Section] = {}
    offers = []
    for original in one.items:
        item = None
        if placement := fixed.get(original) or others.get(original):
            is_fixed = original in fixed
            item = copy(original)
            moved = copy(item.section)
            moved.place += _PACK_APART * position + (0 if is_fixed else _AFTER_STABLE)
            item.section = sections.setdefault((item.section, is_fixed), moved)
            item.renderings = [placement.text] if is_fixed else item.renderings[-placement.steps :]
            item.priority += _PROMISED if is_fixed else 0
        is_cut = placement is None or placement.fate != "whole"
        offers.append(_Offer(one.name, original, item, is_cut))
    return offers


def _fitted(items: list[Item], tokens: int) -> dict[Item, Placement]:
    return {placement.item: placement for placement in pack(items, tokens).included}


def _note_on_sizes(offers: list[_Offer]) -> list[Item]:
    """The packer's own last line cannot know what was cut before it saw the items."""
    dropped = Counter(offer.original.kind for offer in offers if offer.item is None)
    shortened = Counter(offer.original.kind for offer in offers if offer.item and offer.is_cut)
    cuts = [f"{count} {kind} left out" for kind, count in dropped.items()]
    cuts += [f"{count} {kind} shortened" for kind, count in shortened.items()]
    note = f"To fit their packs: {', '.join(cuts)}."
    return [Item("cuts", "notes", _END, _PROMISED, [note])] if cuts else []


def _choice(offer: _Offer, placement: Placement | None) -> Choice:
    item = offer.original
    fate = "dropped" if placement is None else "shortened" if offer.is_cut else placement.fate
    tokens = placement.tokens if placement else 0
    return Choice(offer.pack, item.id, item.kind, round(item.priority, 2), tokens, fate)
