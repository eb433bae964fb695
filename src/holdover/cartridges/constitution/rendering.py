"""Constitutions as items for the packer, and as text in three sizes."""

from __future__ import annotations

from holdover.cartridges.constitution.entries import MODES
from holdover.packing.items import HARD_LAW, SKILL, Item, Section
from holdover.packing.packer import Packed, pack
from holdover.packing.tokens import count_tokens
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.cartridges.constitution.entries import Entry, Source

MODE_TOKENS = {"minimal": 200, "compact": 800, "full": 2_000}
HARD_KIND = "hard laws"
PLACE = 2  # after the request, and before the standing instructions
_NOTES = Section("", PLACE - 0.2)
_FOOTER_TOKENS = 30


def constitution_items(
    sources: list[Source], mode: str, wanted: Callable[[Entry], bool] = lambda entry: True
) -> list[Item]:
    """An item for each entry that the mode shows. The conflict policy sets their priorities."""
    items = []
    for position, source in enumerate(sources):
        sections: dict[str, Section] = {}
        for entry in source.entries:
            texts = entry.texts[MODES.index(mode) :: -1]
            if not texts[0] or not wanted(entry):
                continue
            if entry.section not in sections:
                title = f"{entry.section} ({source.owner} constitution)"
                place = PLACE + (0 if entry.is_hard else 0.5) + position / 100 + entry.rank / 1e4
                sections[entry.section] = Section(title, place)
            items.append(_item(entry, source, sections[entry.section], texts))
    return items


def _item(entry: Entry, source: Source, section: Section, texts: list[str]) -> Item:
    lead = f"- [{entry.id}] " if entry.law else "- "
    trust = 0 if source.is_repository else 1
    kind = HARD_KIND if entry.is_hard else "soft laws" if entry.law else "guidelines"
    priority = HARD_LAW + trust if entry.is_hard else SKILL + (8 + trust / 100) / (1 + entry.rank)
    return Item(entry.key, kind, section, priority, [lead + text for text in texts if text])


def hard_law_tokens(items: list[Item]) -> int:
    """A budget in which every hard law among the items fits, at its shortest."""
    laws = [
        Item(item.id, item.kind, item.section, item.priority, item.renderings[-1:])
        for item in items
        if item.kind == HARD_KIND
    ]
    return pack(laws, 1 << 40).tokens + 2 * len(laws) + _FOOTER_TOKENS if laws else 0


def render(sources: list[Source], mode: str) -> Packed:
    """The text of a mode. It grows past the mode's size only for hard laws."""
    mode = mode.strip().lower()
    if mode not in MODES:
        raise HoldoverError(f"There is no mode {mode!r}; use minimal, compact or full")
    items = constitution_items(sources, mode)
    names = [source.title for source in sources if source.name]
    header = f"# {', '.join(dict.fromkeys(names))}" if names else ""
    files = " and ".join(source.compiled.path for source in sources)
    hint = f"All of it is in {files}."
    budget = max(MODE_TOKENS[mode], hard_law_tokens(items) + count_tokens(header + hint))
    return pack(items, budget, header=header, how_to_fetch=hint)


def slip_item(law: Entry, note: str) -> Item:
    """The note on a call that breaks a soft law. The same slip is pointed out only once."""
    return Item(f"slip:{law.id}@{stable_id(note)}", "soft laws", _NOTES, HARD_LAW - 1, [note])
