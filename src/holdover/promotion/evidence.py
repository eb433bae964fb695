"""What the journal shows of a sighting: whether it is independent, and averted a failure."""

from __future__ import annotations

import sqlite3

from holdover.journal import events as kinds
from holdover.journal.commands import simple_commands
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, PASSED, verdict
from holdover.journal.threads import find_thread
from holdover.memory import model
from holdover.promotion.occurrences import PROCEDURE, REMEDY, Occurrence
from holdover.store.ids import short
from holdover.text.rule_cues import term_of
from holdover.text.terms import terms

_REACH = 200  # calls of each kind
_RUNS_UP_TO = 30  # calls between a failure and its cure
_FEWEST_TERMS = 2


def is_independent(db: sqlite3.Connection, sighting: Occurrence, group: list[Occurrence]) -> bool:
    """False for what an agent said after Holdover had told it the same."""
    if sighting.by == model.USER or sighting.sort == REMEDY:  # a cure is shown by its check
        return True
    others = [other for other in group if other.session != sighting.session]
    names = {o.source for o in others} | {o.memory.id for o in others if o.memory}
    told = db.execute(
        "SELECT text || output FROM threads CROSS JOIN events ON thread = threads.id"
        " WHERE session = ? AND at <= ? AND (kind = 'injection' OR kind = 'call'"
        " AND (instr(text, 'holdover') OR instr(data, 'holdover')))",
        (sighting.session, sighting.at),
    )
    return not any(f"[{short(name)}" in text for (text,) in told for name in names)


def fixed_failure(db: sqlite3.Connection, sighting: Occurrence) -> bool:
    """Whether a check failed in its session, what it describes was done, and the check passed."""
    if sighting.sort in (REMEDY, PROCEDURE):
        return sighting.sort == REMEDY
    if sighting.memory and sighting.memory.by == model.HOLDOVER:
        return sighting.memory.type == model.ERROR_FIX
    thread = find_thread(db, sighting.session)
    checks = thread.actions(kinds.CHECK, _REACH) if thread else []
    if not thread or len(checks) < 2:
        return False
    calls = checks + thread.actions(kinds.SHELL, _REACH) + thread.actions(kinds.EDIT, _REACH)
    calls.sort(key=lambda call: (call.position, call.seq))
    # An agent's claim must follow its proof. The user's correction comes before the cure.
    is_users = sighting.by == model.USER
    failure = None
    for at, call in enumerate(calls):
        outcome = verdict(call) if call.action == kinds.CHECK else ""
        if outcome == FAILED:
            failure = at
        elif outcome == PASSED and failure is not None:
            is_timely = call.at <= sighting.at or (is_users and calls[failure].at <= sighting.at)
            if is_timely and _describes(sighting, calls[failure], calls[failure + 1 : at + 1]):
                return True
            failure = None
    return False


def prevented_failure(db: sqlite3.Connection, sighting: Occurrence) -> bool:
    """Whether the program that it rules out failed in its session, and then its own worked."""
    chosen, refused = sighting.stance.wanted.choice, sighting.stance.refused.choice
    thread = find_thread(db, sighting.session) if chosen and refused else None
    if not thread:
        return False
    calls = thread.actions(kinds.SHELL, _REACH) + thread.actions(kinds.CHECK, _REACH)
    calls.sort(key=lambda call: (call.position, call.seq))
    failures = [at for at, call in enumerate(calls) if _has_failed(call) and _runs(call, refused)]
    return any(
        _runs(call, chosen) and call.status == kinds.OK and not _has_failed(call)
        for at in failures
        for call in calls[at + 1 : at + 1 + _RUNS_UP_TO]
    )


def _has_failed(call: Event) -> bool:
    return call.status == kinds.FAILED or verdict(call) == FAILED


def _runs(call: Event, program: str) -> bool:
    return any(term_of(words[0]) == program for words in simple_commands(call.text))


def _describes(sighting: Occurrence, failure: Event, cure: list[Event]) -> bool:
    done = " ".join(f"{call.text} {call.data.get('change', '')}" for call in cure)
    said = set(terms(sighting.text))
    shared = said & set(terms(done))
    is_new = bool(shared - set(terms(failure.text)))
    return len(cure) <= _RUNS_UP_TO and is_new and len(shared) >= min(_FEWEST_TERMS, len(said) / 2)
