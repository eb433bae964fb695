"""From a constitution's text to its model. A slip that could lift a law is always an error."""

from __future__ import annotations

import difflib
import re
from typing import Any

from holdover.cartridges.constitution.schema import Check, Constitution, Law, is_glob, tidy_keys
from holdover.formats.allowance import UNLIMITED, Allowance
from holdover.formats.document import Document, Place
from holdover.formats.faults import ERROR, Fault
from holdover.formats.loose_yaml import parse_yaml
from holdover.formats.validation import validate
from holdover.formats.yaml_repairs import RUNS_ON, TEXT_AFTER_END
from holdover.formats.yaml_tree import REPEATED

_CHECK_KEYS = ["check", *Check.model_fields]
_CUT_BY_COMMENT = re.compile(r"""[ -]*(?:rule|rationale|statement): +[^\s"'|>].* #\w""")


def read_constitution(
    text: str, path: str, allowance: Allowance = UNLIMITED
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


def _laws(entries: Any, document: Document, allowance: Allowance) -> list[Law]:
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
    if law.check and not law.check.model_dump(exclude_defaults=True):
        document.warn((*place, "check"), "the check forbids nothing", "fill it in or remove it")
    for entry in law.applies_to:
        if not is_glob(entry) and re.search(r"\w{3}/\w|\w\.\w", entry):
            cure = f"write `./{entry}` if it is a path"
            document.warn((*place, "applies_to"), f"`{entry}` is taken as a topic", cure)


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
