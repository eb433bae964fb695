"""Grading a report's claims by the journal."""

from __future__ import annotations

from holdover.continuity.reports.claims import GRADES, INFERRED, Claim, claims_in
from holdover.continuity.reports.evidence import Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.threads import Thread
    from holdover.store.workspace import Workspace


def grade_for_session(workspace: Workspace, session: str, report: str) -> list[Claim]:
    """Grade by the session or subagent whose id starts like this."""
    from holdover.continuity.handoffs.sessions import session_named

    return grade(session_named(workspace.db, session), report)


def grade(thread: Thread, report: str) -> list[Claim]:
    """Each claim with its grade. What a session's subagents read or ran counts for it too."""
    claims = claims_in(report)
    if not claims:
        return []
    family = thread.db.execute("SELECT id FROM threads WHERE session = ?", (thread.session,))
    evidence = Evidence(thread.db, [thread.id] if thread.agent else [row[0] for row in family])
    for claim in claims:
        # A test file that is said to pass is proved by running it, not by reading it.
        files = [path for path in claim.files if not (claim.result and "test" in path.lower())]
        findings = [evidence.of_file(path) for path in files]
        findings += [evidence.of_result(claim)] if claim.result else []
        findings = findings or [(INFERRED, "it cites no file or test")]
        findings += [(claim.claimed, "its author's own mark")] if claim.claimed else []
        claim.grade, claim.reason = min(findings, key=lambda finding: GRADES.index(finding[0]))
    return claims
