"""From a prompt to the skills that it calls for, layer by layer."""

from __future__ import annotations

from holdover.cartridges.routing import relevance, settings
from holdover.cartridges.routing.matches import LOAD, LOG, SUGGEST, Match, Sign
from holdover.cartridges.routing.prompt import Prompt
from holdover.cartridges.skills.standing import standing_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from holdover.cartridges.routing.rules import Rule
    from holdover.cartridges.skills.catalogue import Catalogue
    from holdover.cartridges.skills.skill import Skill
    from holdover.store.workspace import Workspace

_LEAST_WORTH_NOTING = 0.3
_UTILITY_SHIFT = 0.1
_TERMS_SHOWN = 6


class Routing:
    """The evidence about one prompt. `timed_out` has the patterns that ran too long."""

    def __init__(self, catalogue: Catalogue, rules: Sequence[Rule], text: str) -> None:
        self.timed_out: list[str] = []
        self._catalogue, self._rules, self._prompt = catalogue, rules, Prompt(text)
        self._matches: dict[str, Match] = {}
        self._rule_vetoes: dict[str, str] = {}
        self._rule_of: dict[str, Rule] = {}
        if rules:
            self._apply_rules()
        self._apply_relevance()

    def match_for(self, skill: Skill) -> Match:
        """The skill's match, begun with what its own triggers and its rule say."""
        if skill.name not in self._matches:
            match = self._matches[skill.name] = Match(skill.name, skill)
            match.rule = self._rule_of.get(skill.name)
            match.veto = self._rule_vetoes.get(skill.name, "")
            if any(skill.triggers.values()):
                from holdover.cartridges.routing.triggers import own_signs, own_veto

                match.signs += own_signs(skill, self._prompt)
                match.veto = match.veto or own_veto(skill, self._prompt)
            if skill.is_manual:
                match.veto = "disable-model-invocation is set"
        return self._matches[skill.name]

    def decide(self, workspace: Workspace, limit: int | None = None) -> list[Match]:
        """Every match, best first, each with its action."""
        config = workspace.config
        matches = [match for match in self._matches.values() if match.signs]
        least = settings.SUGGEST_FROM.of(config)
        strong = [m for m in matches if not m.veto and (m.is_required or m.confidence >= least)]
        if len(strong) > 1:
            strong.sort(key=lambda match: _rank(match, workspace))
        room = limit or settings.MAX_SKILLS.of(config)
        for match in strong:
            if match.rule and match.rule.enforcement == "warn":
                match.action = LOG
            elif room > 0 or match.is_required:
                room -= 1
                match.action = (
                    LOAD if match.confidence > settings.LOAD_ABOVE.of(config) else SUGGEST
                )
        weak = [match for match in matches if match not in strong]
        return strong + sorted(weak, key=lambda match: -match.confidence)

    def _apply_rules(self) -> None:
        from holdover.cartridges.routing.triggers import rule_signs, rule_veto
        from holdover.formats.patterns import PatternRunner

        runner = PatternRunner()
        found = []
        for rule in self._rules:
            signs, veto = (
                rule_signs(rule, self._prompt, runner),
                rule_veto(rule, self._prompt, runner),
            )
            file = self._catalogue.file_named(rule.skill, for_user=rule.is_users)
            if file and file.name not in self._rule_of:
                self._rule_of[file.name], self._rule_vetoes[file.name] = rule, veto
            if signs:
                found.append((rule, signs, veto, file and self._catalogue.skill(file)))
        for rule, signs, veto, skill in found:
            match = self.match_for(skill) if skill else self._missing(rule)
            if match.rule is rule or not veto:
                match.signs += signs
                match.is_required |= rule.blocks_after_prompt and not all(s.is_guess for s in signs)
        slow = (p for rule in self._rules for p in (*rule.intents, *rule.negatives))
        self.timed_out = [p["written"] for p in slow if p["run"] in runner.timed_out]

    def _missing(self, rule: Rule) -> Match:
        match = self._matches.setdefault(rule.skill, Match(rule.skill, None))
        match.rule, match.veto = rule, "no such skill is installed"
        return match

    def _apply_relevance(self) -> None:
        best = 0.0
        for hit in relevance.relevant(self._catalogue, self._prompt):
            worth = relevance.confidence(hit.score, max(best, hit.score))
            is_notable = worth >= _LEAST_WORTH_NOTING
            skill = self._catalogue.skill(hit.file) if is_notable or hit.is_cued else None
            if skill:
                match = self.match_for(skill)
                if is_notable:
                    reason = f"shared words: {self._as_typed(hit.terms)}"
                    match.signs.append(Sign(worth, reason, is_guess=True))
                best = best if match.veto else max(best, hit.score)

    def _as_typed(self, terms: list[str]) -> str:
        single = [term for term in terms if " " not in term][:_TERMS_SHOWN]
        typed = dict(zip(*self._prompt.words_and_stems()[::-1], strict=True))
        return ", ".join(typed.get(term, term) for term in single)


def _rank(match: Match, workspace: Workspace) -> tuple[bool, float, bool, float, str]:
    utility = standing_of(workspace.db, match.name).utility
    return (
        not match.is_required,
        -match.confidence - _UTILITY_SHIFT * utility,
        not (match.rule and match.rule.is_guardrail),
        -match.skill.priority if match.skill else 0,
        match.name,
    )
