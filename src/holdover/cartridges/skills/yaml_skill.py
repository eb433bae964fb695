"""Reading a Skill Schema v1.1 file."""

from __future__ import annotations

import os
from typing import Any

from holdover.cartridges.skills.source import Source, entries_of, pick, safe_name, text_of
from holdover.formats.allowance import Allowance
from holdover.formats.faults import FormatError
from holdover.formats.loose_yaml import parse_yaml


def read_yaml_skill(text: str, path: str, allowance: Allowance) -> Source:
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
    return Source(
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
