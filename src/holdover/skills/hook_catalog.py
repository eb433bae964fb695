"""The skill catalog as one hook uses it: opened within the hook's time, and acted on."""

from __future__ import annotations

from holdover.hook_context import HookContext, Results
from holdover.skills import history, notices
from holdover.skills.catalog import Catalog
from holdover.skills.discovery import Places
from holdover.skills.matches import LOG, Match
from holdover.skills.model import Folder
from holdover.skills.render import Offers
from holdover.store.settings import INJECT_SKILLS


class HookCatalog:
    """The skills that one hook sees. Use it in a `with` block."""

    def __init__(self, ctx: HookContext, places: Places, folders: list[Folder]) -> None:
        self._ctx, self._places = ctx, places
        self.catalog = Catalog(ctx.workspace.home, folders, ctx.extend)
        self.offers = Offers(self.catalog, ctx.workspace.home)
        self.may_inject = INJECT_SKILLS.of(ctx.workspace.config)

    def __enter__(self) -> HookCatalog:
        self._places.remember("globs", self.catalog.globs())
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.catalog.close(error)

    def report_changes(self) -> Results:
        """Tell the user what is wrong with the skills that were just compiled."""
        return notices.report_changes(self._ctx, self.catalog)

    def act_on(self, match: Match) -> Results:
        """Log, suggest or load a skill, unless the agent has it."""
        ctx, skill = self._ctx, match.skill
        if skill is None:
            return
        if match.is_required:
            history.note(ctx.thread, history.REQUIRED, skill.name)
        if history.is_loaded(ctx.thread, skill):
            return
        if match.action == LOG:
            notices.log_match(ctx, skill.name)
        elif self.may_inject:
            yield self.offers.for_match(match, ctx.workspace.db)
