"""One tool call against the laws. A denial never waits for the database."""

from __future__ import annotations

import sqlite3
from collections.abc import Generator

from holdover.constitution.load import is_news
from holdover.constitution.model import ConstitutionFile, Entry
from holdover.constitution.render import constitution_items, slip_item
from holdover.constitution.violations import PendingCall, violation
from holdover.formats.regex import PatternRunner
from holdover.hook_context import (
    Denial,
    HookContext,
    Notice,
    Result,
    Results,
)
from holdover.journal.log import log
from holdover.packing.items import clip
from holdover.packing.packer import defuse
from holdover.store.settings import INJECT_LAWS

_MOST_DENIALS = 3


def hold_to_laws(ctx: HookContext, sources: list[ConstitutionFile]) -> Results:
    """Deny the call, or offer notes on the soft laws that it breaks and the files it touches."""
    hook_event = ctx.event
    if hook_event.call is None:
        return
    attempt = PendingCall(hook_event.call, hook_event.cwd or hook_event.folder, ctx.workspace.root)
    slips: list[tuple[Entry, str]] = []
    for source in sources:
        slips += yield from _judge(ctx, source, attempt)
    if ctx.texts(Denial):
        return
    touched = [
        entry
        for source in sources
        for entry in source.entries
        if entry.paths and any(target.is_in(entry.paths) for target in attempt.touched)
    ]
    if slips or touched:
        yield from _offer_notes(ctx, sources, slips, touched)


def _judge(
    ctx: HookContext, source: ConstitutionFile, attempt: PendingCall
) -> Generator[Result, None, list[tuple[Entry, str]]]:
    """Yield a denial for each hard law that is broken, and return the soft ones with notes."""
    # Each file has its own allowance, so a repository's slow patterns cannot starve the user's.
    runner = PatternRunner()
    slips = []
    checked = [entry for entry in source.entries if entry.law.get("check")]
    for law in sorted(checked, key=lambda law: law.rank):
        if len(ctx.texts(Denial)) < _MOST_DENIALS and (cause := violation(law, attempt, runner)):
            if law.is_hard:
                advice = "Do the work within this law. If that cannot be done, tell the user."
                yield Denial(f"Holdover denied this call. {_charge(source, law, cause)}\n{advice}")
            else:
                slips.append((law, f"This call was allowed. {_charge(source, law, cause)}"))
    if runner.timed_out:
        yield from _report_slow_pattern(ctx, source, runner.timed_out[0])
    return slips


def _charge(source: ConstitutionFile, law: Entry, cause: str) -> str:
    strength = "hard" if law.is_hard else "soft"
    why = f"\nWhy: {clip(law.law['why'], 600)}" if law.law["why"] else ""
    breaks = f"It breaks the {strength} law [{law.id}] of {source.owner} constitution"
    charge = f"{breaks}: {cause}.\nLaw: {clip(law.rule, 1200)}{why}"
    return defuse(charge)


def _report_slow_pattern(ctx: HookContext, source: ConstitutionFile, pattern: str) -> Results:
    home = ctx.workspace.home
    problem = f"the pattern {pattern[:80]!r} in {source.compiled.path} was too slow and was skipped"
    log(home, "note", f"At a tool call, {problem}")
    if is_news(home, source.compiled, f"slow {ctx.event.session}"):
        yield Notice(f"Holdover: {problem}. Simplify it, so that its law is enforced.")


def _offer_notes(
    ctx: HookContext,
    sources: list[ConstitutionFile],
    slips: list[tuple[Entry, str]],
    touched: list[Entry],
) -> Results:
    try:
        in_context = ctx.in_context
    except (sqlite3.Error, OSError):  # the delivery reports it; a repeat is better than a gap
        in_context = set()
    is_wanted = INJECT_LAWS.of(ctx.workspace.config)
    arriving = {law for law in touched if is_wanted and law.key not in in_context}
    if slips or arriving:
        arriving -= {law for law, _ in slips}
        yield from (slip_item(law, note) for law, note in slips)
        yield from constitution_items(sources, "compact", arriving.__contains__)
