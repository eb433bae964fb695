"""Bringing the many spellings of skill-rules.json to the one that the schema describes."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from holdover.cartridges.routing.schema import Rule
from holdover.cartridges.skills.source import entries_of, pick, plain_key, text_of
from holdover.formats.document import Document, Place

_SYNONYMS = {
    "triggers": "promptTriggers",
    "alwaysactivate": "alwaysActive",
    "excludepatterns": "negativePatterns",
    "filepatterns": "pathPatterns",
}
_PRIORITY_FLOORS = ((90, "critical"), (70, "high"), (40, "medium"), (0, "low"))


def written_rules(document: Document) -> Iterator[tuple[str, Any, Place]]:
    """Each rule with its skill's name and its place in the file."""
    data = document.data
    keys = {plain_key(key): key for key in data} if isinstance(data, dict) else {}
    key = keys.get("skills") or keys.get("rules")
    rules = data[key] if key else None
    if key and isinstance(rules, dict):
        yield from ((name, rule, (key, name)) for name, rule in rules.items())
    elif key and isinstance(rules, list):
        for index, rule in enumerate(rules):
            yield text_of(pick(rule, "skill") or pick(rule, "name")), rule, (key, index)
    elif "keywordmappings" in keys:
        document.warn((), "it has no `skills`; only `keywordMappings` is used", "add `skills`")
        yield from _mapped_rules(data[keys["keywordmappings"]])
    else:
        document.fail((), "it has no `skills`", 'put the rules in `"skills": {"NAME": {...}}`')


def _mapped_rules(mappings: Any) -> Iterator[tuple[str, Any, Place]]:
    keywords: dict[str, list[str]] = {}
    groups = [mappings]
    for group in groups:
        if isinstance(group, dict):
            groups += group.values()
            for name in entries_of(pick(group, "rules")):
                keywords.setdefault(name, []).extend(entries_of(pick(group, "keywords")))
    return ((name, {"keywords": found}, ()) for name, found in keywords.items())


def normalised(rule: dict[str, Any], document: Document, at: Place) -> dict[str, Any]:
    """A rule with the schema's keys and values. What had to be guessed is a warning."""
    result: dict[str, Any] = _fields(Rule, rule, document, at)
    for key, field in Rule.model_fields.items():
        if _is_model(field.annotation) and isinstance(result.get(field.alias or key, {}), dict):
            # People also put a group's keys directly in the rule.
            group = result.setdefault(field.alias or key, {})
            for name, value in _fields(field.annotation, rule, None, at).items():
                is_list = isinstance(value, list) and isinstance(group.get(name), list)
                group[name] = group[name] + value if is_list else group.get(name, value)
    return result


def _fields(model: Any, data: Any, document: Document | None, at: Place) -> Any:
    if not isinstance(data, dict):
        return data
    fields = {plain_key(str(field.alias)): field for field in model.model_fields.values()}
    result = {}
    for key, value in data.items():
        field = fields.get(plain_key(_SYNONYMS.get(plain_key(key), str(key))))
        if field and value is not None:
            result[field.alias] = _value(field, value, document, (*at, key))
        elif (
            not field and document and (close := get_close_matches(plain_key(key), fields, 1, 0.85))
        ):
            document.warn((*at, key), f"`{key}` is ignored", f"write `{fields[close[0]].alias}`")
    return result


def _value(field: Any, value: Any, document: Document | None, at: Place) -> Any:
    if _is_model(field.annotation):
        return _fields(field.annotation, value, document, at)
    if get_origin(field.annotation) is list:
        entries = value if isinstance(value, list) else [value]
        return [str(e) if isinstance(e, int | float) else e for e in entries if text_of(e)]
    choices = get_args(field.annotation)
    if not choices:
        return value
    choice = text_of(value).lower()
    if field.alias == "priority" and choice.isdecimal():
        choice = next(name for floor, name in _PRIORITY_FLOORS if int(choice[:3]) >= floor)
    elif choice not in choices:
        choice = field.default
    if document and choice != text_of(value).lower():
        cause = f"`{field.alias}` is {text_of(value)[:40]!r}, which is read as `{choice}`"
        document.warn(at, cause, f"use one of {', '.join(choices)}")
    return choice


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)
