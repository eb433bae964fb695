"""Grading a report's claims by what the journal shows was read or run.

A grade is kept under a hash of its line, so no copy of the words outlives a purge.
"""

import json
import sqlite3

from holdover.journal import events as kinds
from holdover.journal import marks
from holdover.journal.commands import FILE_READERS, checks_in, simple_commands
from holdover.journal.events import Event
from holdover.journal.test_results import UNKNOWN, is_check, is_test_run, verdict
from holdover.journal.threads import Thread, session_named
from holdover.session.claims import SYMBOLS, Claim, Grade, claims_in, parse_mark
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

_MOST_CALLS = 3_000


class Evidence:
    """The calls of some threads. Each method gives a grade and the reason for it."""

    def __init__(self, db: sqlite3.Connection, threads: list[int]) -> None:
        rows = db.execute(
            "SELECT * FROM events WHERE thread IN (SELECT value FROM json_each(?))"
            " AND kind = 'call' AND state = 'live' ORDER BY at DESC, position DESC LIMIT ?",
            (str(threads), _MOST_CALLS),
        )
        calls = [Event.from_row(row) for row in rows][::-1]
        worked = [call for call in calls if call.status == kinds.OK]
        self.read = {_slashed(path) for call in worked for path in _files_read(call)}
        # Another agent's say-so is no evidence, nor is the name of a file that was looked for.
        seen = [call for call in worked if call.action not in (kinds.DELEGATE, kinds.TODO)]
        self.seen = "\n".join(_slashed(_mentions(call)) for call in seen)
        self.checks = [call for call in calls if is_check(call) and call.status != kinds.REFUSED]
        self.last_edit = max((c.at for c in worked if c.action == kinds.EDIT), default=0.0)

    def of_file(self, cited: str) -> tuple[Grade, str]:
        """Read, only seen in some output, or neither."""
        path = _slashed(cited).removeprefix("./")
        if any(_is_same(path, known) for known in self.read):
            return Grade.VERIFIED, f"{cited} was read"
        if any(lead + path in f"\n{self.seen}" for lead in "/\n '\"") or self._seen_relative(path):
            return Grade.INFERRED, f"{cited} turned up in a search or a command, and was not read"
        return Grade.UNCERTAIN, f"{cited} was never opened"

    def of_result(self, claim: Claim) -> tuple[Grade, str]:
        """Whether the last check that can be meant ended as is claimed."""
        is_about_tests = bool(claim.tests) or any(w in claim.text.lower() for w in ("test", "spec"))
        runs = [call for call in self.checks if is_test_run(call) or not is_about_tests]
        names = claim.tests or [path.rpartition("/")[2] for path in claim.files if "test" in path]
        naming = [run for run in runs if any(name in run.text + run.output for name in names)]
        if not runs:
            return Grade.UNCERTAIN, "no such check was run"
        run = (naming or runs)[-1]
        command, result = _last_check(run), verdict(run)
        if result == UNKNOWN:
            return Grade.INFERRED, f"`{command}` ran, and its result is not known"
        if result != claim.result:
            return Grade.UNCERTAIN, f"`{command}` {result}"
        if names and not naming:
            return Grade.INFERRED, f"`{command}` {result}, without naming {names[0]}"
        if run.at < self.last_edit:
            return Grade.INFERRED, f"`{command}` {result}, and files were edited after it"
        return Grade.VERIFIED, f"`{command}` {result}"

    def _seen_relative(self, path: str) -> bool:
        """A report gives whole paths where a search printed them from the project's root."""
        return path.startswith("/") and "/".join(path.split("/")[-2:]) in self.seen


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
    lines = [(line, parse_mark(line).text) for line in findings.split("\n")]
    prints = [stable_id(words) for _, words in lines]
    # Two subagents may write one line on different evidence: take the report that fits best.
    grades = max((json.loads(row[0]) for row in rows), key=lambda one: len(one.keys() & prints))
    return "\n".join(
        f"{SYMBOLS[grades[mark]]} {words}" if mark in grades else line
        for (line, words), mark in zip(lines, prints, strict=True)
    )


def grade_for_session(workspace: Workspace, session: str, report: str) -> list[Claim]:
    """Grade by the session or subagent whose id starts like this."""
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
        findings = findings or [(Grade.INFERRED, "it cites no file or test")]
        findings += [(claim.claimed, "its author's own mark")] if claim.claimed else []
        claim.grade, claim.reason = min(findings, key=lambda found: list(Grade).index(found[0]))
    return claims


def _last_check(run: Event) -> str:
    return " ".join((checks_in(run.text) or [[run.text]])[-1])[:60]


def _files_read(call: Event) -> list[str]:
    if call.action in (kinds.READ, kinds.EDIT):
        return call.paths
    if call.action not in (kinds.SHELL, kinds.CHECK):
        return []
    return [
        word for words in simple_commands(call.text) if words[0] in FILE_READERS for word in words
    ]


def _mentions(call: Event) -> str:
    ran = call.text if call.action in (kinds.SHELL, kinds.CHECK) and call.output else ""
    return "\n".join([ran, *call.paths, call.output])


def _slashed(text: str) -> str:
    return text.replace("\\", "/")


def _is_same(cited: str, known: str) -> bool:
    known = known.removeprefix("./")
    return f"/{known}".endswith(f"/{cited}") or cited.endswith(f"/{known}") or cited == known
