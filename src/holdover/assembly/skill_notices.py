"""Telling the user, once, what a hook found wrong with a skill or a rule."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.routing.rules import Rule
    from holdover.cartridges.skills.catalogue import Catalogue
    from holdover.formats.faults import Fault
    from holdover.moment import Moment


def rules_for_hook(moment: Moment, files: list[tuple[str, str | None]]) -> list[Rule]:
    """The rules in force. An error is reported by the hook that first sees the edit."""
    if not files:
        return []
    from holdover.cartridges.routing.rules import Rules

    rules = Rules(moment.workspace.home, files, moment.extend)
    _report(
        moment, [fault for fault in rules.faults if fault.is_error and fault.file in rules.read]
    )
    return rules.in_force


def report_changes(moment: Moment, catalogue: Catalogue) -> None:
    """Report skills that just became unusable or stale, and a backlog of new ones."""
    from holdover.cartridges.skills.skill import STALE

    faults = catalogue.faults(catalogue.recompiled)
    _report(moment, [fault for fault in faults if fault.is_error or STALE in fault.cause])
    if catalogue.waiting > len(catalogue.recompiled) * 3:
        line = (
            f"Holdover has {catalogue.waiting} more skills to read; `holdover index` does it now."
        )
        _once(moment, "backlog", line)


def report_slow(moment: Moment, patterns: list[str]) -> None:
    """Report regular expressions that were given up."""
    line = f"Holdover skipped a skill rule's pattern that takes too long: {patterns[0][:120]}"
    _once(moment, "slow pattern", f"{line}. Simplify it.")


def log_match(moment: Moment, name: str) -> None:
    """All that a `warn` rule does."""
    from holdover.cartridges.skills import history

    history.note(moment.thread, history.LOGGED, name)
    _log(moment, f"The skill {name} applies; its rule only warns")


def _report(moment: Moment, faults: list[Fault]) -> None:
    if faults:
        more = f" ({len(faults) - 1} more: run `holdover doctor`)" if len(faults) > 1 else ""
        _tell(moment, f"Holdover: {str(faults[0])[:400]}{more}")


def _once(moment: Moment, topic: str, line: str) -> None:
    from holdover.cartridges.skills import history

    if topic not in history.noted(moment.thread, history.NOTIFIED, ever=True):
        history.note(moment.thread, history.NOTIFIED, topic)
        _tell(moment, line)


def _tell(moment: Moment, line: str) -> None:
    _log(moment, line)
    moment.notify("".join(filter(str.isprintable, line)))


def _log(moment: Moment, line: str) -> None:
    from holdover.journal.log import log

    if not moment.is_preview:
        log(moment.workspace.home, "note", line)
