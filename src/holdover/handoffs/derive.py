"""Deriving a session's handoff from its working state, within a token budget."""

import os
from itertools import chain

from holdover.handoffs.model import Fields, load_record
from holdover.handoffs.progress import Progress
from holdover.journal import events as kinds
from holdover.journal import marks
from holdover.journal.events import Event
from holdover.packing.items import clip
from holdover.packing.tokens import count_tokens
from holdover.session.closing_words import closing_question
from holdover.session.decisions import decisions_in
from holdover.session.request import order
from holdover.session.state import WorkingState
from holdover.session.topics import headline, is_substantial, keywords, subject_terms, title_in
from holdover.store.ids import handoff_id
from holdover.text.dates import iso_time
from holdover.text.markdown import gist
from holdover.text.pasted import typed_parts

_CARRIED = "Open before resuming: "
_ANSWERS_SEARCHED = 60
_TOKENS = 425
_SCALES = (1.6, 1.3, 1.0, 0.85, 0.7, 0.6, 0.5)
_TEXTS = {"task_summary": 260, "last_request": 260, "last_answer": 240}  # characters
# Entries, and characters in each. Of these the first matter most, and of the others the last.
_FIRST = {"next_steps": (8, 160), "files": (5, 400)}
_LAST = {
    "instructions": (4, 200),
    "key_decisions": (2, 170),
    "done": (4, 170),
    "blockers": (2, 160),
    "open_questions": (1, 200),
}


def derive(state: WorkingState, at: float, branch: str, commit: str) -> Fields:
    """The fields of a handoff, of about 400 tokens."""
    thread, progress = state.thread, Progress(state)
    goal = task_of(state)
    if goal and state.plan and order(state.plan) < order(goal):
        goal = None  # the session began with the plan
    asked = [message.text for message in state.prompts]
    answers = thread.latest(kinds.ANSWER, _ANSWERS_SEARCHED)
    fields: Fields = {
        "id": handoff_id(thread.session),
        "session_id": thread.session,
        "timestamp": iso_time(at),
        "topic": _title(state, goal),
        "tags": keywords([*asked, *state.edited_files], 3),
        "task_summary": _summary(state, goal) or "(not recorded)",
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
    return _fit(fields)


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


def standing_words(state: WorkingState, message: Event | None) -> str:
    """A message without the instructions in it that were taken back later."""
    text = message.text if message else ""
    for instruction in state.instructions:
        if instruction.withdrawn_by:
            text = text.replace(instruction.text, "")
    return text.strip()


def _summary(state: WorkingState, goal: Event | None) -> str:
    """What the work is for, with its author named where that is not the user."""
    if state.active_goal:
        return f"The session's goal: {state.active_goal.text}"
    if goal or not (state.plan or state.unattended_task):
        return standing_words(state, goal)
    if state.plan:
        return f"The agent's plan, which the user accepted: {headline(state.plan.text, 200)}"
    return f"From a schedule or a program: {state.thread.first(kinds.TASK)[0].text}"


def _title(state: WorkingState, goal: Event | None) -> str:
    """What the work was. Where the request does not say, as "work on it" does not, its results."""
    if chosen := state.active_goal or state.plan:
        return headline(chosen.text)
    opening = _typed(state, goal or state.unattended_task)
    own = [effect for effect in state.side_effects if not effect.call.copy]
    results = [e.about for e in own if e.name.endswith(("pr create", "mr create"))]
    results += [e.about for e in own if e.name == "git commit" and e.about[:1] != "-"]
    asked = (_typed(state, m) for m in state.prompts if not m.data.get("via"))
    texts = chain([opening], results, (todo.text for todo in state.todos), asked)
    names = ", ".join(map(os.path.basename, state.edited_files[:3]))
    fallback = f"Changes to {names}" if names and not subject_terms(opening) else opening
    return next(filter(None, map(title_in, texts)), "") or headline(fallback)


def _typed(state: WorkingState, message: Event | None) -> str:
    text = _without_rules(state, message)
    return "\n".join(typed_parts(text)).strip() or text


def _fit(fields: Fields) -> Fields:
    """The fields at the largest scale that fits, without those that are empty."""
    for scale in _SCALES:
        scaled = _scaled(fields, scale)
        if _tokens(scaled) <= _TOKENS:
            break
    return scaled


def _asks_for_work(state: WorkingState, message: Event) -> bool:
    return is_substantial(_without_rules(state, message)) and message.data.get("via") != "answer"


def _without_rules(state: WorkingState, message: Event | None) -> str:
    text = message.text if message else ""
    for instruction in state.instructions:
        text = text.replace(instruction.text, "")
    return text.strip()


def _last_request(state: WorkingState, goal: Event | None) -> str:
    """The last message that explains itself, and any short one such as "yes, commit" after it."""
    task = latest_task(state) or goal or next(iter(state.prompts[-1:]), None)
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
    for effect in state.side_effects:
        about = clip(effect.about, 50) if effect.name != "git push" else ""
        groups[effect.name] = [*groups.pop(effect.name, []), f"{effect.reference} {about}".strip()]
    return [
        f"{name} {side_effects[-1]}".strip()
        + f" (last of {len(side_effects)})" * (len(side_effects) > 1)
        for name, side_effects in groups.items()
    ]


def _carried_steps(state: WorkingState, progress: Progress) -> list[str]:
    """With no list of its own, a session may or may not have done what it took over."""
    if state.todos or progress.announced or progress.current_state() == "complete":
        return []
    earlier = load_record(state.thread.db, marks.read_mark(state.thread, marks.RESUMED))
    steps = earlier.fields.get("next_steps", []) if earlier else []
    return [_CARRIED + step for step in steps if not step.startswith(_CARRIED)]


def _scaled(fields: Fields, scale: float) -> Fields:
    scaled: Fields = fields | {
        name: _ends(fields[name], int(size * scale)) for name, size in _TEXTS.items()
    }
    for name, (most, size) in (_FIRST | _LAST).items():
        count, entries = max(1, round(most * scale)), fields[name]
        kept = entries[:count] if name in _FIRST else entries[-count:]
        scaled[name] = [_ends(entry, int(size * scale)).replace("……", "…") for entry in kept]
        if name == "next_steps" and len(entries) > count:
            scaled[name].append(f"…and {len(entries) - count} more")
    return {name: value for name, value in scaled.items() if value}


def _ends(text: str, length: int) -> str:
    """The start and the end of a text: a paste often ends in the ask."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    ending = line[-length // 3 :]
    return f"{clip(line, length * 2 // 3)} {ending.partition(' ')[2] or ending}"


def _tokens(value: object) -> int:
    """As YAML would be counted, which is too slow to import here."""
    if isinstance(value, dict):
        return sum(count_tokens(name) + 1 + _tokens(entry) for name, entry in value.items())
    if isinstance(value, list):
        return 1 + sum(1 + _tokens(entry) for entry in value)
    return count_tokens(str(value)) + 1
