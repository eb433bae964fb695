"""Skills at a session's start and with a prompt. `enforce` has their part in the tool gate."""

from holdover.hook_context import HookContext, Results
from holdover.skills import history
from holdover.skills.discovery import Places
from holdover.skills.hook_catalog import HookCatalog
from holdover.skills.matches import NOTHING, in_sequence
from holdover.skills.model import Rule, SourceFile
from holdover.skills.notices import report_rule_faults, report_slow, rules_for_hook
from holdover.skills.router import Routing


def introduce_skills(ctx: HookContext) -> Results:
    """Offer the core skills, and to a session's own agent an overview of those the host hides."""
    places = Places(ctx.workspace, ask_hosts=False)
    if not (folders := places.folders(ctx.host)):
        return
    with HookCatalog(ctx, places, folders) as skills:
        yield from skills.report_changes()
        if not skills.may_inject:
            return
        rules = rules_for_hook(ctx, places.rule_files())
        yield from report_rule_faults(ctx, rules)
        core = skills.catalog.core(rules.in_force)
        yield from map(skills.offers.core, core)
        has_unlisted = not all(file.is_listed for file in skills.catalog.by_id.values())
        if has_unlisted and not ctx.event.agent:
            yield from skills.offers.overview(without={skill.name for skill in core})


def route_prompt(ctx: HookContext) -> Results:
    """Load or suggest the skills that the prompt calls for."""
    places, prompt = Places(ctx.workspace, ask_hosts=False), ctx.event.prompt
    if not prompt or not (folders := places.folders(ctx.host)):
        return
    with HookCatalog(ctx, places, folders) as skills:
        yield from skills.report_changes()
        if skills.catalog.recompiled and skills.may_inject:  # an edited core skill does not wait
            yield from map(skills.offers.core, skills.catalog.core([]))
        typed = prompt.startswith("/") and skills.catalog.file_named(prompt.split(None, 1)[0])
        if typed and typed.is_listed:  # the user has made the choice already
            history.note(ctx.thread, history.LOADED, typed.name)
        else:
            yield from _route(ctx, skills, places.rule_files())


def _route(ctx: HookContext, skills: HookCatalog, files: list[SourceFile]) -> Results:
    # The user's blocks are settled before a repository's rules can use up the hook's time.
    if any(file.within for file in files):
        own = rules_for_hook(ctx, [file for file in files if not file.within])
        yield from report_rule_faults(ctx, own)
        _arm_blocks(ctx, skills, own.in_force)
    rules = rules_for_hook(ctx, files)
    yield from report_rule_faults(ctx, rules)
    routing = Routing(skills.catalog, rules.in_force, ctx.event.prompt)
    matches = [match for match in routing.decide(ctx.workspace) if match.action != NOTHING]
    for match in in_sequence(matches):
        yield from skills.act_on(match)
    yield from report_slow(ctx, routing.timed_out)


def _arm_blocks(ctx: HookContext, skills: HookCatalog, rules: list[Rule]) -> None:
    if blocks := [rule for rule in rules if rule.blocks_after_prompt]:
        for match in Routing(skills.catalog, blocks, ctx.event.prompt).decide(ctx.workspace):
            if match.is_required and not match.veto:
                history.note(ctx.thread, history.REQUIRED, match.name)
