"""The router: from a prompt to the skills that it calls for, layer by layer."""

from collections.abc import Sequence

from holdover.formats.regex import PatternRunner
from holdover.skills import scoring
from holdover.skills.catalog import Catalog, standing_of
from holdover.skills.matches import LOAD, LOG, SUGGEST, Match, Sign
from holdover.skills.model import WARN, Rule, Skill
from holdover.skills.prompt import Prompt
from holdover.skills.triggers import own_signs, own_veto, rule_signs, rule_veto
from holdover.store import settings
from holdover.store.workspace import Workspace
from holdover.text.stems import stem

_LEAST_WORTH_NOTING = 0.3
_UTILITY_SHIFT = 0.1
_TERMS_SHOWN = 6


class Routing:
    """The evidence about one prompt."""

    def __init__(self, catalog: Catalog, rules: Sequence[Rule], text: str) -> None:
        self._catalog, self._rules, self._prompt = catalog, rules, Prompt(text)
        self._matches: dict[str, Match] = {}
        self._runner = PatternRunner()
        self._apply_rules()
        self._apply_relevance()

    @property
    def timed_out(self) -> list[str]:
        """The patterns that took too long, as they were written."""
        patterns = (p for rule in self._rules for p in (*rule.intents, *rule.negatives))
        return [p["written"] for p in patterns if p["run"] in self._runner.timed_out]

    def match_for(self, skill: Skill) -> Match:
        """The skill's match, begun with what its own triggers and its rule say."""
        if skill.name not in self._matches:
            match = self._matches[skill.name] = Match(skill.name, skill)
            match.rule = self._rule_of(skill)
            match.veto = self._veto(match.rule) if match.rule else ""
            if any(skill.triggers.values()):
                match.signs += own_signs(skill, self._prompt)
                match.veto = match.veto or own_veto(skill, self._prompt)
            if skill.is_manual:
                match.veto = "disable-model-invocation is set"
        return self._matches[skill.name]

    def decide(self, workspace: Workspace, limit: int | None = None) -> list[Match]:
        """Every match, best first, each with its action."""
        config = workspace.config
        matches = [match for match in self._matches.values() if match.signs]
        least = settings.ROUTING_SUGGEST_FROM.of(config)
        strong = [m for m in matches if not m.veto and (m.is_required or m.confidence >= least)]
        if len(strong) > 1:
            strong.sort(key=lambda match: _rank(match, workspace))
        room = limit or settings.ROUTING_MAX_SKILLS.of(config)
        for match in strong:
            if match.rule and match.rule.enforcement == WARN:
                match.action = LOG
            elif room > 0 or match.is_required:
                room -= 1
                match.action = (
                    LOAD if match.confidence > settings.ROUTING_LOAD_ABOVE.of(config) else SUGGEST
                )
        weak = [match for match in matches if match not in strong]
        return strong + sorted(weak, key=lambda match: -match.confidence)

    def _apply_rules(self) -> None:
        for rule in self._rules:
            if signs := rule_signs(rule, self._prompt, self._runner):
                skill = self._catalog.find(rule.skill, for_user=rule.is_users)
                match = self.match_for(skill) if skill else self._missing(rule)
                if match.rule is rule or not self._veto(rule):
                    match.signs += signs
                    is_certain = not all(sign.is_guess for sign in signs)
                    match.is_required |= rule.blocks_after_prompt and is_certain

    def _rule_of(self, skill: Skill) -> Rule | None:
        """The first rule for a skill, which is the user's where a repository has one too."""
        keys, named = skill.file.aliases(), self._catalog.file_named
        rules = (rule for rule in self._rules if rule.key in keys)
        return next((r for r in rules if named(r.skill, for_user=r.is_users) is skill.file), None)

    def _veto(self, rule: Rule) -> str:
        return rule_veto(rule, self._prompt, self._runner)

    def _missing(self, rule: Rule) -> Match:
        match = self._matches.setdefault(rule.skill, Match(rule.skill, None))
        match.rule, match.veto = rule, "no such skill is installed"
        return match

    def _apply_relevance(self) -> None:
        best = 0.0
        for hit in scoring.relevant(self._catalog, self._prompt):
            worth = scoring.confidence(hit.score, max(best, hit.score))
            is_notable = worth >= _LEAST_WORTH_NOTING
            skill = self._catalog.skill(hit.file) if is_notable or hit.is_cued else None
            if skill:
                match = self.match_for(skill)
                if is_notable:
                    reason = f"shared words: {self._as_words(hit.terms[:_TERMS_SHOWN])}"
                    match.signs.append(Sign(worth, reason, is_guess=True))
                best = best if match.veto else max(best, hit.score)

    def _as_words(self, terms: list[str]) -> str:
        starts = tuple(term[:2] for term in terms)  # a long prompt is not worth stemming whole
        typed = {stem(word): word for word in self._prompt.words if word.startswith(starts)}
        return ", ".join(typed.get(term, term) for term in terms)


def _rank(match: Match, workspace: Workspace) -> tuple[bool, float, bool, float, str]:
    utility = standing_of(workspace.db, match.name).utility
    return (
        not match.is_required,
        -match.confidence - _UTILITY_SHIFT * utility,
        not (match.rule and match.rule.is_guardrail),
        -match.skill.priority if match.skill else 0,
        match.name,
    )
