"""Keeping a subagent's grades, and putting them on its findings wherever those are shown.

A grade is kept under a fingerprint of its line, so no copy of the words outlives a purge.
"""

from __future__ import annotations

import json

from holdover.continuity import marks
from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.reports.claims import Claim
    from holdover.journal.threads import Thread


def keep_grades(subagent: Thread, claims: list[Claim]) -> None:
    """Save the grades of a subagent's report."""
    grades = {stable_id(claim.text): claim.grade for claim in claims}
    marks.write_mark(subagent, marks.GRADES, json.dumps(grades))


def with_grades(thread: Thread, findings: str) -> str:
    """Findings of one of a session's subagents, each graded line led by its true mark."""
    rows = thread.db.execute(
        "SELECT value FROM thread_marks WHERE name = ?"
        " AND thread IN (SELECT id FROM threads WHERE session = ?) ORDER BY thread DESC LIMIT 50",
        (marks.GRADES, thread.session),
    ).fetchall()
    if not rows:
        return findings
    from holdover.continuity.reports.claims import SYMBOLS, unmarked

    lines = [(line, unmarked(line)[0]) for line in findings.split("\n")]
    prints = [stable_id(words) for _, words in lines]
    # Two subagents may write one line on different evidence: take the report that fits best.
    grades = max((json.loads(row[0]) for row in rows), key=lambda one: len(one.keys() & prints))
    return "\n".join(
        f"{SYMBOLS[grades[mark]]} {words}" if mark in grades else line
        for (line, words), mark in zip(lines, prints, strict=True)
    )
