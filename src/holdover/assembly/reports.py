"""Asking subagents to mark their claims, and holding the marks against the journal."""

from __future__ import annotations

from holdover.continuity import marks, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.threads import Thread
    from holdover.moment import Moment
    from holdover.packing.items import Item

_REQUEST = (
    "In your report, mark each claim about a file or a test: ✓ VERIFIED (you read or ran it), "
    "? INFERRED (from a search) or ✗ UNCERTAIN."
)
_MOST_CORRECTIONS = 5


def at_subagent(moment: Moment) -> None:
    """Ask for the marks."""
    if settings.CLAIMS.of(moment.workspace.config):
        from holdover.packing.items import STATE, Item, Section

        moment.offer(Item("mark claims", "notes", Section("", 0.5), STATE, [_REQUEST]))


def at_restore(moment: Moment) -> None:
    """A subagent that is compacted loses the request with the rest."""
    if moment.signal.agent:
        at_subagent(moment)


def at_report(moment: Moment) -> None:
    """Grade a subagent's report as it finishes."""
    from holdover.continuity.reports.grades import keep_grades
    from holdover.continuity.reports.grading import grade
    from holdover.journal.threads import find_thread

    subagent = moment.thread
    claims = grade(subagent, _report_of(subagent)) if subagent.agent else []
    if not claims:
        return
    keep_grades(subagent, claims)
    parent = find_thread(subagent.db, subagent.session)
    if parent and any(claim.is_downgraded for claim in claims):
        waiting = marks.read_mark(parent, marks.DOWNGRADED).split()
        marks.write_mark(parent, marks.DOWNGRADED, " ".join([*waiting, subagent.agent]))


def at_prompt(moment: Moment) -> None:
    """Tell the parent of false marks, since no text can be added when a subagent finishes."""
    thread = moment.thread
    if not (waiting := marks.read_mark(thread, marks.DOWNGRADED)):
        return
    marks.write_mark(thread, marks.DOWNGRADED, "")
    if settings.CLAIMS.of(moment.workspace.config):
        moment.offer(*_corrections(thread, waiting.split()))


def _report_of(subagent: Thread) -> str:
    return "".join(answer.text for answer in subagent.latest("answer"))


def _corrections(parent: Thread, agents: list[str]) -> list[Item]:
    from holdover.continuity.reports.claims import SYMBOLS
    from holdover.continuity.reports.grading import grade
    from holdover.journal.threads import find_thread
    from holdover.packing.items import STATE, Item, Section, clip

    section = Section("Marked ✓ by a subagent, without evidence in its record", 9, fenced=True)
    lines = [
        f"- {SYMBOLS[claim.grade]} {clip(claim.text, 160)} ({claim.reason})"
        for agent in dict.fromkeys(agents)
        if (subagent := find_thread(parent.db, parent.session, agent))
        for claim in grade(subagent, _report_of(subagent))
        if claim.is_downgraded and (claim.files or claim.result)
    ]
    return [
        Item(f"claim {agents[-1]} {number}", "claims", section, STATE, [line])
        for number, line in enumerate(lines[:_MOST_CORRECTIONS])
    ]
