"""Constitutions in hooks: telling the agent the laws, and holding its tool calls to them."""

from collections.abc import Generator

from holdover.constitution.changes import report_changed_checks, report_deletion
from holdover.constitution.enforce import check_call
from holdover.constitution.load import fault_notice, in_force, last_in_force
from holdover.constitution.model import ConstitutionFile, edition, editions_in
from holdover.constitution.render import briefing
from holdover.hook_context import HookContext, HookTimeout, Notice, Result, Results
from holdover.hosts.registry import holdover_command
from holdover.store.settings import INJECT_LAWS

# Without more time, a busy machine would start reading an edit at every hook and never finish.
_SECONDS_AFTER_AN_EDIT = 3
_SECONDS_FOR_LATER_HANDLERS = 1


def offer_laws(ctx: HookContext) -> Results:
    """Offer the constitution, unless the agent has it as it is now."""
    sources = yield from _sources(ctx)
    if not sources:
        return
    yield from _report_faults(ctx, sources)
    if not INJECT_LAWS.of(ctx.workspace.config):
        return
    if edition(sources, editions_in(ctx.in_context)) not in ctx.in_context:
        command = f"{holdover_command(ctx.workspace.home)} constitution show --mode full"
        hint = f"Read them with the load_constitution tool or `{command}`."
        yield from briefing(sources, ctx.in_context, hint)


def enforce_laws(ctx: HookContext) -> Results:
    """Deny a call that breaks a hard law, and deliver the laws of the files that it touches."""
    try:
        sources = yield from _sources(ctx)
    except (Exception, HookTimeout):  # too slow, or a library is broken: the old laws hold
        yield from _check(ctx, last_in_force(ctx.workspace))
        yield Notice("Holdover could not read an edited constitution. Run `holdover index`.")
        raise
    yield from _check(ctx, sources)
    yield from _report_faults(ctx, sources)


def _sources(ctx: HookContext) -> Generator[Result, None, list[ConstitutionFile]]:
    """Return the constitutions in force, after notices of the checks that have been lifted."""
    before: list[ConstitutionFile] = []

    def on_change() -> None:
        ctx.extend(_SECONDS_AFTER_AN_EDIT)
        before[:] = before or last_in_force(ctx.workspace)

    sources = in_force(ctx.workspace, on_change)
    if not ctx.is_preview:
        yield from report_changed_checks(before, sources)
        yield from report_deletion(ctx.workspace)
    return sources


def _check(ctx: HookContext, sources: list[ConstitutionFile]) -> Results:
    if not sources:
        return
    try:
        yield from check_call(ctx, sources)
    except HookTimeout:  # which must not cancel the user's rules on skills
        yield Notice("Holdover ran out of time checking a call, and skipped some of the laws.")
        ctx.extend(_SECONDS_FOR_LATER_HANDLERS)
    if ctx.time_left() <= 0:  # where there is no alarm
        ctx.extend(_SECONDS_FOR_LATER_HANDLERS)


def _report_faults(ctx: HookContext, sources: list[ConstitutionFile]) -> Results:
    for source in sources:
        if source.compiled.faults and not ctx.is_preview:
            home, session = ctx.workspace.home, ctx.event.session
            if notice := fault_notice(home, session, source.compiled):
                yield Notice(notice)
