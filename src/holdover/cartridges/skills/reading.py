"""From a skill's text to its compiled form."""

from __future__ import annotations

import os
import re
from typing import Any

from holdover.cartridges.routing.conditions import compile_condition, compile_vetoes
from holdover.cartridges.routing.phrases import compile_phrase
from holdover.cartridges.routing.vocabulary import is_telling, specificity
from holdover.cartridges.routing.weights import Posting, postings_of, without_disclaimers
from holdover.cartridges.skills.markdown_skill import read_markdown_skill
from holdover.cartridges.skills.renderings import renderings_of, stale_modes, summary_of
from holdover.cartridges.skills.skill import STALE
from holdover.cartridges.skills.source import (
    Source,
    entries_of,
    is_on,
    lines_of,
    pick,
    safe_name,
    text_of,
)
from holdover.cartridges.skills.yaml_skill import read_yaml_skill
from holdover.formats.allowance import UNLIMITED, Allowance
from holdover.formats.faults import WARNING, FormatError

_MOST_TRIGGERS = 100
_MOST_NAMED = 8
_LONGEST_ABOUT = 1000
_SKILL_KEY = re.compile(r"""(?im)^[\s{]?\s?["']?(renderings|triggers|tier|content)["']?\s*:""")


def is_yaml_skill(text: str) -> bool:
    """Whether YAML is meant as a skill: folders of skills also hold other data."""
    return bool(_SKILL_KEY.search(text))


def read_source(text: str, path: str, allowance: Allowance = UNLIMITED) -> Source:
    """Read either format, by the file's name. A skill works as long as some text is left."""
    is_yaml = path.lower().endswith((".yaml", ".yml"))
    source = (read_yaml_skill if is_yaml else read_markdown_skill)(text, path, allowance)
    for fault in source.document.faults:
        fault.severity = WARNING
    for mode in stale_modes(source):
        cause = f"the {mode} {STALE}: the skill changed after it was made"
        source.document.warn(("renderings", mode), cause, "run `holdover skills compile`")
    return source


def compile_skill(source: Source) -> tuple[dict[str, Any], list[Posting]]:
    """The data of a `Skill` and the terms by which it is found."""
    data, path = source.document.data, source.document.file
    renderings = renderings_of(source)
    if not renderings["full"]:
        raise FormatError(path, 1, "the skill has no text", "write its instructions")
    situations = _situations(source)
    compiled = {
        "name": source.name,
        "summary": summary_of(source),
        "about": without_disclaimers(source.description or summary_of(source))[:_LONGEST_ABOUT],
        "renderings": renderings,
        "is_core": _is_core(data, path, source.is_markdown),
        "is_manual": is_on(pick(data, "disable-model-invocation")),
        "priority": source.priority,
        "before": _names(pick(data, "sequence", "before")),
        "after": _names(pick(data, "sequence", "after")),
        "related": _names([pick(data, "related"), pick(data, "composition", "uses")]),
        "triggers": _triggers(source, situations),
    }
    cues = [*source.intents, *source.keywords, *situations][:_MOST_TRIGGERS]
    about = [source.description or summary_of(source), *source.topics, *cues]
    return compiled, postings_of(source.name, about, renderings["full"], cues)


def _situations(source: Source) -> list[str]:
    values = (pick(source.document.data, key) for key in ("trigger", "triggers", "when_to_use"))
    return [line for value in values if not isinstance(value, dict) for line in lines_of(value)]


def _triggers(source: Source, situations: list[str]) -> dict[str, Any]:
    skips = lines_of(pick(source.document.data, "skip_when"))[:_MOST_TRIGGERS]
    keywords = source.keywords[:_MOST_TRIGGERS]
    conditions = (compile_condition(line, specificity) for line in situations[:_MOST_TRIGGERS])
    return {
        "intents": [compile_phrase(intent) for intent in source.intents[:_MOST_TRIGGERS]],
        "keywords": [compile_phrase(word) for word in keywords if is_telling(word)],
        "hints": [compile_phrase(word) for word in keywords if not is_telling(word)],
        "situations": [condition for condition in conditions if condition],
        "vetoes": [veto for line in skips for veto in compile_vetoes(line, specificity)],
        "file_patterns": source.file_patterns[:_MOST_TRIGGERS],
    }


def _is_core(data: dict[str, Any], path: str, is_markdown: bool) -> bool:
    tier, scope = (text_of(pick(data, key)).lower() for key in ("tier", "scope"))
    folder = os.path.dirname(os.path.dirname(path) if is_markdown else path)
    is_in_core = os.path.basename(folder).lower() == "core"
    return is_in_core or tier == "core" or (scope == "core" and tier != "untested")


def _names(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        groups = value.values() if isinstance(value, dict) else value
        names = [name for group in groups for name in _names(group)]
    else:
        names = [safe_name(entry.split()[0]) for entry in entries_of(value)]
    return list(dict.fromkeys(filter(None, names)))[:_MOST_NAMED]
