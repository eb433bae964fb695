"""What a rule's triggers, and a skill's own, make of a prompt."""

from collections.abc import Iterable, Sequence

from holdover.formats.regex import PatternRunner, fold
from holdover.skills.matches import Sign
from holdover.skills.model import Pattern, Rule, Skill
from holdover.skills.phrases import EXACT, TYPO, WORD_FORM, find_phrase, holds
from holdover.skills.prompt import Prompt

# What each sign is worth alone. A verb with its noun says more than a noun.
_INTENT, _PHRASE, _KEYWORD, _HINT = 0.9, 0.8, 0.67, 0.45
_DISCOUNTS = {EXACT: 0.0, WORD_FORM: 0.02, TYPO: 0.06}


def rule_signs(rule: Rule, prompt: Prompt, runner: PatternRunner) -> list[Sign]:
    """The rule's intent patterns and keywords that the prompt has."""
    pattern = first_match(rule.intents, prompt.text, runner)
    signs = [Sign(_INTENT, f"intent pattern `{pattern}`")] if pattern else []
    return signs + _phrase_signs(rule.keywords, prompt, "keyword")


def rule_veto(rule: Rule, prompt: Prompt, runner: PatternRunner) -> str:
    """Why the rule keeps its skill out of this prompt, if it does."""
    if rule.is_switched_off:
        return f"{rule.override} is set"
    for phrase in rule.exclusions:
        if find_phrase(phrase, prompt) in (EXACT, WORD_FORM):
            return f'excluded keyword "{phrase[0]}"'
    pattern = first_match(rule.negatives, prompt.text, runner)
    return f"negative pattern `{pattern}`" if pattern else ""


def own_signs(skill: Skill, prompt: Prompt) -> list[Sign]:
    """The triggers in the skill's own file that the prompt has."""
    triggers = skill.triggers
    situations = [entry["text"] for entry in triggers["situations"] if holds(entry, prompt)]
    return [
        *_phrase_signs(triggers["intents"], prompt, "intent", _INTENT),
        *(Sign(_PHRASE, f'trigger "{text}"') for text in situations),
        *_phrase_signs(triggers["keywords"], prompt, "keyword"),
        *_phrase_signs(triggers["hints"], prompt, "everyday keyword", _HINT),
    ]


def own_veto(skill: Skill, prompt: Prompt) -> str:
    """The skill's `skip_when` condition that holds, if one does."""
    texts = (entry["text"] for entry in skill.triggers["vetoes"] if holds(entry, prompt))
    return next((f'skip_when "{text}"' for text in texts), "")


def first_match(
    patterns: Sequence[Pattern], text: str, runner: PatternRunner, ignore_case: bool = True
) -> str:
    """The first of some compiled patterns that matches, as it was written."""
    folded = fold(text) if patterns else ""
    for pattern in patterns:
        is_possible = all(
            any(map(folded.__contains__, group or [""])) for group in pattern["needles"]
        )
        if is_possible and runner.search(pattern["run"], (), text, ignore_case=ignore_case):
            return pattern["written"]
    return ""


def _phrase_signs(
    phrases: Iterable[list[str]], prompt: Prompt, kind: str, worth: float = 0
) -> list[Sign]:
    signs: dict[tuple[str, ...], Sign] = {}
    for phrase in phrases:
        if how := find_phrase(phrase, prompt):
            full = worth or (_PHRASE if " " in phrase[0] else _KEYWORD)
            reason = f'{kind} "{phrase[0]}"' + ("" if how == EXACT else f" ({how})")
            sign = Sign(full - _DISCOUNTS[how], reason, is_guess=how == TYPO)
            stems = tuple(phrase[1:] or phrase)  # "test" and "testing" are one sign
            if stems not in signs or how == EXACT:
                signs[stems] = sign
    return list(signs.values())
