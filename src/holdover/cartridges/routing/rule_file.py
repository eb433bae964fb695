"""Compiling a skill-rules.json. A faulty rule or pattern is left out, and the others work."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from holdover.cartridges.routing.dialects import normalised, written_rules
from holdover.cartridges.routing.intents import compile_intent, compile_pattern
from holdover.cartridges.routing.phrases import compile_phrase
from holdover.cartridges.routing.schema import Rule
from holdover.cartridges.skills.source import safe_name
from holdover.formats.allowance import UNLIMITED, Allowance
from holdover.formats.document import Document, Place
from holdover.formats.faults import Fault, has_error
from holdover.formats.located_json import parse_json
from holdover.formats.validation import validate

_LONGEST_MESSAGE = 2000


def compile_rules(
    text: str, path: str, allowance: Allowance = UNLIMITED
) -> tuple[dict[str, Any] | None, list[Fault]]:
    """The rules by skill name, or None if there is an error and no rule; and the faults."""
    document = parse_json(text, path)
    rules = {}
    for name, written, at in written_rules(document):
        allowance.check()
        if name.startswith(("_", "$", "//")) and not isinstance(written, dict):
            continue  # JSON has no comments, so people use keys
        if not safe_name(name):
            document.fail(at, "this rule names no skill", "give it the skill's name")
            continue
        data = normalised(written, document, at) if isinstance(written, dict) else written
        if rule := validate(Rule, data, document, at):
            rules[safe_name(name)] = _compiled(rule, _Patterns(document, at, allowance))
    faults = sorted(document.faults, key=lambda fault: fault.line)
    return None if has_error(faults) and not rules else rules, faults


class _Patterns:
    def __init__(self, document: Document, at: Place, allowance: Allowance) -> None:
        self._document, self._at, self._allowance = document, at, allowance

    def compile(self, patterns: list[str], how: Callable[[str], Any], *place: str) -> list[Any]:
        compiled = []
        for index, pattern in enumerate(patterns):
            self._allowance.check()
            try:
                compiled.append(how(pattern))
            except ValueError as error:
                cause, _, cure = str(error).rpartition("; ")
                self._document.fail((*self._at, *place, index), cause, cure)
        return compiled


def _compiled(rule: Rule, patterns: _Patterns) -> dict[str, Any]:
    """Only what is set: hooks parse this on every prompt and edit."""
    prompt, files, skip = rule.prompt_triggers, rule.file_triggers, rule.skip_conditions
    contents = patterns.compile(
        files.content_patterns, compile_pattern, "fileTriggers", "contentPatterns"
    )
    # Without its content patterns a rule would match far more files than its author meant.
    is_whole = bool(contents) or not files.content_patterns
    compiled = {
        "enforcement": rule.enforcement,
        "priority": rule.priority,
        "is_guardrail": rule.type == "guardrail",
        "is_always_active": rule.always_active,
        "keywords": [compile_phrase(keyword) for keyword in dict.fromkeys(prompt.keywords)],
        "exclusions": [compile_phrase(keyword) for keyword in prompt.keyword_exclusions],
        "intents": patterns.compile(
            prompt.intent_patterns, compile_intent, "promptTriggers", "intentPatterns"
        ),
        "negatives": patterns.compile(
            prompt.negative_patterns, compile_intent, "promptTriggers", "negativePatterns"
        ),
        "has_file_triggers": bool(files.path_patterns or files.content_patterns),
        "paths": (files.path_patterns or (["*"] if contents else [])) if is_whole else [],
        "excluded_paths": files.path_exclusions,
        "contents": contents,
        "is_create_only": files.create_only,
        "message": rule.block_message.replace("\\n", "\n")[:_LONGEST_MESSAGE],
        "is_once_a_session": skip.session_skill_used,
        "markers": skip.file_markers,
        "override": skip.env_override,
    }
    return {key: value for key, value in compiled.items() if value}
