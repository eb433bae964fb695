"""Evidence for an occurrence: whether it is independent, and fixed or prevented a failure."""

import sqlite3

from holdover.journal import events as kinds
from holdover.journal.commands import simple_commands
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, PASSED, verdict
from holdover.journal.threads import Thread, find_thread
from holdover.memory import model
from holdover.promotion.occurrences import PROCEDURE, REMEDY, Occurrence
from holdover.store.ids import short
from holdover.text.stance import term_of
from holdover.text.terms import terms

_REACH = 200  # calls of each kind
_RUNS_UP_TO = 30  # calls between a failure and its cure
_FEWEST_TERMS = 2


def is_independent(db: sqlite3.Connection, occurrence: Occurrence, group: list[Occurrence]) -> bool:
    """False for what an agent said after Holdover had told it the same."""
    if occurrence.by == model.USER or occurrence.kind == REMEDY:  # a cure is shown by its check
        return True
    others = [other for other in group if other.session != occurrence.session]
    names = {o.source for o in others} | {o.memory.id for o in others if o.memory}
    told = db.execute(
        "SELECT text || output FROM threads CROSS JOIN events ON thread = threads.id"
        " WHERE session = ? AND at <= ? AND (kind = 'injection' OR kind = 'call'"
        " AND (instr(text, 'holdover') OR instr(data, 'holdover')))",
        (occurrence.session, occurrence.at),
    )
    return not any(f"[{short(name)}" in text for (text,) in told for name in names)


def fixed_failure(db: sqlite3.Connection, occurrence: Occurrence) -> bool:
    """Whether a check failed in its session, what it describes was done, and the check passed."""
    if occurrence.kind in (REMEDY, PROCEDURE):
        return occurrence.kind == REMEDY
    thread = find_thread(db, occurrence.session)
    if not thread or len(thread.actions(kinds.CHECK, 2)) < 2:
        return False
    calls = _calls(thread, kinds.CHECK, kinds.SHELL, kinds.EDIT)
    # An agent's claim must follow its proof. The user's correction comes before the cure.
    is_users, said_at = occurrence.by == model.USER, occurrence.at
    failure = None
    for at, call in enumerate(calls):
        outcome = verdict(call) if call.action == kinds.CHECK else ""
        if outcome == FAILED:
            failure = at
        elif outcome == PASSED and failure is not None:
            is_timely = call.at <= said_at or (is_users and calls[failure].at <= said_at)
            if is_timely and _describes(occurrence, calls[failure], calls[failure + 1 : at + 1]):
                return True
            failure = None
    return False


def prevented_failure(db: sqlite3.Connection, occurrence: Occurrence) -> bool:
    """Whether the program that it rules out failed in its session, and then its own worked."""
    chosen, refused = occurrence.stance.wanted.choice, occurrence.stance.refused.choice
    thread = find_thread(db, occurrence.session) if chosen and refused else None
    if not thread:
        return False
    calls = _calls(thread, kinds.SHELL, kinds.CHECK)
    failures = [at for at, call in enumerate(calls) if _has_failed(call) and _runs(call, refused)]
    return any(
        _runs(call, chosen) and call.status == kinds.OK and not _has_failed(call)
        for at in failures
        for call in calls[at + 1 : at + 1 + _RUNS_UP_TO]
    )


def _calls(thread: Thread, *actions: str) -> list[Event]:
    calls = (call for action in actions for call in thread.actions(action, _REACH))
    return sorted(calls, key=lambda call: (call.position, call.seq))


def _has_failed(call: Event) -> bool:
    return call.status == kinds.FAILED or verdict(call) == FAILED


def _runs(call: Event, program: str) -> bool:
    return any(term_of(words[0]) == program for words in simple_commands(call.text))


def _describes(occurrence: Occurrence, failure: Event, cure: list[Event]) -> bool:
    done = " ".join(f"{call.text} {call.data.get('change', '')}" for call in cure)
    said = set(terms(occurrence.claim))
    shared = said & set(terms(done))
    is_new = bool(shared - set(terms(failure.text)))
    return len(cure) <= _RUNS_UP_TO and is_new and len(shared) >= min(_FEWEST_TERMS, len(said) / 2)
