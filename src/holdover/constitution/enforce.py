"""Enforcing the laws on one tool call. A denial never waits for the database."""

import sqlite3
from collections.abc import Generator

from holdover.constitution.changes import report_edit
from holdover.constitution.denials import record_denial
from holdover.constitution.load import is_news
from holdover.constitution.model import ConstitutionFile, Entry
from holdover.constitution.pending_call import PendingCall
from holdover.constitution.render import constitution_items, soft_violation_item
from holdover.constitution.violations import violation
from holdover.formats.regex import PatternRunner
from holdover.hook_context import Denial, HookContext, Notice, Question, Result, Results
from holdover.journal.log import log
from holdover.packing.items import clip
from holdover.packing.packer import defuse
from holdover.store.settings import INJECT_LAWS

_MOST_DENIALS = 3
_ADVICE = {
    "ask": "It needs the user's approval, which cannot be asked for here. Tell them.",
    "deny": "Do the work within this law. If that cannot be done, tell the user.",
}


def check_call(ctx: HookContext, sources: list[ConstitutionFile]) -> Results:
    """Deny the call, or offer notes on the soft laws that it breaks and the files it touches."""
    event = ctx.event
    if event.call is None:
        return
    call = PendingCall(event.call, event.cwd or event.folder, ctx.workspace.root)
    notes: list[tuple[Entry, str]] = []
    for source in sources:
        notes += yield from _check_file(ctx, source, call)
    if ctx.texts(Denial):
        return
    yield from report_edit(call, sources)
    if call.gap:
        log(ctx.workspace.home, "note", f"A tool call was not fully checked: {call.gap}")
        yield Notice(f"Holdover could not check this call against all the laws: {call.gap}.")
    touched = [
        entry
        for source in sources
        for entry in source.entries
        if entry.paths and any(target.is_in(entry.paths) for target in call.touched)
    ]
    if notes or touched:
        yield from _offer_notes(ctx, sources, notes, touched)


def _check_file(
    ctx: HookContext, source: ConstitutionFile, call: PendingCall
) -> Generator[Result, None, list[tuple[Entry, str]]]:
    """Yield a denial or a question for each law that stops the call, and return the notes."""
    # Each file has its own allowance, so a repository's slow patterns cannot starve the user's.
    runner = PatternRunner()
    notes = []
    checked = [entry for entry in source.entries if entry.check]
    for law in sorted(checked, key=lambda law: law.rank):
        if len(ctx.texts(Denial)) < _MOST_DENIALS and (cause := violation(law, call, runner)):
            if law.effect == "ask" and ctx.host.can_ask:
                yield Question(f"Holdover: {_explain(source, law, cause)}")
            elif law.is_hard:
                advice = _ADVICE[law.effect]
                yield Denial(f"Holdover denied this call. {_explain(source, law, cause)}\n{advice}")
            else:
                notes.append((law, f"This call was allowed. {_explain(source, law, cause)}"))
            if law.is_enforced and not ctx.is_preview:
                record_denial(ctx.workspace, law)
    if runner.timed_out:
        yield from _report_slow_pattern(ctx, source, runner.timed_out[0])
    return notes


def _explain(source: ConstitutionFile, law: Entry, cause: str) -> str:
    strength = "hard" if law.is_hard else "soft"
    why = f"\nWhy: {clip(law.why, 600)}" if law.why else ""
    breaks = f"It breaks the {strength} law [{law.id}] of {source.owner} constitution"
    return defuse(f"{breaks}: {cause}.\nLaw: {clip(law.rule, 1200)}{why}")


def _report_slow_pattern(ctx: HookContext, source: ConstitutionFile, pattern: str) -> Results:
    home = ctx.workspace.home
    problem = f"the pattern {pattern[:80]!r} in {source.compiled.path} was too slow and was skipped"
    log(home, "note", f"At a tool call, {problem}")
    if is_news(home, source.compiled, f"slow {ctx.event.session}"):
        yield Notice(f"Holdover: {problem}. Simplify it, so that its law is enforced.")


def _offer_notes(
    ctx: HookContext,
    sources: list[ConstitutionFile],
    notes: list[tuple[Entry, str]],
    touched: list[Entry],
) -> Results:
    try:
        in_context = ctx.in_context
    except (sqlite3.Error, OSError):  # the delivery reports it; a repeat is better than a gap
        in_context = set()
    is_wanted = INJECT_LAWS.of(ctx.workspace.config)
    arriving = {law for law in touched if is_wanted and law.key not in in_context}
    if notes or arriving:
        arriving -= {law for law, _ in notes}
        yield from (soft_violation_item(law, note) for law, note in notes)
        yield from constitution_items(sources, "compact", arriving.__contains__)
