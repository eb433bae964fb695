"""How far a session's work got, judged by its todos and by what really ran.

What the agent says is no evidence, and a merge outranks a check that failed before it.
"""

from holdover.handoffs.model import Fields
from holdover.journal import events as kinds
from holdover.journal import test_results
from holdover.journal.events import Event
from holdover.packing.items import clip
from holdover.session.checks import rerun_command
from holdover.session.closing_words import announced_steps, closing_question
from holdover.session.state import WorkingState
from holdover.session.todos import Todo

_NEARLY_ALL = 0.8
_HALF = 0.5
_SAVING = ("git commit", "git push", "gh pr create", "glab mr create")
_MERGING = ("pr merge", "mr merge", "merge_pull_request")
_A_QUICK_LOOK = 3  # calls


class Progress:
    """The state, outcome, verification and next steps of one session."""

    def __init__(self, state: WorkingState) -> None:
        self.state, thread = state, state.thread
        self.check = _telling_check(state)
        self.verdict = test_results.verdict(self.check) if self.check else test_results.UNKNOWN
        own = [effect for effect in state.side_effects if not effect.call.copy]
        merges = [effect.call for effect in own if effect.name.endswith(_MERGING)]
        self.saves = [e.call for e in own if e.name in _SAVING or e.call in merges]
        # A merge outranks a check that failed before it.
        is_merged = bool(merges and self.check and merges[-1].at > self.check.at)
        self.failing = self.verdict == test_results.FAILED and not is_merged
        self.is_stale = bool(self.check and state.edited_after(self.check))
        self.last_edit = max(
            (call.position for call in thread.actions(kinds.EDIT, 1)), default=None
        )
        self.todos = self._current_todos()
        self.open = [todo for todo in self.todos if todo.is_open]
        self.answer = thread.latest(kinds.ANSWER)[0].text if state.is_answered else ""
        self.question = closing_question(self.answer)
        self.announced = announced_steps(self.answer)

    def current_state(self) -> str:
        """Planning, implementing, testing, blocked or complete."""
        state = self.state
        if self.blockers() and not self.failing:
            return "blocked"
        if self._is_complete():
            return "complete"
        if not state.edited_files and not state.side_effects and not self.check:
            return "planning"
        is_checked = self.check and not self.is_stale
        return "testing" if self.failing or (is_checked and not self.open) else "implementing"

    def outcome(self) -> str:
        """UNKNOWN unless todos, a test result, a commit, a push or a merge say otherwise."""
        is_fresh = not self.is_stale
        if self.todos:
            share = 1 - len(self.open) / len(self.todos)
            if self.failing and is_fresh:
                return "PARTIAL_MINUS" if share >= _HALF else "FAILED"
            if share == 1 and not self.failing:
                return "SUCCEEDED"
            return "PARTIAL_PLUS" if share >= _NEARLY_ALL else "PARTIAL_MINUS"
        is_answered = self.state.is_answered
        if self.saves and (not is_answered or (self.failing and is_fresh)):
            return "PARTIAL_MINUS"
        is_judged = is_fresh and is_answered and bool(self.state.edited_files)
        if self._is_shipped() or (is_judged and self.verdict == test_results.PASSED):
            return "PARTIAL_PLUS" if self.announced or self.failing else "SUCCEEDED"
        if is_judged and self.failing:
            return "FAILED"
        return "PARTIAL_PLUS" if self.saves else "UNKNOWN"

    def verification(self) -> Fields:
        """The last test or build, and whether it still covers the code."""
        if not self.check or self.verdict == test_results.UNKNOWN:
            return {"status": "unverified"}
        status = "partially_verified" if self.is_stale else "verified"
        status = "needs_review" if self.verdict == test_results.FAILED else status
        description = clip(rerun_command(self.check, self.state.thread.root), 70)
        description += " (before the last edits)" * self.is_stale
        evidence = {"type": f"test_{self.verdict}", "description": description}
        return {"status": status, "evidence": [evidence]}

    def blockers(self) -> list[str]:
        """A failing check, and an error that the session ended on and could not get past."""
        found = []
        if self.check and self.failing and not self.is_stale:
            found.append(f"Failing: {test_results.diagnostic_line(self.check) or self.check.text}")
        last = [call.id for call in self.state.thread.latest(kinds.CALL)]
        for failure in self.state.failures:
            if failure.call.id in last:
                found.append(f"{clip(failure.call.text, 50)} failed: {failure.message}")
        return found

    def next_steps(self) -> list[str]:
        """Open todos, else what the agent said comes next, and what the evidence calls for."""
        steps = self.open_todos() or list(self.announced)
        if not self.state.is_answered and not self.open:
            steps.append("Finish the last request; the session stopped in the middle of it")
        if self.check and (self.failing or (self.is_stale and not self._is_shipped())):
            aim = "Make this pass" if self.failing else "Check the last edits"
            steps.append(f"{aim}: {rerun_command(self.check, self.state.thread.root)}")
        return steps

    def open_todos(self) -> list[str]:
        """The open todos, each with a warning if the list has long gone untouched."""
        age = self.state.todos_age
        note = f" (listed {age} requests ago; may be done)" if age else ""
        return [todo.text + note for todo in self.open]

    def default_step(self) -> str:
        """For unfinished work that names no step."""
        if self.question:
            return "Act on the user's answer to the open question"
        if self.state.edited_files and not self._is_shipped():
            return "Review the edits, which this session did not commit"
        return "Go on from the last answer"

    def _current_todos(self) -> list[Todo]:
        """A finished list says nothing about work that was asked for after it."""
        todos = [todo for todo in self.state.todos if todo.status != "cancelled"]
        if todos and not any(todo.is_open for todo in todos) and self.last_edit:
            closed = self.state.thread.actions(kinds.TODO, 1)[0].position
            if any(closed < prompt.position < self.last_edit for prompt in self.state.prompts):
                return []
        return todos

    def _is_shipped(self) -> bool:
        return bool(self.saves) and not self.state.edited_after(self.saves[-1])

    def _is_complete(self) -> bool:
        if self.open or self.failing or self.announced or not self.state.is_answered:
            return False
        if self.todos:
            return True
        if self.state.edited_files or self.saves:
            return self._is_shipped() and not self.question
        calls = self.state.thread.latest(kinds.CALL, _A_QUICK_LOOK + 1)
        return not (self.question or self.state.plan) and len(calls) <= _A_QUICK_LOOK


def _telling_check(state: WorkingState) -> Event | None:
    """A failure that stands, else the last check. A linter that passes says less than tests."""
    failed = [call for call in state.checks if test_results.verdict(call) == test_results.FAILED]
    if standing := [call for call in failed if not state.edited_after(call)]:
        return standing[-1]
    last = state.last_check
    if not last or test_results.verdict(last) == test_results.FAILED:
        return last
    edited = max((call.position for call in state.thread.actions(kinds.EDIT, 1)), default=-1)
    since = [call for call in state.thread.actions(kinds.CHECK, 6) if call.position > edited]
    tests = [call for call in (*since, last) if test_results.is_test_run(call)]
    return tests[-1] if tests else last
