"""Compiling skill-rules.json in its many spellings. A faulty rule or pattern is left out."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from holdover.formats.document import Document, Place
from holdover.formats.errors import Fault, has_error
from holdover.formats.json_reader import parse_json
from holdover.formats.regex import fold
from holdover.formats.regex_analysis import check_length, needles_of
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.formats.validation import validate
from holdover.skills import rules_schema
from holdover.skills.model import Pattern, Rule
from holdover.skills.phrases import compile_phrase
from holdover.skills.prompt import as_typed
from holdover.skills.source import entries_of, pick, plain_key, safe_name, text_of

_LONGEST_MESSAGE = 2000

_SYNONYMS = {
    "triggers": "promptTriggers",
    "alwaysactivate": "alwaysActive",
    "excludepatterns": "negativePatterns",
    "filepatterns": "pathPatterns",
}
_PRIORITY_FLOORS = ((90, "critical"), (70, "high"), (40, "medium"), (0, "low"))

_EDGE = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
_WORD_END = r"(?:e?s|e|d|y|ies|ly|[a-z]?(?:ed|ing|[eo]rs?)|(?:at)?ions?|ments?)?" + _EDGE
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\.[*+]\??(?!\+)|.", re.DOTALL)
# Most parts are a word or a choice of words, which is much quicker to read than a pattern.
_PLAIN = re.compile(r"[\w '/-]{0,100}|\([\w '/|-]{1,500}\)")
# Comments, verbose mode and POSIX classes, which would swallow what is added to a pattern.
_AS_WRITTEN = re.compile(r"\(\?(?:#|\w*x)|\[:")
_FLAGS = re.compile(r"\(\?[a-z]+\)")


class _Patterns:
    def __init__(self, document: Document, at: Place, allowance: TimeLimit) -> None:
        self._document, self._at, self._allowance = document, at, allowance

    def compile(
        self, patterns: list[str], how: Callable[[str], Pattern], *at: str
    ) -> list[Pattern]:
        compiled = []
        for index, pattern in enumerate(patterns):
            self._allowance.check()
            try:
                compiled.append(how(pattern))
            except ValueError as error:
                cause, _, cure = str(error).rpartition("; ")
                self._document.fail((*self._at, *at, index), cause, cure)
        return compiled


def compile_rules(
    text: str, path: str, allowance: TimeLimit = UNLIMITED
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
        if rule := validate(rules_schema.Rule, data, document, at):
            rules[safe_name(name)] = _compiled(rule, _Patterns(document, at, allowance))
    faults = sorted(document.faults, key=lambda fault: fault.line)
    return None if has_error(faults) and not rules else rules, faults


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


def normalised(rule: dict[str, Any], document: Document, at: Place) -> dict[str, Any]:
    """A rule with the schema's keys and values. What had to be guessed is a warning."""
    result: dict[str, Any] = _fields(rules_schema.Rule, rule, document, at)
    for key, field in rules_schema.Rule.model_fields.items():
        if _is_model(field.annotation) and isinstance(result.get(field.alias or key, {}), dict):
            # People also put a group's keys directly in the rule.
            group = result.setdefault(field.alias or key, {})
            for name, value in _fields(field.annotation, rule, None, at).items():
                is_list = isinstance(value, list) and isinstance(group.get(name), list)
                group[name] = group[name] + value if is_list else group.get(name, value)
    return result


def compile_pattern(pattern: str) -> Pattern:
    """A pattern that is run as written. Raises ValueError("cause; cure") for a bad one."""
    return {"written": pattern, "run": pattern, "needles": [needles_of(pattern)]}


def compile_intent(pattern: str) -> Pattern:
    """A pattern whose parts keep to whole words: `add.*form` spares "address the platform"."""
    check_length(pattern)
    pattern = as_typed(pattern)
    if _AS_WRITTEN.search(pattern):
        return compile_pattern(pattern)
    flags = _FLAGS.match(pattern)
    prefix = flags[0] if flags else ""
    tokens = _TOKEN.findall(pattern.removeprefix(prefix))
    parts = _parts(tokens)
    is_plain = parts and not prefix and all(map(_PLAIN.fullmatch, parts))
    needles = [] if is_plain and len(parts) < 10 else [needles_of(pattern)]
    bounded = "".join(f"{_WORD_END}{token}{_EDGE}" if _is_gap(token) else token for token in tokens)
    run = f"{prefix}{_EDGE}(?:{bounded}){_WORD_END}"
    return {"written": pattern, "run": run, "needles": needles + list(map(_needles, parts))}


def _compiled(rule: rules_schema.Rule, patterns: _Patterns) -> dict[str, Any]:
    """Only what is set: hooks parse this on every prompt and edit."""
    prompt, files, skip = rule.prompt_triggers, rule.file_triggers, rule.skip_conditions
    contents = patterns.compile(
        files.content_patterns, compile_pattern, "fileTriggers", "contentPatterns"
    )
    # Without its content patterns a rule would match far more files than its author meant.
    is_whole = bool(contents) or not files.content_patterns
    compiled = Rule(
        enforcement=rule.enforcement,
        priority=rule.priority,
        is_guardrail=rule.type == "guardrail",
        is_always_active=rule.always_active,
        keywords=[compile_phrase(keyword) for keyword in dict.fromkeys(prompt.keywords)],
        exclusions=[compile_phrase(keyword) for keyword in prompt.keyword_exclusions],
        intents=patterns.compile(
            prompt.intent_patterns, compile_intent, "promptTriggers", "intentPatterns"
        ),
        negatives=patterns.compile(
            prompt.negative_patterns, compile_intent, "promptTriggers", "negativePatterns"
        ),
        has_file_triggers=bool(files.path_patterns or files.content_patterns),
        paths=(files.path_patterns or (["*"] if contents else [])) if is_whole else [],
        excluded_paths=files.path_exclusions,
        contents=contents,
        is_create_only=files.create_only,
        message=rule.block_message.replace("\\n", "\n")[:_LONGEST_MESSAGE],
        is_once_a_session=skip.session_skill_used,
        markers=skip.file_markers,
        override=skip.env_override,
    )
    return {key: value for key, value in compiled._asdict().items() if value}


def _mapped_rules(mappings: Any) -> Iterator[tuple[str, Any, Place]]:
    keywords: dict[str, list[str]] = {}
    groups = [mappings]
    for group in groups:
        if isinstance(group, dict):
            groups += group.values()
            for name in entries_of(pick(group, "rules")):
                keywords.setdefault(name, []).extend(entries_of(pick(group, "keywords")))
    return ((name, {"keywords": found}, ()) for name, found in keywords.items())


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


def _needles(part: str) -> list[str]:
    if _PLAIN.fullmatch(part):
        return fold(part).strip("()").split("|")
    try:
        return needles_of(part)
    except ValueError:
        return []  # a part that refers to a group in another cannot stand alone


def _is_gap(token: str) -> bool:
    return token.startswith((".*", ".+"))


def _parts(tokens: list[str]) -> list[str]:
    """What stands between the outermost gaps, if every match needs all of it."""
    parts, depth = [""], 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "|":
            return []
        if depth == 0 and _is_gap(token):
            parts.append("")
        else:
            parts[-1] += token
    return parts if len(parts) > 1 else []
