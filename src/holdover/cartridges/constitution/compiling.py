"""From a constitution's model to the plain data that hooks render and enforce."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from holdover.cartridges.constitution.entries import HARD_LAWS, SOFT_LAWS, Entry
from holdover.cartridges.constitution.reading import read_constitution
from holdover.cartridges.constitution.schema import (
    Check,
    Constitution,
    Forbidden,
    Law,
    Pattern,
    is_glob,
)
from holdover.formats.allowance import UNLIMITED, Allowance
from holdover.formats.faults import Fault
from holdover.formats.pattern_analysis import needles_of

_NORTH_STAR = "North star"
_PATTERNS = "Patterns"
_AXES = "Deciding axes"
_CONFLICTS = "Conflicts"
_DEFAULT_ORDER = ("constraint", "soft", "pattern", "ax")
_TIE_BREAKS = {
    "newer_version_wins": "On a tie, the newer rule wins.",
    "stricter_wins": "On a tie, the stricter rule wins.",
    "ask_user": "On a tie, ask the user.",
}


def compile_constitution(
    text: str, path: str, allowance: Allowance = UNLIMITED
) -> tuple[dict[str, Any] | None, list[Fault]]:
    """The valid parts of a constitution as JSON data, and its faults."""
    constitution, faults = read_constitution(text, path, allowance)
    if constitution is None:
        return None, faults
    policy = constitution.conflict_policy
    data = {
        "project_id": constitution.project_id,
        "name": _name(constitution.name or constitution.project_id)[:80],
        "version": _name(constitution.version)[:20],
        "updated_at": constitution.updated_at,
        "tie_break": policy.tie_break if policy else None,
        "entries": [vars(entry) for entry in _entries(constitution)],
    }
    return data, faults


def _entries(constitution: Constitution) -> Iterator[Entry]:
    policy = constitution.conflict_policy
    order = [step.lower() for step in policy.order] if policy else []
    if star := constitution.north_star:
        job = _labelled({"The user's job": star.primary_user_job})
        tone = _labelled({"Tone": star.tone, **(star.model_extra or {})})
        texts = _growing(_line(star.statement), job, tone)
        yield from [Entry("north_star", _NORTH_STAR, 0.5, texts)] if texts[-1] else []
    yield from (_law(law, _rank("soft", order)) for law in constitution.laws)
    for group, value in constitution.constraints.items():
        rank = _rank("constraint", order, group)
        for number, text in enumerate(_lines(value), 1):
            yield Entry(f"{group}.{number}", _title(group), rank, ["", text, text])
    for number, pattern in enumerate(constitution.patterns_top, 1):
        name = _line(pattern.id) or f"pattern.{number}"
        yield Entry(name, _PATTERNS, _rank("pattern", order), _pattern_texts(pattern))
    for number, axis in enumerate(constitution.deciding_axes, 1):
        yield Entry(f"axis.{number}", _AXES, _rank("ax", order), ["", "", _line(axis)])
    if policy and (text := _policy_text(policy.order, policy.tie_break)):
        yield Entry("conflict_policy", _CONFLICTS, 0.75, ["", "", text])
    for key, value in (constitution.model_extra or {}).items():
        for number, text in enumerate(_lines(value) if key != "$schema" else [], 1):
            yield Entry(f"{key}.{number}", _title(key), len(order) + 10, ["", "", text])


def _rank(kind: str, order: list[str], group: str = "") -> float:
    """Where a kind of entry stands in the conflict policy, always after the hard laws."""
    words = [word for word in re.split(r"[\W_]+", group.lower()) if len(word) > 2]
    for rank, step in enumerate(order, 1):
        if any(word in step for word in words):
            return rank
    for rank, step in enumerate(order, 1):
        if any(word.startswith(kind) for word in step.split()):
            return rank + 0.5
    if kind == "constraint" and any("soft" in step for step in order):
        return _rank("soft", order) - 0.25
    return len(order) + 1 + _DEFAULT_ORDER.index(kind)


def _law(law: Law, soft_rank: float) -> Entry:
    is_hard = law.strength == "hard"
    paths = [entry for entry in law.applies_to if is_glob(entry)]
    topics = [entry for entry in law.applies_to if not is_glob(entry)]
    rule = _line(law.rule + (f" (in {', '.join(paths)})" if paths else ""))
    source = {"Topics": topics, "From": law.provenance, "Verified": law.last_verified}
    texts = _growing(rule, _labelled({"Why": law.rationale}), _labelled(source))
    return Entry(
        _line(law.id),
        HARD_LAWS if is_hard else SOFT_LAWS,
        0 if is_hard else soft_rank,
        texts if is_hard else ["", rule, texts[2]],
        {"paths": paths, "why": _line(law.rationale), "check": law.check and _check(law.check)},
    )


def _check(check: Check) -> dict[str, Any]:
    return {
        "forbid_command": [_forbidden(entry) for entry in check.forbid_command],
        "forbid_text": [_forbidden(entry) for entry in check.forbid_text],
        "forbid_paths": check.forbid_paths,
        "only_paths": check.only_paths,
    }


def _forbidden(entry: Forbidden) -> dict[str, Any]:
    if entry.regex is None:
        return {"text": entry.text}
    return {"regex": entry.regex, "needles": needles_of(entry.regex)}


def _pattern_texts(pattern: Pattern) -> list[str]:
    text = _line(f"{pattern.when}: {pattern.pattern}" if pattern.when else pattern.pattern)
    details = {"Value": pattern.value, "Examples": pattern.examples, "From": pattern.provenance}
    return ["", text, f"{text} {_labelled(details)}".strip()]


def _policy_text(order: list[str], tie_break: str | None) -> str:
    precedence = f"Precedence: {' > '.join(order)}." if order else ""
    return _line(f"{precedence} {_TIE_BREAKS.get(tie_break or '', '')}")


def _growing(*parts: str) -> list[str]:
    return [" ".join(filter(None, parts[: end + 1])) for end in range(len(parts))]


def _labelled(fields: dict[str, Any]) -> str:
    texts = {label: _line(value) for label, value in fields.items()}
    return " ".join(f"{label}: {text.removesuffix('.')}." for label, text in texts.items() if text)


def _lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [{key: inner} for key, inner in value.items()]
    return list(filter(None, map(_line, value if isinstance(value, list) else [value])))


def _line(value: Any) -> str:
    """Any value on one line, so that no text in a file can pose as a heading or as another file."""
    if isinstance(value, dict):
        return "; ".join(f"{_line(key)}: {_line(inner)}" for key, inner in value.items())
    if isinstance(value, list):
        return ", ".join(map(_line, value))
    return "" if value is None else " ".join(str(value).split())


def _name(text: str) -> str:
    """Without brackets, in which Holdover says whose a constitution is."""
    return _line(re.sub(r"[()]", " ", text))


def _title(key: str) -> str:
    return _name(key).replace("_", " ").capitalize()[:60]
