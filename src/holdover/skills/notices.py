"""Telling the user, once, what a hook found wrong with a skill or a rule."""

from holdover.formats.errors import Fault
from holdover.hook_context import HookContext, Notice, Results
from holdover.journal.log import log
from holdover.skills import history
from holdover.skills.catalog import Catalog
from holdover.skills.model import STALE, SourceFile
from holdover.skills.rules import Rules


def rules_for_hook(ctx: HookContext, files: list[SourceFile]) -> Rules:
    """The rules in these files, compiled within the hook's time."""
    return Rules(ctx.workspace.home, files, ctx.extend)


def report_rule_faults(ctx: HookContext, rules: Rules) -> Results:
    """Report errors in a rules file, in the hook that first sees the edit."""
    return _report(ctx, [f for f in rules.faults if f.is_error and f.file in rules.read])


def report_changes(ctx: HookContext, catalog: Catalog) -> Results:
    """Report skills that just became unusable or stale, and a backlog of new ones."""
    faults = catalog.faults(catalog.recompiled)
    yield from _report(ctx, [fault for fault in faults if fault.is_error or STALE in fault.cause])
    if catalog.waiting > len(catalog.recompiled) * 3:
        line = f"Holdover has {catalog.waiting} more skills to read; `holdover index` does it now."
        yield from _once(ctx, "backlog", line)


def report_slow(ctx: HookContext, patterns: list[str]) -> Results:
    """Report regular expressions that were given up."""
    if not patterns:
        return
    line = f"Holdover skipped a skill rule's pattern that takes too long: {patterns[0][:120]}"
    yield from _once(ctx, "slow pattern", f"{line}. Simplify it.")


def log_match(ctx: HookContext, name: str) -> None:
    """All that a `warn` rule does."""
    history.note(ctx.thread, history.LOGGED, name)
    _log(ctx, f"The skill {name} applies; its rule only warns")


def _report(ctx: HookContext, faults: list[Fault]) -> Results:
    if faults:
        more = f" ({len(faults) - 1} more: run `holdover doctor`)" if len(faults) > 1 else ""
        yield from _tell(ctx, f"Holdover: {str(faults[0])[:400]}{more}")


def _once(ctx: HookContext, topic: str, line: str) -> Results:
    if topic not in history.noted(ctx.thread, history.NOTIFIED, ever=True):
        history.note(ctx.thread, history.NOTIFIED, topic)
        yield from _tell(ctx, line)


def _tell(ctx: HookContext, line: str) -> Results:
    _log(ctx, line)
    yield Notice("".join(filter(str.isprintable, line)))


def _log(ctx: HookContext, line: str) -> None:
    if not ctx.is_preview:
        log(ctx.workspace.home, "note", line)
