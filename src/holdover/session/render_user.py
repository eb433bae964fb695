"""Rendering the user's request, goal, standing instructions and earlier messages."""

from functools import lru_cache

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.packing.items import INSTRUCTION, REQUEST, STATE, Item, Section, clip
from holdover.session.request import interrupts, order
from holdover.session.state import WorkingState
from holdover.store.ids import short
from holdover.text.dates import recent_time
from holdover.text.pasted import marked
from holdover.text.sentences import LONGEST_TYPED

_CURRENT = Section("The user's current request", 1)
_ANSWERED = Section("The user's latest request (you had replied to it)", 1)
_UNTYPED = Section("No typed request is on record", 1)
_TASK = Section("Your task, from the agent that started you", 1)
_PLAN = Section("Your current task", 1)
_PLAN_ANSWERED = Section("Your latest task (you had reported on it)", 1)
_ACTIVE_GOAL = Section("The active goal, which the host keeps you working on", 0.9)
_UNATTENDED = Section("The latest prompt, from a schedule or a program (not the user's words)", 1.1)
_STANDING = Section("The user's standing instructions (a later message overrides)", 3)
_GOAL = Section("How the session began (history: it may be done or dropped)", 3.5)
_EARLY = Section("An early request (history: it may be done or dropped)", 3.5)
_HISTORY = Section("The user's other messages, oldest first (history: do not redo them)", 8)

_WHOLE = 240  # characters; a message up to this long is never cut
_SCANNED = 2_000
_BORDERS = "=-_*#~+|─━═│┌┐└┘├┤┬┴┼╭╮╰╯⎯"
_PROSE = 0.85  # the share of letters
_TERSE = 16  # "yes", "2": nothing without its question
_MOST_QUESTIONS = 8
_LAST_FEW = 4
_BARE = 30
_LENGTHS = (9000, 4000, 1500, 600, 300, 80)
_HANDED_BACK = "you wrote this and the user accepted it"
_ORIGINS = {"queued": "while you worked", "refusal": "refusing a tool call"}


def user_items(state: WorkingState, *, host_keeps_prompts: bool = False) -> list[Item]:
    """The items made of the user's words."""
    request = _shown_request(state)
    items = _request(state, request)
    standing = state.standing_instructions
    items += [
        Item(
            f"{one.message.id}#{number}", "instructions", _STANDING,
            INSTRUCTION + 5 + number / (len(standing) + 1),
            [f"- {one.text.lstrip('-* ')} [{short(one.message.id)}]"],
        )
        for number, one in enumerate(standing)
    ]  # fmt: skip
    said = {one.message.id for one in standing if one.text == one.message.text}
    said |= {message.id for message in request}
    if host_keeps_prompts:  # it still loses what was said outside prompts
        return items + _history(state, [m for m in state.prompts if m.data.get("via")], said)
    if (goal := state.goal) and goal.id not in {message.id for message in request}:
        said |= {message.id for message in [goal, *state.prompts] if message.text == goal.text}
        texts = [_quote(goal, length, _withdrawal(state, goal)) for length in (2000, 800, 300)]
        # The session may have begun with a plan, or with a command too short to be the goal.
        is_late = any(order(call) < order(goal) for call in state.thread.first(kinds.CALL))
        section = _EARLY if is_late else _GOAL
        item = Item(goal.id, "messages", section, INSTRUCTION + 7, texts, growth=[STATE + 9])
        items.append(item.of(goal.text, 2000))
    messages = {message.id: message for message in state.opening + state.prompts}
    return items + _history(state, list(messages.values()), said)


def _shown_request(state: WorkingState) -> list[Event]:
    """None, if it was answered before a goal was set."""
    goal = state.active_goal
    is_over = goal and state.has_reply and all(order(e) < order(goal) for e in state.request)
    return [] if is_over else state.request


def _request(state: WorkingState, request: list[Event]) -> list[Item]:
    others = ((state.active_goal, _ACTIVE_GOAL), (state.unattended_task, _UNATTENDED))
    items = [_whole(event, section, "") for event, section in others if event]
    if state.thread.agent:
        section = _TASK
    elif request and request[0].kind == kinds.CALL:
        section = _PLAN_ANSWERED if state.has_reply else _PLAN
    else:
        section = _ANSWERED if state.has_reply else _CURRENT
    for message in request:
        items.append(_whole(message, section, _role(state, message)))
        if referent := state.referent(message):
            lead = f"Your words just before it [{short(referent.id)}]:\n"
            leans = len(message.text) <= _BARE or not {"?", "？"}.isdisjoint(referent.text[-600:])
            lengths = (2000, 900, 300) if leans else (300,)
            texts = [lead + _quoted(_ending(referent.text, length)) for length in lengths]
            priority, growth = REQUEST - 9 if leans else STATE + 9, [STATE + 21, STATE + 5]
            item = Item(referent.id, "answers", section, priority, texts, growth=growth)
            items.append(item.of(referent.text, lengths[0]))
    if not items and not state.prompts:
        section, path = _UNTYPED, _first_read(state)
    else:
        path = _attachment(state, request[0]) if request else ""
    if path:
        line = f"You began by reading {path}"
        items.append(Item("first read", "file lists", section, REQUEST - 9, [line]))
    return items


def _attachment(state: WorkingState, message: Event) -> str:
    """A session that opens with a bare "implement" has its task in a file, which is read first."""
    if message.kind != kinds.PROMPT or len(message.text) > _BARE or message is not state.prompts[0]:
        return ""
    if "." in message.text.rstrip("."):  # it names its file
        return ""
    if any(order(call) < order(message) for call in state.thread.first(kinds.CALL)):
        return ""  # the session opened with a file and no words
    return _first_read(state)


def _first_read(state: WorkingState) -> str:
    reads = (call for call in state.thread.first(kinds.CALL) if call.action == kinds.READ)
    return next((state.relative(call.text) for call in reads), "")


def _whole(message: Event, section: Section, note: str) -> Item:
    texts = [_quote(message, length, note) for length in _LENGTHS]
    growth: list[float] = [REQUEST, REQUEST, REQUEST, STATE + 15, STATE + 9]
    if _is_mostly_pasted(message.text):  # a log must not crowd out the rest of the state
        growth[2:] = [STATE + 9.5, STATE + 4, STATE + 3]
    kind = "plans" if message.kind == kinds.CALL else "messages"
    item = Item(message.id, kind, section, REQUEST, texts, growth=growth)
    return item.of(message.text, _LENGTHS[0])


def _role(state: WorkingState, message: Event) -> str:
    """How a part of the request stands to the rest."""
    if message.kind == kinds.CALL:
        is_due = message.data.get("tool") == "plan" and not state.has_reply
        return _HANDED_BACK if is_due else "the plan that you wrote and the user accepted"
    is_added = message is not state.request[0] and not message.data.get("via")
    if is_added and interrupts(state.thread, message):
        return "interrupting you (it may add to the above or replace it)"
    return ""


def _is_mostly_pasted(text: str) -> bool:
    """Whether a long message has too many digits and marks for prose."""
    if len(text) <= LONGEST_TYPED:
        return False
    marks = "".join(text[:_SCANNED].split())
    return sum(map(str.isalpha, marks)) < _PROSE * len(marks)


def _history(state: WorkingState, messages: list[Event], said: set[str]) -> list[Item]:
    latest = {message.text: message for message in messages}
    messages = [m for m in messages if latest[m.text] is m and m.id not in said]
    opening = {message.id for message in state.opening}
    compactions = state.thread.latest(kinds.COMPACTION)
    summarised_from = compactions[0].position if compactions else 0
    terse = [message for message in messages if len(message.text.encode()) < _TERSE]
    items = []
    for age, message in enumerate(reversed(messages)):
        # The host's summary retells the messages since the last compaction, and none before it.
        # Ground rules tend to come early, also in words that we do not recognise.
        note = _withdrawal(state, message)
        is_limit = message.action == kinds.DIRECTIVE and not note
        is_edge = age < _LAST_FEW or message.id in opening or is_limit
        rank = 4 if is_edge else 3 if message.position < summarised_from else 2
        rank -= len(message.text) > _WHOLE  # the opening of a paste says less, and costs more
        priority = STATE + 10 + rank - age / (len(messages) + 1)
        lines = _history_lines(message, note)
        if message in terse and not message.data.get("regarding"):
            priority -= 6
            if message in terse[-_MOST_QUESTIONS:] and (question := _question(state, message)):
                lines = [f"{lines[0]} (to your “{question}”)"]
        item = Item(message.id, "messages", _HISTORY, priority, lines, growth=[STATE + 4])
        items.append(item.of(message.text, 500))
    return items[::-1]


def _history_lines(message: Event, note: str) -> list[str]:
    start = message.text[:_SCANNED]
    pasted = "with pasted text" * (_marked(start) != start)
    lead = "- " + "".join(f"({part}) " for part in (note, _origin(message), pasted) if part)
    text = _without_padding(message.text[:_SCANNED])
    is_read = len(message.text) <= _SCANNED
    if len(text) <= _WHOLE and is_read:
        return [lead + text]
    ending = _ending(_without_padding(message.text[-_SCANNED:]), 120)  # where the ask often is
    longer = text if len(text) <= 500 and is_read else f"{clip(text, 360)} {ending}"
    return [f"{lead}{form} [{short(message.id)}]" for form in (longer, clip(text, 150))]


def _without_padding(text: str) -> str:
    """On one line, and without the rules and borders of pasted output, which would fill it."""
    words = text.split()
    if "\n" in text:
        words = [word for word in words if len(word) < 4 or word.strip(_BORDERS)]
    return " ".join(words)


def _question(state: WorkingState, message: Event) -> str:
    referent = state.referent(message)
    asked = [line for line in referent.text.splitlines() if "?" in line] if referent else []
    return clip(asked[-1].replace("*", ""), 110) if asked else ""


def _withdrawal(state: WorkingState, message: Event) -> str:
    for instruction in state.instructions:
        if instruction.withdrawn_by and instruction.message.id == message.id:
            whole = instruction.text == message.text
            return (
                "later withdrawn" if whole else f"later withdrawn: “{clip(instruction.text, 50)}”"
            )
    return ""


def _origin(message: Event) -> str:
    if regarding := message.data.get("regarding"):
        return f"asked “{clip(regarding, 110)}”"
    return _ORIGINS.get(message.data.get("via", ""), "")


def _quote(message: Event, length: int, note: str = "") -> str:
    """A message as it was written, or its start and its end: a paste often ends in the ask."""
    text = _marked(message.text) if message.kind == kinds.PROMPT else message.text
    if len(text) > length:
        gap = f"[… {len(text) - length:,} characters …]"
        text = f"{text[: length * 2 // 3]} {gap} {text[-length // 3 :]}"
    when = recent_time(message.at)
    label = ", ".join(filter(None, (when, _origin(message), note)))
    # The host's order that came with the plan is not stored, and a plan alone asks for nothing.
    ask = ". Implement the following plan" if note == _HANDED_BACK else ""
    return f"[{short(message.id)}] {label}{ask}:\n{_quoted(text)}"


@lru_cache(maxsize=8)  # a message is quoted at several lengths
def _marked(text: str) -> str:
    return marked(text)


def _quoted(text: str) -> str:
    """Marked line by line, so that a pasted heading cannot pass for one of ours."""
    return "\n".join(f"> {line}" for line in text.splitlines() if line.strip())


def _ending(text: str, length: int) -> str:
    return text if len(text) <= length else "…" + text[-length:].partition(" ")[2]
