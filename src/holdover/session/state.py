"""A thread's working state, derived from the journal. Each part is read when first asked for."""

import os
from functools import cached_property

from holdover.journal import events as kinds
from holdover.journal import marks
from holdover.journal.commands import simple_commands, stops_processes
from holdover.journal.events import Event
from holdover.journal.side_effects import SideEffect, side_effects_of
from holdover.journal.test_results import is_check, was_run
from holdover.journal.threads import Thread
from holdover.session.checks import standing_checks
from holdover.session.failures import Failure, open_failures
from holdover.session.instructions import Instruction, all_instructions
from holdover.session.request import active_goal, current_request, last_before, leads_on, order
from holdover.session.todos import Todo, current_todos

_MOST_PROMPTS = 120  # more than any hook can carry
_MOST_SIDE_EFFECTS = 150
_MOST_TOUCHES = 1_000
_MOST_CHECKS = 20
_CALLS_SCANNED = 2_000
_IN_PASSING = 100  # characters; a closing answer to long work says more
_HOUR = 3600
_OPENING = 5
_GREETING = 12  # characters
_BRIEF = 160  # characters; a longer message explains itself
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
        """What began the current work, what the user has added, and a plan accepted during it."""
        return current_request(self.thread, self.prompts, self.plan)

    @cached_property
    def active_goal(self) -> Event | None:
        """The goal that the host keeps the agent working on."""
        return active_goal(self.thread)

    @cached_property
    def unattended_task(self) -> Event | None:
        """A prompt from a schedule or a program, if it came after the request."""
        tasks = [] if self.thread.agent else self.thread.latest(kinds.TASK)
        if not tasks or "goal" in tasks[0].data:
            return None
        return tasks[0] if all(order(e) < order(tasks[0]) for e in self.request) else None

    @cached_property
    def is_answered(self) -> bool:
        """Whether the agent had finished its turn."""
        answers, others = self.thread.latest(kinds.ANSWER), self.thread.latest(kinds.CALL)
        others += self.prompts[-1:]
        others += [
            e for e in self.thread.latest(kinds.TASK) if e.data.get("goal") in (None, "active")
        ]
        if not answers or any(order(event) > order(answers[0]) for event in others):
            return False
        return not (leads_on(answers[0]) or self._is_in_passing(answers[0]))

    @cached_property
    def has_reply(self) -> bool:
        """Whether the request was replied to, though something else may have begun a turn since."""
        if self.is_answered or not self.request:
            return self.is_answered
        last = self.request[-1]
        wakers = [self.unattended_task, self.active_goal]
        if last.text.endswith(("?", "？")):  # other requests go on when a worker reports back
            wakers += self.thread.latest(kinds.REPORT, 8)
        later = [e for e in wakers if e and order(e) > order(last) and not e.data.get("via")]
        replies = (last_before(self.thread, event) for event in later)
        return any(e and e.kind == kinds.ANSWER and not leads_on(e) for e in replies)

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
        creating = [call for call in self._marked_calls if "deeds" in call.data]
        calls = {call.seq: call for call in self._outward_calls + creating}.values()
        return [effect for call in sorted(calls, key=_time) for effect in side_effects_of(call)]

    @cached_property
    def running(self) -> list[Event]:
        """The calls that started a command or a worker which was not seen to end."""
        return [
            call
            for call in self._marked_calls
            if call.thread == self.thread.id and call.status in ("", kinds.OK)
            if call.data.get("background") or (call.data.get("detached") and not self._killed(call))
            if not self._is_long_gone(call)
        ]

    @property
    def relayed_questions(self) -> list[Event]:
        """Calls of an MCP tool that offers to put questions to the user, with what it returned."""
        calls = self.thread.actions(kinds.MCP, _MOST_SIDE_EFFECTS)
        return [c for c in calls if c.data.get("asked") and c.status == kinds.OK and c.output]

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
        """Failures that no later run has replaced, the last test run, and the last check."""
        calls = self.thread.actions(kinds.CHECK, _MOST_CHECKS) + self._outward_calls[-2:]
        ran = [c for c in calls if is_check(c) and was_run(c) and not c.data.get("background")]
        return standing_checks(sorted(ran, key=_time), self.thread.root, self.edited_after)

    @property
    def last_check(self) -> Event | None:
        """The last test or build command."""
        return self.checks[-1] if self.checks else None

    def edited_after(self, call: Event) -> bool:
        """Whether a file was edited after a call."""
        is_ours = call.thread == self.thread.id
        own = any(
            edit.position > call.position if is_ours else edit.at > call.at
            for edit in self.thread.actions(kinds.EDIT, 1)
        )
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
        # Some versions of a host hand back the subagent's log, in JSON Lines, for its report.
        reports = [r for r in reports if not (r.text.startswith('{"') and "\n" in r.text)]
        return sorted({report.text: report for report in reports}.values(), key=order)

    def referent(self, message: Event) -> Event | None:
        """What the agent had just said, where a message like "yes, do B" leans on it."""
        if len(message.text) > _BRIEF or message.data.get("via") or message.kind != kinds.PROMPT:
            return None
        last = last_before(self.thread, message)
        if not last:
            return None
        if message in self.request[1:]:
            return last if last.kind == kinds.ANSWER and "?" in last.text[-600:] else None
        if last.kind == kinds.ANSWER or (last.action == kinds.PLAN and last.text):
            return last
        answers = self.thread.latest(kinds.ANSWER, before=message.position)
        return next((answer for answer in answers if "?" in answer.text[-600:]), None)

    def relative(self, path: str) -> str:
        """A path from the checkout's root, if it is inside it."""
        return path.removeprefix(self.thread.root + os.sep) if self.thread.root else path

    def _is_in_passing(self, answer: Event) -> bool:
        """Whether an answer is a few words between the steps of a todo that this turn began."""
        if len(answer.text) > _IN_PASSING or answer.text.endswith(("?", "？")) or not self.request:
            return False
        stopped = marks.read_mark(self.thread, marks.STOPPED).split()
        if stopped and float(stopped[0]) >= answer.at:
            return False
        begun = any(order(c) > order(self.request[0]) for c in self.thread.actions(kinds.TODO, 1))
        return begun and any(todo.status == "in_progress" for todo in self.todos)

    def _is_long_gone(self, call: Event) -> bool:
        """Unlike a server, a worker does not outlast several requests and an hour."""
        later = [prompt for prompt in self.prompts if prompt.position > call.position]
        is_old = len(later) >= _FORGOTTEN and later[-1].at - call.at > _HOUR
        return is_old and call.action == kinds.DELEGATE

    def _killed(self, call: Event) -> bool:
        """Whether a later command stopped processes. Which ones cannot be told."""
        rows = self.thread.db.execute(
            "SELECT text FROM events WHERE thread = ? AND kind = 'call' AND position > ?"
            " AND action IN ('shell', 'check', 'outward') AND (text LIKE '%kill%'"
            " OR text LIKE '%docker%' OR text LIKE '%podman%') ORDER BY position LIMIT 50",
            (self.thread.id, call.position),
        )
        return any(stops_processes(words) for (text,) in rows for words in simple_commands(text))

    @cached_property
    def _marked_calls(self) -> list[Event]:
        """Recent calls that went on in the background, or proved to have created something."""
        query = (
            "SELECT * FROM events WHERE seq IN (SELECT seq FROM events WHERE thread = ? AND"
            " kind = 'call' ORDER BY position DESC LIMIT ?) AND state = 'live' AND"
            """ (instr(data, '"background": true') OR instr(data, '"detached"')"""
            """ OR action = 'shell' AND instr(data, '"deeds"')) ORDER BY position"""
        )
        db, share = self.thread.db, _CALLS_SCANNED // len(self._family)
        limits = {one: _CALLS_SCANNED if one == self.thread.id else share for one in self._family}
        return [Event.from_row(row) for pair in limits.items() for row in db.execute(query, pair)]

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


def _time(call: Event) -> tuple[float, int]:
    return call.at, call.position
