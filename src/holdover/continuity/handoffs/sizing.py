"""Cutting a derived handoff down to size. The journal still has everything whole."""

from __future__ import annotations

from holdover.packing.items import clip
from holdover.packing.tokens import count_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.handoffs.records import Fields

_TOKENS = 425
_SCALES = (1.6, 1.3, 1.0, 0.85, 0.7, 0.6, 0.5)
_TEXTS = {"task_summary": 260, "last_request": 260, "last_answer": 240}  # characters
# Entries, and characters in each. Of these the first matter most, and of the others the last.
_FIRST = {"next_steps": (8, 160), "files": (5, 400)}
_LAST = {
    "instructions": (4, 200),
    "key_decisions": (2, 170),
    "done": (4, 170),
    "blockers": (2, 160),
    "open_questions": (1, 200),
}


def fit(fields: Fields) -> Fields:
    """The fields at the largest scale that fits, without those that are empty."""
    for scale in _SCALES:
        scaled = _scaled(fields, scale)
        if _tokens(scaled) <= _TOKENS:
            break
    return scaled


def _scaled(fields: Fields, scale: float) -> Fields:
    scaled: Fields = fields | {
        name: _ends(fields[name], int(size * scale)) for name, size in _TEXTS.items()
    }
    for name, (most, size) in (_FIRST | _LAST).items():
        count, entries = max(1, round(most * scale)), fields[name]
        kept = entries[:count] if name in _FIRST else entries[-count:]
        scaled[name] = [_ends(entry, int(size * scale)).replace("……", "…") for entry in kept]
        if name == "next_steps" and len(entries) > count:
            scaled[name].append(f"…and {len(entries) - count} more")
    return {name: value for name, value in scaled.items() if value}


def _ends(text: str, length: int) -> str:
    """The start and the end of a text: a paste often ends in the ask."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    ending = line[-length // 3 :]
    return f"{clip(line, length * 2 // 3)} {ending.partition(' ')[2] or ending}"


def _tokens(value: object) -> int:
    """As YAML would be counted, which is too slow to import here."""
    if isinstance(value, dict):
        return sum(count_tokens(name) + 1 + _tokens(entry) for name, entry in value.items())
    if isinstance(value, list):
        return 1 + sum(1 + _tokens(entry) for entry in value)
    return count_tokens(str(value)) + 1
