"""Parsing a SKILL.md or a Skill Schema v1.1 file, and compiling the skill in it."""

import os
import re
from typing import Any

from holdover.formats.errors import WARNING, FormatError
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.markdown import parse_sections
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.formats.yaml import parse_yaml
from holdover.skills.model import STALE, SkillData, Triggers
from holdover.skills.phrases import compile_condition, compile_phrase, compile_vetoes
from holdover.skills.renderings import renderings_of, stale_modes, summary_of
from holdover.skills.source import (
    OPENING_CHARACTERS,
    SkillSource,
    entries_of,
    is_on,
    lines_of,
    pick,
    safe_name,
    text_of,
)
from holdover.skills.term_weights import Posting, postings_of, without_disclaimers
from holdover.text.common_words import is_distinctive, specificity

_MOST_TRIGGERS = 100
_MOST_NAMED = 8
_LONGEST_ABOUT = 1000
_SKILL_KEY = re.compile(r"""(?im)^[\s{]?\s?["']?(renderings|triggers|tier|content)["']?\s*:""")


def is_yaml_skill(text: str) -> bool:
    """Whether YAML is meant as a skill: folders of skills also hold other data."""
    return bool(_SKILL_KEY.search(text))


def read_source(text: str, path: str, allowance: TimeLimit = UNLIMITED) -> SkillSource:
    """Read either format, by the file's name. A skill works as long as some text is left."""
    is_yaml = path.lower().endswith((".yaml", ".yml"))
    source = (read_yaml_skill if is_yaml else read_markdown_skill)(text, path, allowance)
    for fault in source.document.faults:
        fault.severity = WARNING
    for mode in stale_modes(source):
        cause = f"the {mode} {STALE}: the skill changed after it was made"
        source.document.warn(("renderings", mode), cause, "run `holdover skills compile`")
    return source


def compile_skill(source: SkillSource) -> tuple[SkillData, list[Posting]]:
    """The data of a `Skill` and the terms by which it is found."""
    data, path = source.document.data, source.document.file
    renderings = renderings_of(source)
    if not renderings["full"]:
        raise FormatError(path, 1, "the skill has no text", "write its instructions")
    situations = _situations(source)
    compiled: SkillData = {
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


def read_markdown_skill(text: str, path: str, allowance: TimeLimit) -> SkillSource:
    """The skill in a file. Without a name it takes its folder's, as hosts do."""
    header, body, _ = parse_front_matter(text, path, allowance)
    data = header.data
    name = safe_name(text_of(pick(data, "name")))
    if not name:
        name = safe_name(os.path.basename(os.path.dirname(os.path.abspath(path))))
        header.warn((), "it has no `name`, so its folder's is used", "add one to the front matter")
    description = text_of(pick(data, "description"))
    if not description:
        description = _first_paragraph(body)
        header.warn((), "it has no `description`", "say in the front matter when to use the skill")
    return SkillSource(
        header,
        name,
        description,
        body.strip(),
        is_markdown=True,
        topics=entries_of(pick(data, "tags")),
        keywords=entries_of(pick(data, "keywords")),
    )


def read_yaml_skill(text: str, path: str, allowance: TimeLimit) -> SkillSource:
    """The skill in a file, with its `content` and `constraints` written out as Markdown."""
    document = parse_yaml(text, path, allowance=allowance)
    data = document.data
    if not isinstance(data, dict):
        raise FormatError(path, 1, "it has no keys", "give it a `name` and `renderings`")
    name = safe_name(text_of(pick(data, "name") or pick(data, "id")))
    if not name:
        name = safe_name(os.path.splitext(os.path.basename(path))[0])
        document.warn((), "it has no `name`, so the file's is used", "add one")
    description = pick(data, "description")
    short, full = (text_of(pick(description, key)) for key in ("short", "full"))
    triggers = pick(data, "triggers")
    return SkillSource(
        document,
        name,
        f"{short}\n{full}".strip() or text_of(description),
        "\n".join(_outline(data)).strip(),
        summary=short,
        priority=_number(pick(triggers, "budget", "priority")),
        topics=entries_of(pick(data, "classification", "domain")),
        intents=entries_of(pick(triggers, "hard", "intents")),
        keywords=entries_of(pick(triggers, "soft", "keywords")),
        file_patterns=entries_of(pick(triggers, "hard", "file_patterns")),
    )


def _situations(source: SkillSource) -> list[str]:
    values = (pick(source.document.data, key) for key in ("trigger", "triggers", "when_to_use"))
    return [line for value in values if not isinstance(value, dict) for line in lines_of(value)]


def _triggers(source: SkillSource, situations: list[str]) -> Triggers:
    skips = lines_of(pick(source.document.data, "skip_when"))[:_MOST_TRIGGERS]
    keywords = source.keywords[:_MOST_TRIGGERS]
    conditions = (compile_condition(line, specificity) for line in situations[:_MOST_TRIGGERS])
    return {
        "intents": [compile_phrase(intent) for intent in source.intents[:_MOST_TRIGGERS]],
        "keywords": [compile_phrase(word) for word in keywords if is_distinctive(word)],
        "hints": [compile_phrase(word) for word in keywords if not is_distinctive(word)],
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


def _first_paragraph(body: str) -> str:
    sections = parse_sections(body[:OPENING_CHARACTERS])
    blocks = (block for section in sections for block in section.blocks)
    paragraph = next((block.text for block in blocks if block.kind == "paragraph"), "")
    return paragraph or next((section.title for section in sections if section.title), "")


def _number(value: Any) -> float:
    return float(value) if text_of(value).replace(".", "", 1).isdecimal() else 0


def _outline(data: dict[str, Any]) -> list[str]:
    content = pick(data, "content")
    parts = dict(content) if isinstance(content, dict) else {}
    parts |= {key: pick(data, "constraints", key) for key in ("requires", "forbids")}
    lines = [] if isinstance(content, dict) or not content else _bullets(content)
    for title, value in parts.items():
        if value:
            entries = _steps(value) if title.lower() == "steps" else _bullets(value)
            lines += ["", f"## {title.replace('_', ' ').capitalize()}", *entries]
    return lines


def _steps(steps: Any) -> list[str]:
    if not isinstance(steps, list):
        return _bullets(steps)
    lines = []
    for number, step in enumerate(steps, 1):
        action = text_of(pick(step, "action"))
        lines.append(f"{number}. {action or text_of(step)}".replace("\n", "\n   "))
        if action:
            rest = {k: v for k, v in step.items() if k.lower() not in ("name", "action")}
            lines += _bullets(rest, "   ")
    return lines


def _bullets(value: Any, indent: str = "") -> list[str]:
    if isinstance(value, list):
        return [line for entry in value for line in _bullet("", entry, indent)]
    if isinstance(value, dict):
        return [line for key, entry in value.items() for line in _bullet(f"{key}: ", entry, indent)]
    return [text_of(value)]


def _bullet(label: str, value: Any, indent: str) -> list[str]:
    if not isinstance(value, dict | list):
        return [f"{indent}- {label}{text_of(value)}".replace("\n", f"\n{indent}  ")]
    if not label:
        return _bullets(value, indent)
    return [f"{indent}- {label.strip()}", *_bullets(value, indent + "  ")]
