"""Rendering constitutions: as items for the packer, for a hook, and as text in three sizes."""

from collections.abc import Callable

from holdover.constitution.model import LAW, MODES, ConstitutionFile, Entry, edition, editions_in
from holdover.packing.items import HARD_LAW, SKILL, Item, Section, clip
from holdover.packing.packer import Packed, pack
from holdover.packing.tokens import count_tokens
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id

# Hard laws outrank the user's standing instructions, and must leave room for them.
MOST_TOKENS = 1_100
_MOST_BYTES = 5_000
_MOST_ITEMS = 200
MODE_TOKENS = {"minimal": 200, "compact": 800, "full": 2_000}
HARD_KIND = "hard laws"
PLACE = 2  # after the request, and before the standing instructions
_LEAD = Section("Constitution", PLACE - 0.1)
_NOTES = Section("", PLACE - 0.2)
_FOOTER_TOKENS = 30


def briefing(
    sources: list[ConstitutionFile], in_context: set[str], how_to_fetch: str
) -> list[Item]:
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


def constitution_items(
    sources: list[ConstitutionFile], mode: str, wanted: Callable[[Entry], bool] = lambda entry: True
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


def hard_law_tokens(items: list[Item]) -> int:
    """A budget in which every hard law among the items fits, at its shortest."""
    laws = [
        Item(item.id, item.kind, item.section, item.priority, item.renderings[-1:])
        for item in items
        if item.kind == HARD_KIND
    ]
    return pack(laws, 1 << 40).tokens + 2 * len(laws) + _FOOTER_TOKENS if laws else 0


def render(sources: list[ConstitutionFile], mode: str) -> Packed:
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


def soft_violation_item(law: Entry, note: str) -> Item:
    """The note on a call that breaks a soft law. The same note is given only once."""
    return Item(f"slip:{law.id}@{stable_id(note)}", "soft laws", _NOTES, HARD_LAW - 1, [note])


def _repeat_restored(
    items: list[Item], sources: list[ConstitutionFile], in_context: set[str], number: int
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


def _changes(sources: list[ConstitutionFile], in_context: set[str]) -> str:
    ids = {entry.id for source in sources for entry in source.entries if entry.law}
    names = _superseded(sources, in_context)
    groups = {"Changed since you saw it": names & ids, "No longer in force": names - ids}
    return " ".join(
        f"{label}: {clip(', '.join(sorted(group)), 300)}."
        for label, group in groups.items()
        if group
    )


def _superseded(sources: list[ConstitutionFile], in_context: set[str]) -> set[str]:
    """The ids of the laws that the agent has seen in a wording that no longer holds."""
    current = tuple(entry.key for source in sources for entry in source.entries)
    return {_name(key) for key in in_context if key.startswith(LAW) and not key.startswith(current)}


def _name(key: str) -> str:
    return key.removeprefix(LAW).rpartition("@")[0]


def _item(entry: Entry, source: ConstitutionFile, section: Section, texts: list[str]) -> Item:
    lead = f"- [{entry.id}] " if entry.law else "- "
    trust = 0 if source.is_repository else 1
    kind = HARD_KIND if entry.is_hard else "soft laws" if entry.law else "guidelines"
    priority = HARD_LAW + trust if entry.is_hard else SKILL + (8 + trust / 100) / (1 + entry.rank)
    return Item(entry.key, kind, section, priority, [lead + text for text in texts if text])
