"""What a hook says about skills, at a start and with a prompt."""

from __future__ import annotations

from functools import cached_property

from holdover.cartridges.routing.settings import INJECT
from holdover.cartridges.skills.catalogue import Catalogue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.routing.matches import Match
    from holdover.cartridges.routing.rules import Rule
    from holdover.cartridges.skills.folders import Folder
    from holdover.cartridges.skills.offers import Offers
    from holdover.cartridges.skills.places import Places
    from holdover.moment import Moment


class SkillHook:
    """The skills as one hook sees them. Use it in a `with` block."""

    def __init__(self, moment: Moment, places: Places, folders: list[Folder]) -> None:
        self._moment, self._places = moment, places
        self.catalogue = Catalogue(moment.workspace.home, folders, moment.extend)
        self.may_inject = INJECT.of(moment.workspace.config)

    def __enter__(self) -> SkillHook:
        if self.catalogue.changed:
            from holdover.assembly.skill_notices import report_changes

            report_changes(self._moment, self.catalogue)
        self._places.remember("globs", self.catalogue.globs())
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.catalogue.close(error)

    @cached_property
    def offers(self) -> Offers:
        """What puts the skills into words."""
        from holdover.cartridges.skills.offers import Offers

        return Offers(self.catalogue, self._moment.workspace.home)

    def introduce(self) -> None:
        """Offer the core skills, and to a session's own agent the overview."""
        if not self.may_inject:
            return
        core = self.catalogue.core(self._rules(self._places.rule_files()))
        # `offers` is touched only when there is something to say: it imports several modules.
        self._moment.offer(*(self.offers.core(skill) for skill in core))
        has_unlisted = not all(file.is_listed for file in self.catalogue.by_id.values())
        if has_unlisted and not self._moment.signal.agent:
            self._moment.offer(*self.offers.overview(without={skill.name for skill in core}))

    def route(self, prompt: str) -> None:
        """Offer what the prompt calls for. A typed `/name` has made the choice already."""
        from holdover.cartridges.routing.matches import NOTHING, in_sequence
        from holdover.cartridges.routing.router import Routing

        if self.catalogue.recompiled and self.may_inject:  # an edited core skill does not wait
            self._moment.offer(*map(self.offers.core, self.catalogue.core([])))
        if prompt.startswith("/") and self._note_typed(prompt.split(None, 1)[0]):
            return
        files = self._places.rule_files()
        if any(within for _, within in files):
            self._arm_blocks(self._rules([file for file in files if not file[1]]), prompt)
        routing = Routing(self.catalogue, self._rules(files), prompt)
        matches = routing.decide(self._moment.workspace)
        for match in in_sequence([match for match in matches if match.action != NOTHING]):
            self.act_on(match)
        if routing.timed_out:
            from holdover.assembly.skill_notices import report_slow

            report_slow(self._moment, routing.timed_out)

    def act_on(self, match: Match) -> None:
        """Log, suggest or load a skill, unless the agent has it."""
        from holdover.cartridges.routing.matches import LOG
        from holdover.cartridges.skills import history

        moment, skill = self._moment, match.skill
        if skill is None:
            return
        if match.is_required:
            history.note(moment.thread, history.REQUIRED, skill.name)
        if history.is_loaded(moment.thread, skill):
            return
        if match.action == LOG:
            from holdover.assembly.skill_notices import log_match

            log_match(moment, skill.name)
        elif self.may_inject:
            moment.offer(self.offers.for_match(match, moment.workspace.db))

    def _arm_blocks(self, users_rules: list[Rule], prompt: str) -> None:
        """The user's blocks are settled before a repository's rules can use up the hook's time."""
        from holdover.cartridges.routing.router import Routing
        from holdover.cartridges.skills import history

        if blocks := [rule for rule in users_rules if rule.blocks_after_prompt]:
            for match in Routing(self.catalogue, blocks, prompt).decide(self._moment.workspace):
                if match.is_required and not match.veto:
                    history.note(self._moment.thread, history.REQUIRED, match.name)

    def _note_typed(self, command: str) -> bool:
        from holdover.cartridges.skills import history

        file = self.catalogue.file_named(command)
        if file and file.is_listed:
            history.note(self._moment.thread, history.LOADED, file.name)
        return bool(file and file.is_listed)

    def _rules(self, files: list[tuple[str, str | None]]) -> list[Rule]:
        if not files:
            return []
        from holdover.assembly.skill_notices import rules_for_hook

        return rules_for_hook(self._moment, files)
