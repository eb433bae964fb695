"""Deriving a session's handoff from its working state."""

from __future__ import annotations

from holdover.continuity import marks
from holdover.continuity.decisions import decisions_in
from holdover.continuity.handoffs.closing import closing_question, gist
from holdover.continuity.handoffs.progress import Progress
from holdover.continuity.handoffs.records import id_for, load_record
from holdover.continuity.handoffs.sizing import fit
from holdover.continuity.topics import headline, is_substantial, keywords
from holdover.journal import events as kinds
from holdover.packing.items import clip
from holdover.store.dates import iso_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.handoffs.records import Fields
    from holdover.continuity.state import WorkingState
    from holdover.journal.events import Event

_CARRIED = "Open before resuming: "
_ANSWERS_SEARCHED = 60


def derive(state: WorkingState, at: float, branch: str, commit: str) -> Fields:
    """The fields of a handoff, of about 400 tokens."""
    thread, progress = state.thread, Progress(state)
    goal = task_of(state)
    asked = [message.text for message in state.prompts]
    answers = thread.latest(kinds.ANSWER, _ANSWERS_SEARCHED)
    fields: Fields = {
        "id": id_for(thread.session),
        "session_id": thread.session,
        "timestamp": iso_time(at),
        "topic": headline(state.plan.text if state.plan else _without_rules(state, goal)),
        "tags": keywords([*asked, *state.edited_files], 3),
        "task_summary": standing_words(state, goal) or "(not recorded)",
        "last_request": _last_request(state, goal),
        "last_answer": gist(answers[-1].text) if answers else "",
        "current_state": progress.current_state(),
        "outcome": progress.outcome(),
        "instructions": [one.text.lstrip("-* ") for one in state.standing_instructions],
        "key_decisions": decisions_in([*state.prompts, *answers]),
        "done": _done(state),
        "blockers": progress.blockers(),
        "open_questions": [progress.question] if progress.question else [],
        "next_steps": progress.next_steps() + _carried_steps(state, progress),
        "files": state.edited_files or state.read_files,
        "branch": branch,
        "commit": commit[:12],
        "verification": progress.verification(),
    }
    if not fields["next_steps"] and fields["current_state"] != "complete":
        fields["next_steps"] = [progress.default_step()]
    summary, topic = " ".join(fields["task_summary"].split()), fields["topic"]
    if summary == topic or (topic.endswith("…") and summary.startswith(topic[:-1])):
        del fields["topic"]
    return fit(fields)


def task_of(state: WorkingState) -> Event | None:
    """The first message that says what the work is: not a greeting, and not only a rule."""
    opening = state.thread.first(kinds.PROMPT, 5)
    return next((message for message in opening if _asks_for_work(state, message)), state.goal)


def latest_task(state: WorkingState) -> Event | None:
    """The last message that explains itself."""
    return next((m for m in reversed(state.prompts) if _asks_for_work(state, m)), None)


def task_answered_in(state: WorkingState) -> Event | None:
    """The request behind a last task such as "yes, before tax", which answers a question."""
    task = latest_task(state)
    asked = state.referent(task) if task else None
    if not (task and asked and closing_question(asked.text)):
        return None
    earlier = (m for m in reversed(state.prompts) if m.position < task.position)
    return next((message for message in earlier if _asks_for_work(state, message)), None)


def _asks_for_work(state: WorkingState, message: Event) -> bool:
    return is_substantial(_without_rules(state, message)) and message.data.get("via") != "answer"


def _without_rules(state: WorkingState, message: Event | None) -> str:
    text = message.text if message else ""
    for instruction in state.instructions:
        text = text.replace(instruction.text, "")
    return text.strip()


def standing_words(state: WorkingState, message: Event | None) -> str:
    """A message without the instructions in it that were taken back later."""
    text = message.text if message else ""
    for instruction in state.instructions:
        if instruction.withdrawn_by:
            text = text.replace(instruction.text, "")
    return text.strip()


def _last_request(state: WorkingState, goal: Event | None) -> str:
    """The last message that explains itself, and any short one such as "yes, commit" after it."""
    task = latest_task(state) or goal
    if not task:
        return ""
    rules = {instruction.text for instruction in state.instructions}
    later = [m for m in state.prompts if m.position > task.position and m.text not in rules]
    said = [] if goal and task.id == goal.id else [_without_rules(state, task)]
    said += [clip(message.text, 60) for message in later[-1:] if len(message.text) > 3]
    return " Then: ".join(said)


def _done(state: WorkingState) -> list[str]:
    """The last of each kind of outward action, and how many there were."""
    groups: dict[str, list[str]] = {}
    for deed in state.deeds:
        about = clip(deed.about, 50) if deed.name != "git push" else ""
        groups[deed.name] = [*groups.pop(deed.name, []), f"{deed.reference} {about}".strip()]
    return [
        f"{name} {deeds[-1]}".strip() + f" (last of {len(deeds)})" * (len(deeds) > 1)
        for name, deeds in groups.items()
    ]


def _carried_steps(state: WorkingState, progress: Progress) -> list[str]:
    """With no list of its own, a session may or may not have done what it took over."""
    if state.todos or progress.announced or progress.current_state() == "complete":
        return []
    earlier = load_record(state.thread.db, marks.read_mark(state.thread, marks.RESUMED))
    steps = earlier.fields.get("next_steps", []) if earlier else []
    return [_CARRIED + step for step in steps if not step.startswith(_CARRIED)]
