"""Constitutions in hooks: telling the agent the laws, and holding its tool calls to them."""

from __future__ import annotations

from holdover.cartridges.constitution.sources import in_force, last_in_force

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.constitution.entries import Source
    from holdover.moment import Moment

# Without more time, a busy machine would start reading an edit at every hook and never finish.
_SECONDS_AFTER_AN_EDIT = 3
_SECONDS_FOR_LATER_STEPS = 1


def at_start(moment: Moment) -> None:
    """Offer the constitution, unless the agent has it as it is now."""
    sources = _sources(moment)
    if not sources:
        return
    from holdover.cartridges.constitution.entries import edition, editions_in
    from holdover.cartridges.constitution.settings import INJECT

    _report_faults(moment, sources)
    if not INJECT.of(moment.workspace.config):
        return
    if edition(sources, editions_in(moment.in_context)) not in moment.in_context:
        from holdover.cartridges.constitution.briefing import briefing
        from holdover.hosts.shell import holdover_command

        command = f"{holdover_command(moment.workspace.home)} constitution show --mode full"
        hint = f"Read them with the load_constitution tool or `{command}`."
        moment.offer(*briefing(sources, moment.in_context, hint))


at_restore = at_subagent = at_prompt = at_start


def at_tool(moment: Moment) -> None:
    """Deny a call that breaks a hard law, and deliver the laws of the files that it touches."""
    try:
        sources = _sources(moment)
    except BaseException:  # the hook's time ran out, or a library is broken: the old laws hold
        _hold_to(moment, last_in_force(moment.workspace))
        moment.notify("Holdover could not read an edited constitution. Run `holdover index`.")
        raise
    _hold_to(moment, sources)
    _report_faults(moment, sources)


def _sources(moment: Moment) -> list[Source]:
    return in_force(moment.workspace, lambda: moment.extend(_SECONDS_AFTER_AN_EDIT))


def _hold_to(moment: Moment, sources: list[Source]) -> None:
    if not any(e.law and (e.paths or e.law["check"]) for one in sources for e in one.entries):
        return
    from holdover.assembly.law_gate import hold_to_laws

    try:
        hold_to_laws(moment, sources)
    except Exception:
        raise
    except BaseException:  # the hook's alarm, which must not cancel the user's rules on skills
        moment.notify("Holdover ran out of time checking a call, and skipped some of the laws.")
        moment.extend(_SECONDS_FOR_LATER_STEPS)
    if moment.time_left() <= 0:  # where there is no alarm
        moment.extend(_SECONDS_FOR_LATER_STEPS)


def _report_faults(moment: Moment, sources: list[Source]) -> None:
    for source in sources:
        if source.compiled.faults and not moment.is_preview:
            from holdover.cartridges.constitution.notices import fault_notice

            home, session = moment.workspace.home, moment.signal.session
            if notice := fault_notice(home, session, source.compiled):
                moment.notify(notice)
