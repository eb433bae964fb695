"""Rendering a working state as packer items, and the part made of the agent's own words."""

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.packing.items import STATE, Item, Section, clip
from holdover.session.claim_grading import with_grades
from holdover.session.decisions import decision_in
from holdover.session.render_user import user_items
from holdover.session.render_work import work_items
from holdover.session.state import WorkingState
from holdover.store.ids import short
from holdover.text.sentences import spaced_words

_OWN = Section("Your own earlier words (claims, not checked facts)", 9, fenced=True)

_EXCHANGES = 4
_ANSWERS_SEARCHED = 40
_MOST_DECISIONS = 3
_MOST_FINDINGS = 4
_AT_LENGTH = 4  # the latest entries, besides findings


def state_items(state: WorkingState, *, host_keeps_prompts: bool = False) -> list[Item]:
    """A working state as items."""
    users = user_items(state, host_keeps_prompts=host_keeps_prompts)
    return users + work_items(state) + _agent_items(state)


def _agent_items(state: WorkingState) -> list[Item]:
    """What is most relevant to the request has the highest priority."""
    request = _words(" ".join(message.text for message in state.request))
    entries = [
        (e, f"Subagent ({clip(e.data.get('about', ''), 50)})", with_grades(state.thread, e.text))
        for e in state.findings[-_MOST_FINDINGS:]
    ]
    entries += _decisions(state)
    entries += [(event, "Said", event.text) for event in _closing_answers(state)]
    for event in state.thread.latest(kinds.REASONING):
        if state.request and event.position >= state.request[0].position:
            entries.append((event, "Last reasoning", event.text))
    entries.sort(key=lambda entry: entry[0].position)
    items = []
    for number, (event, label, text) in enumerate(entries, 1):
        relevance = len(request & _words(text)) / max(1, len(request))
        priority = STATE + 4 + 3 * relevance + 2 * number / len(entries)
        is_long = number > len(entries) - _AT_LENGTH or label.startswith("Subagent")
        lengths = (500, 200) if is_long else (200,)
        texts = [f"- {label} [{short(event.id)}]: {clip(text, length)}" for length in lengths]
        item = Item(event.id, "answers", _OWN, priority, texts, growth=[priority - 6])
        items.append(item.of(text, lengths[0]))
    return items


def _decisions(state: WorkingState) -> list[tuple[Event, str, str]]:
    answers = state.thread.latest(kinds.ANSWER, _ANSWERS_SEARCHED)
    found = [(answer, "Concluded", said) for answer in answers if (said := decision_in(answer))]
    return found[-_MOST_DECISIONS:]


def _closing_answers(state: WorkingState) -> list[Event]:
    """The last thing that the agent said in each recent exchange."""
    openings = [message for message in state.prompts if not message.data.get("via")]
    bounds = [message.position + 1 for message in openings[1 - _EXCHANGES :]]
    answers = [state.thread.latest(kinds.ANSWER, before=bound) for bound in (*bounds, None)]
    closing = {answer.id: answer for found in answers for answer in found}
    # "Now the tests:" only leads into a tool call.
    return [
        answer for answer in closing.values() if len(answer.text) > 100 or answer.text[-1] != ":"
    ]


def _words(text: str) -> set[str]:
    return {word[:6] for word in spaced_words(text[:2000]).split() if len(word) > 3}
