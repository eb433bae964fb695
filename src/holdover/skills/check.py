"""What `holdover check` asks about skills and their rules."""

import os
import re

from holdover.formats.errors import Fault, FormatError
from holdover.skills.parse import compile_skill, is_yaml_skill, read_source
from holdover.skills.rules_compile import compile_rules

_RULE_KEY = re.compile(r'"(promptTriggers|fileTriggers|enforcement)"|"skills"\s*:\s*\{')
_NAMED_HEADER = re.compile(r"(?is)\s*---\s*\n(?=.{0,2000}\bname\s*:)(?=.{0,2000}\bdescription\s*:)")


def check_file(path: str, text: str) -> tuple[str, list[Fault]] | None:
    """The kind of a skill or rule file and its faults; None for any other file."""
    kind = _kind(os.path.basename(path).lower(), text)
    if kind is None:
        return None
    try:
        if kind == "skill rules":
            return kind, compile_rules(text, path)[1]
        source = read_source(text, path)
        compile_skill(source)
    except FormatError as error:
        return kind, [error.fault]
    return kind, source.document.faults


def _kind(name: str, text: str) -> str | None:
    if name.endswith(".json"):
        is_rules = "skill-rules" in name.replace("_", "-") or _RULE_KEY.search(text)
        return "skill rules" if is_rules and not name.endswith(".schema.json") else None
    if name.endswith((".yaml", ".yml")):
        return "skill" if is_yaml_skill(text) else None
    is_skill = name.endswith("skill.md") or (name.endswith(".md") and _NAMED_HEADER.match(text))
    return "skill" if is_skill else None
