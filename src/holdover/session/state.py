"""A thread's working state, derived from the journal. Each part is read when first asked for."""

import os
from functools import cached_property

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.side_effects import SideEffect, side_effects_of
from holdover.journal.test_results import is_check, is_test_run
from holdover.journal.threads import Thread
from holdover.session.failures import Failure, open_failures
from holdover.session.instructions import Instruction, all_instructions
from holdover.session.todos import Todo, current_todos

_MOST_PROMPTS = 120  # more than any hook can carry
_MOST_SIDE_EFFECTS = 150
_MOST_TOUCHES = 1_000
_OPENING = 5
_GREETING = 12  # characters
_BRIEF = 160  # characters; a longer message explains itself
_BARE = 30
_FORGOTTEN = 3  # requests


class WorkingState:
    """What a conversation was doing. Lists are oldest first unless they say otherwise.

    A session's side effects and edited files include its subagents'. A subagent has only its own.
    """

    def __init__(self, thread: Thread, *, most_prompts: int = _MOST_PROMPTS) -> None:
        self.thread = thread
        self.speech = kinds.TASK if thread.agent else kinds.PROMPT
        self.prompts = thread.latest(self.speech, most_prompts)

    @cached_property
    def request(self) -> list[Event]:
        """The message that began the current work, and all that the user has added during it."""
        start = len(self.prompts) - 1
        while start > 0 and (self.prompts[start].data.get("via") or self._cuts_in(start)):
            start -= 1
        return self.prompts[start:]

    @cached_property
    def is_answered(self) -> bool:
        """Whether the agent had finished replying to the request."""
        answers, others = self.thread.latest(kinds.ANSWER), self.thread.latest(kinds.CALL)
        others += self.prompts[-1:]
        return bool(answers) and all(_order(event) < _order(answers[0]) for event in others)

    @cached_property
    def goal(self) -> Event | None:
        """The message that opened the conversation, a greeting aside."""
        prompts = (event for event in self.opening if not event.data.get("via"))
        substantial = (event for event in prompts if len(event.text.encode()) > _GREETING)
        return next(substantial, self.opening[0] if self.opening else None)

    @cached_property
    def opening(self) -> list[Event]:
        """The first few messages."""
        return self.thread.first(self.speech, _OPENING)

    @property
    def unlisted_prompts(self) -> int:
        """How many messages lie between `opening` and `prompts`."""
        if not self.prompts:
            return 0
        query = "SELECT count(*) FROM events WHERE thread = ? AND kind = ? AND position < ?"
        older = self.thread.db.execute(
            query, (self.thread.id, self.speech, self.prompts[0].position)
        )
        return max(0, int(older.fetchone()[0]) - _OPENING)

    @cached_property
    def instructions(self) -> list[Instruction]:
        """The user's instructions, withdrawn ones included."""
        return all_instructions(self.thread, self.prompts, self.goal)

    @property
    def standing_instructions(self) -> list[Instruction]:
        """The user's instructions that have not been withdrawn."""
        return [instruction for instruction in self.instructions if not instruction.withdrawn_by]

    @cached_property
    def todos(self) -> list[Todo]:
        """The todo list, closed entries included."""
        return current_todos(self.thread)

    @property
    def todos_age(self) -> int:
        """How many requests ago the list was touched, if the agent seems to have forgotten it."""
        touched = max((call.position for call in self.thread.actions(kinds.TODO, 1)), default=0)
        age = sum(prompt.position > touched for prompt in self.prompts)
        return age if age > _FORGOTTEN else 0

    @cached_property
    def plan_files(self) -> list[str]:
        """The host's own files in which the agent drafted plans, the latest first."""
        return self._files(kinds.DRAFT, [self.thread.id])

    @cached_property
    def plan(self) -> Event | None:
        """The last plan that the user accepted, as they left it."""
        accepted = [c for c in self.thread.actions(kinds.PLAN, 5) if c.status == kinds.OK]
        if not accepted:
            return None
        accepted[-1].text = accepted[-1].data.get("plan") or accepted[-1].text
        return accepted[-1] if accepted[-1].text else None

    @cached_property
    def side_effects(self) -> list[SideEffect]:
        """Outward actions that were taken."""
        return [effect for call in self._outward_calls for effect in side_effects_of(call)]

    @cached_property
    def edited_files(self) -> list[str]:
        """Files that were changed, the latest first, relative to the checkout where inside it."""
        return self._files(kinds.EDIT, self._family)

    @cached_property
    def read_files(self) -> list[str]:
        """Files that were read and not changed, the latest first."""
        edited = set(self.edited_files)
        return [path for path in self._files(kinds.READ, [self.thread.id]) if path not in edited]

    @cached_property
    def checks(self) -> list[Event]:
        """The last test or build command, after the last test run if it was not itself one."""
        calls = self.thread.actions(kinds.CHECK, 8) + self._outward_calls[-2:]
        ran = [call for call in calls if call.status != kinds.REFUSED and is_check(call)]
        ran.sort(key=lambda call: (call.at, call.position))
        tests = list(filter(is_test_run, ran))
        return ran[-1:] if tests[-1:] == ran[-1:] else tests[-1:] + ran[-1:]

    @property
    def last_check(self) -> Event | None:
        """The last test or build command."""
        return self.checks[-1] if self.checks else None

    @property
    def edited_since_check(self) -> bool:
        """Whether the last check's result may be out of date."""
        return bool(self.last_check and self.edited_after(self.last_check))

    def edited_after(self, call: Event) -> bool:
        """Whether a file was edited after a call."""
        own = any(edit.position > call.position for edit in self.thread.actions(kinds.EDIT, 1))
        query = (
            "SELECT at FROM events WHERE thread = ? AND action = 'edit' AND action != ''"
            " ORDER BY position DESC LIMIT 1"
        )
        subagents = [thread for thread in self._family if thread != self.thread.id]
        edits = (row for one in subagents for row in self.thread.db.execute(query, (one,)))
        return own or any(edit["at"] > call.at for edit in edits)

    @cached_property
    def failures(self) -> list[Failure]:
        """Failures that recur or are still open."""
        return open_failures(self.thread)

    @cached_property
    def findings(self) -> list[Event]:
        """Subagents' reports: `text` has the findings and data["about"] their subject."""
        reports = self.thread.latest(kinds.REPORT, 8)
        for call in self.thread.actions(kinds.DELEGATE, 8):
            if call.status == kinds.OK and call.output and not call.data.get("background"):
                call.data["about"], call.text = call.text, call.output
                reports.append(call)
        return sorted({report.text: report for report in reports}.values(), key=_order)

    def referent(self, message: Event) -> Event | None:
        """What the agent had just said, where a message like "yes, do B" leans on it."""
        if len(message.text) > _BRIEF or message.data.get("via") or message.kind != kinds.PROMPT:
            return None
        answers = self.thread.latest(kinds.ANSWER, 3, before=message.position + 1)
        answers = [answer for answer in answers if _order(answer) < _order(message)]
        if not answers or message in self.request[1:]:
            return None
        asked = "?" in answers[-1].text[-600:] or "？" in answers[-1].text[-600:]
        return answers[-1] if asked or len(message.text) <= _BARE else None

    def relative(self, path: str) -> str:
        """A path from the checkout's root, if it is inside it."""
        return path.removeprefix(self.thread.root + os.sep) if self.thread.root else path

    def _cuts_in(self, number: int) -> bool:
        """Whether a message is a few words, like "continue", that came while work was under way."""
        message, earlier = self.prompts[number], self.prompts[number - 1]
        if len(message.text) > _BARE:
            return False
        last = [
            event
            for kind in (kinds.CALL, kinds.ANSWER)
            for event in self.thread.latest(kind, before=message.position)
            if event.position > earlier.position
        ]
        return bool(last) and max(last, key=_order).kind == kinds.CALL

    @cached_property
    def _family(self) -> list[int]:
        if self.thread.agent:
            return [self.thread.id]
        query = "SELECT id FROM threads WHERE session = ?"
        return [row[0] for row in self.thread.db.execute(query, (self.thread.session,))]

    @cached_property
    def _outward_calls(self) -> list[Event]:
        threads = ", ".join(map(str, self._family))
        rows = self.thread.db.execute(
            f"SELECT * FROM events WHERE thread IN ({threads}) AND action = ?"
            " AND action != '' AND state = 'live' ORDER BY at DESC, position DESC LIMIT ?",
            (kinds.OUTWARD, _MOST_SIDE_EFFECTS),
        ).fetchall()
        return [Event.from_row(row) for row in reversed(rows)]

    def _files(self, action: str, threads: list[int]) -> list[str]:
        touches: list[tuple[float, int, str]] = []
        for thread in threads:
            touches += map(tuple, self.thread.db.execute(
                "SELECT max(at), max(position), text FROM (SELECT at, position, text, status, state"
                " FROM events WHERE thread = ? AND action = ? AND action != ''"
                " ORDER BY position DESC LIMIT ?)"
                " WHERE status IN ('ok', '') AND state = 'live' GROUP BY text",
                (thread, action, _MOST_TOUCHES),
            ))  # fmt: skip
        paths = [path for *_, text in sorted(touches, reverse=True) for path in text.splitlines()]
        return list(dict.fromkeys(map(self.relative, paths)))


def _order(event: Event) -> tuple[int, int]:
    return event.position, event.seq
