"""Wording a pitfall for the agent. Its commands and errors come from tools, so they are fenced."""

import re
from itertools import takewhile

from holdover.packing.items import MEMORY, Item, Section, clip
from holdover.pitfalls.cures import FOLDER, INSTEAD, OVERRIDE, STEP, has_override
from holdover.pitfalls.table import Occurrence, Pitfall
from holdover.store.ids import short

_KIND = "pitfalls"
_FREQUENT = Section("Commands that keep failing here, most frequent first", 52, fenced=True)
_AGAIN = Section("This command has failed in this way before", 5, fenced=True)
_MOST_BYTES = 920  # of the frequent ones, without their heading
_CURES = {
    INSTEAD: "Worked: `{}`",
    STEP: "Worked after `{}`",
    FOLDER: "Worked from the folder `{}`",
    OVERRIDE: "Only an override got past it, so deal with that cause",
}


def describe(pitfall: Pitfall, length: int) -> str:
    """What failed, why, and what worked, with each quotation cut to about this length."""
    one = pitfall.example
    command, cure = one.command, one.cure
    if one.cure_kind == INSTEAD and max(len(command), len(cure)) > length:
        command, cure = _without_shared_middle(command, cure)
    cure = describe_cure(one._replace(cure=cure), length)
    command, error = _shorten(command, length), _shorten(_cause(one.error), length * 3 // 2)
    return f"`{command}` failed: “{error}”. {cure}."


def describe_cure(one: Occurrence, length: int) -> str:
    """What worked."""
    if one.cure_kind == FOLDER and one.cure == ".":
        return "Worked from the project's root"
    return _CURES.get(one.cure_kind, "").format(_shorten(one.cure, length))


def frequent_items(pitfalls: list[Pitfall]) -> list[Item]:
    """As many as fit, in their order."""
    items: list[Item] = []
    room = _MOST_BYTES
    for pitfall in pitfalls:
        line = f"- [{short(pitfall.id)}] {describe(pitfall, 60)}"
        if (size := len(line.encode(errors="replace")) + 1) <= room:
            room -= size
            items.append(Item(pitfall.id, _KIND, _FREQUENT, MEMORY + 8 - len(items) / 10, [line]))
    return items


def cure_item(pitfall: Pitfall) -> Item:
    """It has an id of its own, since the warning at the start has evidently not been enough."""
    lines = [f"- [{short(pitfall.id)}] {describe(pitfall, length)}" for length in (200, 60)]
    return Item(f"{pitfall.id}:cure", _KIND, _AGAIN, MEMORY + 8, lines)


def _cause(error: str) -> str:
    """An error without its own advice to override it."""
    first, *others = re.split(r"(?<=[.;,]) | (?=\()", error)
    kept = [c for c in others if not any(has_override(w.strip("'\"`.,()")) for w in c.split())]
    return " ".join([first, *kept]).rstrip(".,;")


def _without_shared_middle(old: str, new: str) -> tuple[str, str]:
    """Two commands without the words between their start and where they first differ."""
    pairs = zip(old.split(" "), new.split(" "), strict=False)
    shared = [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    start, cut = " ".join(shared[:3]), len(" ".join(shared))
    if cut - len(start) < 10:
        return old, new
    return f"{start} …{old[cut:]}", f"{start} …{new[cut:]}"


def _shorten(text: str, length: int) -> str:
    """Long folders go first, as they say least."""
    if len(text) > length:
        text = re.sub(r"(?<![\w:/.~])/(?:[^\s/]+/){2,}(?=[^\s/])", "…/", text)
    return clip(text, length)
