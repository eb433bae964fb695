"""Compiling a constitution into the data that hooks render and enforce.

A mistake that could lift a law is always an error.
"""

import difflib
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from holdover.constitution.model import HARD_LAWS, SOFT_LAWS, Entry, ForbiddenText, LawCheck
from holdover.constitution.schema import (
    Check,
    Constitution,
    Forbidden,
    Law,
    Pattern,
    is_glob,
    tidy_keys,
)
from holdover.formats.document import Document, Place
from holdover.formats.errors import ERROR, Fault, FormatError
from holdover.formats.regex_analysis import needles_of
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.formats.validation import validate
from holdover.formats.yaml import parse_yaml
from holdover.formats.yaml_repairs import RUNS_ON, TEXT_AFTER_END
from holdover.formats.yaml_tree import REPEATED

_CHECK_KEYS = ["check", *(key for key in Check.model_fields if key not in ("ask", "branches"))]
# What YAML makes of these in double quotes is not what they mean in a regular expression.
_MANGLED = str.maketrans({"\b": r"\b", "\x85": r"\N", "\u2029": r"\P"})
_CUT_BY_COMMENT = re.compile(r"""[ -]*(?:rule|rationale|statement): +[^\s"'|>].* #\w""")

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


def read_constitution(
    text: str, path: str, allowance: TimeLimit = UNLIMITED
) -> tuple[Constitution | None, list[Fault]]:
    """The valid parts of a constitution, None if it is not one at all, and the faults."""
    document = parse_yaml(text, path, allowance=allowance)
    if not isinstance(document.data, dict) or "laws" not in map(str.lower, document.data):
        document.fail((), "there is no `laws` key", "add `laws:`, with nothing after it for none")
        return None, document.faults
    _refuse_risky_guesses(document)
    fields = tidy_keys(document.data)
    laws = _laws(fields.pop("laws", []), document, allowance)
    constitution = _without_laws(fields, document)
    constitution.laws = laws
    _review_keys(constitution, document, (), "is only shown as a note in the full rendering")
    _review_comments(text, document)
    return constitution, sorted(document.faults, key=lambda fault: fault.line)


def compile_constitution(
    text: str, path: str, allowance: TimeLimit = UNLIMITED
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
        "entries": [entry.as_json() for entry in _entries(constitution)],
    }
    return data, faults


def compile_check(fields: Mapping[str, Any]) -> LawCheck | None:
    """A law's `check` as hooks run it; None if it forbids nothing. FormatError if it is invalid."""
    document = Document("check")
    check = validate(Check, dict(fields), document)
    if check is None:
        fault = document.faults[0]
        raise FormatError(fault.file, fault.line, fault.cause, fault.cure)
    return _check(check)


def _refuse_risky_guesses(document: Document) -> None:
    in_checks = {line for place, line in document.lines.items() if "check" in place}
    for fault in document.faults:
        alters_check = fault.cause == TEXT_AFTER_END and fault.line in in_checks
        if alters_check or fault.cause == RUNS_ON or fault.cause.endswith(REPEATED):
            fault.severity = ERROR


def _without_laws(fields: dict[str, Any], document: Document) -> Constitution:
    valid = {
        key: value
        for key, value in fields.items()
        if key not in Constitution.model_fields or validate(Constitution, {key: value}, document)
    }
    return Constitution.model_validate(valid)


def _laws(entries: Any, document: Document, allowance: TimeLimit) -> list[Law]:
    if not isinstance(entries, list):
        document.fail(("laws",), "`laws` is not a list", "start each law with `- id:`")
        return []
    laws: dict[str, Law] = {}
    for index, entry in enumerate(entries):
        allowance.check()
        place = ("laws", index)
        law = validate(Law, entry, document, place)
        if law is None:
            continue
        _review_law(law, document, place)
        if law.id in laws:
            document.warn(place, f"two laws have the id `{law.id}`; both apply", "rename one")
            law.id = f"{law.id}.{index + 1}"
        laws[law.id] = law
    return list(laws.values())


def _review_law(law: Law, document: Document, place: Place) -> None:
    if (law.model_extra or {}).pop("enforce", None) is not None:
        cause = "`enforce` is ignored, and Holdover never runs a command from a constitution"
        document.warn((*place, "enforce"), cause, "say what is forbidden under `check`")
    _review_keys(law, document, place, "is ignored")
    if law.check:
        _review_check(law.check, document, (*place, "check"))
    for entry in law.applies_to:
        if not is_glob(entry) and re.search(r"\w{3}/\w|\w\.\w", entry):
            cure = f"write `./{entry}` if it is a path"
            document.warn((*place, "applies_to"), f"`{entry}` is taken as a topic", cure)


def _review_check(check: Check, document: Document, place: Place) -> None:
    if _forbids_nothing(check):
        document.warn(place, "the check forbids nothing", "fill it in or remove it")
    if check.branches and "protected-branch" not in check.builtin:
        cure = "add `builtin: protected-branch`"
        document.fail((*place, "branches"), "`branches` would enforce nothing here", cure)
    for key in ("forbid_command", "forbid_text"):
        for index, entry in enumerate(getattr(check, key)):
            if entry.regex and (meant := entry.regex.translate(_MANGLED)) != entry.regex:
                cause = f"in double quotes YAML mangles the pattern, which is taken as `{meant}`"
                document.warn((*place, key, index), cause, "put it in single quotes")
                entry.regex = meant


def _forbids_nothing(check: Check) -> bool:
    return not check.model_dump(exclude_defaults=True, exclude={"ask", "branches"})


def _review_keys(part: Constitution | Law, document: Document, place: Place, fate: str) -> None:
    for key in part.model_extra or {}:
        if difflib.get_close_matches(key, _CHECK_KEYS, cutoff=0.75):
            cure = "indent `check:` within its law, and what it forbids within `check:`"
            document.fail((*place, key), f"`{key}` would enforce nothing here", cure)
        elif key != "$schema":
            near = difflib.get_close_matches(key, type(part).model_fields, n=1)
            cure = (
                f"write `{near[0]}` if that is meant" if near else "remove it if it is not needed"
            )
            document.warn((*place, key), f"the unknown key `{key}` {fate}", cure)


def _review_comments(text: str, document: Document) -> None:
    lines = text.split("\n")
    for place, line in document.lines.items():
        if place and isinstance(place[-1], str) and _CUT_BY_COMMENT.match(lines[line - 1][:2000]):
            document.warn(place, "YAML drops the text from `#` on", "put the value in quotes")


def _entries(constitution: Constitution) -> Iterator[Entry]:
    policy = constitution.conflict_policy
    order = [level.lower() for level in policy.order] if policy else []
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
    for rank, level in enumerate(order, 1):
        if any(word in level for word in words):
            return rank
    for rank, level in enumerate(order, 1):
        if any(word.startswith(kind) for word in level.split()):
            return rank + 0.5
    if kind == "constraint" and any("soft" in level for level in order):
        return _rank("soft", order) - 0.25
    return len(order) + 1 + _DEFAULT_ORDER.index(kind)


def _law(law: Law, soft_rank: float) -> Entry:
    is_hard = law.strength == "hard"
    paths = [entry for entry in law.applies_to if is_glob(entry)]
    topics = [entry for entry in law.applies_to if not is_glob(entry)]
    rule = _line(law.rule + (f" (in {', '.join(paths)})" if paths else ""))
    source = {"Topics": topics, "From": law.provenance, "Verified": law.last_verified}
    texts = _growing(rule, _labelled({"Why": law.rationale}), _labelled(source))
    check = _check(law.check) if law.check else None
    return Entry(
        _line(law.id),
        HARD_LAWS if is_hard else SOFT_LAWS,
        0 if is_hard else soft_rank,
        texts if is_hard else ["", rule, texts[2]],
        {"paths": paths, "why": _line(law.rationale), "check": check},
    )


def _check(check: Check) -> LawCheck | None:
    if _forbids_nothing(check):
        return None
    compiled: LawCheck = {
        "forbid_command": [_forbidden(entry) for entry in check.forbid_command],
        "forbid_text": [_forbidden(entry) for entry in check.forbid_text],
        "forbid_paths": check.forbid_paths,
        "only_paths": check.only_paths,
    }
    if check.forbid_run:
        compiled["forbid_run"] = [shlex.split(command) for command in check.forbid_run]
    if check.builtin:
        compiled["builtin"], compiled["branches"] = list(check.builtin), check.branches
    if check.ask:
        compiled["ask"] = True
    return compiled


def _forbidden(entry: Forbidden) -> ForbiddenText:
    if entry.regex is None:
        return {"text": entry.text or ""}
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
