"""One tool call against the laws. A denial never waits for the database."""

from __future__ import annotations

import sqlite3

from holdover.cartridges.constitution.attempts import Attempt
from holdover.cartridges.constitution.enforcement import breach
from holdover.formats.patterns import PatternRunner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.constitution.entries import Entry, Source
    from holdover.moment import Moment

_MOST_DENIALS = 3


def hold_to_laws(moment: Moment, sources: list[Source]) -> None:
    """Deny the call, or offer notes on the soft laws that it breaks and the files it touches."""
    signal = moment.signal
    if signal.call is None:
        return
    attempt = Attempt(signal.call, signal.cwd or signal.folder, moment.workspace.root)
    slips = [slip for source in sources for slip in _judge(moment, source, attempt)]
    if moment.denials:
        return
    touched = [
        entry
        for source in sources
        for entry in source.entries
        if entry.paths and any(target.is_in(entry.paths) for target in attempt.touched)
    ]
    if slips or touched:
        _offer_notes(moment, sources, slips, touched)


def _judge(moment: Moment, source: Source, attempt: Attempt) -> list[tuple[Entry, str]]:
    """Denies for the hard laws that are broken, and returns the soft ones with their notes."""
    # Each file has its own allowance, so a repository's slow patterns cannot starve the user's.
    runner = PatternRunner()
    slips = []
    checked = [entry for entry in source.entries if entry.law.get("check")]
    for law in sorted(checked, key=lambda law: law.rank):
        if len(moment.denials) < _MOST_DENIALS and (cause := breach(law, attempt, runner)):
            if law.is_hard:
                advice = "Do the work within this law. If that cannot be done, tell the user."
                moment.deny(f"Holdover denied this call. {_charge(source, law, cause)}\n{advice}")
            else:
                slips.append((law, f"This call was allowed. {_charge(source, law, cause)}"))
    if runner.timed_out:
        _report_slow_pattern(moment, source, runner.timed_out[0])
    return slips


def _charge(source: Source, law: Entry, cause: str) -> str:
    from holdover.packing.items import clip

    strength = "hard" if law.is_hard else "soft"
    why = f"\nWhy: {clip(law.law['why'], 600)}" if law.law["why"] else ""
    breaks = f"It breaks the {strength} law [{law.id}] of {source.owner} constitution"
    charge = f"{breaks}: {cause}.\nLaw: {clip(law.rule, 1200)}{why}"
    if "<" not in charge:
        return charge
    from holdover.packing.packer import defuse

    return defuse(charge)


def _report_slow_pattern(moment: Moment, source: Source, pattern: str) -> None:
    from holdover.cartridges.constitution.notices import is_news
    from holdover.journal.log import log

    home = moment.workspace.home
    problem = f"the pattern {pattern[:80]!r} in {source.compiled.path} was too slow and was skipped"
    log(home, "note", f"At a tool call, {problem}")
    if is_news(home, source.compiled, f"slow {moment.signal.session}"):
        moment.notify(f"Holdover: {problem}. Simplify it, so that its law is enforced.")


def _offer_notes(
    moment: Moment, sources: list[Source], slips: list[tuple[Entry, str]], touched: list[Entry]
) -> None:
    from holdover.cartridges.constitution.settings import INJECT

    try:
        in_context = moment.in_context
    except (sqlite3.Error, OSError):  # the delivery reports it; a repeat is better than a gap
        in_context = set()
    is_wanted = INJECT.of(moment.workspace.config)
    arriving = {law for law in touched if is_wanted and law.key not in in_context}
    if slips or arriving:
        from holdover.cartridges.constitution.rendering import constitution_items, slip_item

        arriving -= {law for law, _ in slips}
        moment.offer(*(slip_item(law, note) for law, note in slips))
        moment.offer(*constitution_items(sources, "compact", arriving.__contains__))
