"""The request: the messages and the plan that make up the work in hand.

What the user writes while the agent works, or after interrupting it, joins the request in order. A
scheduled prompt is shown apart. An active Codex goal replaces a request answered before it.
"""

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.table import load_events
from holdover.journal.threads import Thread
from holdover.session.resume_intent import FIRM, asks_to_go_on

_MOST_JOINED = 4  # messages that began a turn
_A_BREAK = 4 * 3600  # seconds; after it, only a few words like "go on" mean the same work
_BARE = 30  # characters


def current_request(thread: Thread, messages: list[Event], plan: Event | None) -> list[Event]:
    """What began the current work, all that the user has added, and a plan accepted during it."""
    # A plan that the host hands back opens a turn, as a message does.
    opens = plan is not None and plan.data.get("tool") == "plan"
    said = sorted([*messages, plan] if plan and opens else messages, key=order)
    start, joined = len(said) - 1, 0
    while start > 0 and said[start] is not plan:
        if not said[start].data.get("via"):
            if joined == _MOST_JOINED or not _joins(thread, said, start):
                break
            joined += 1
        start -= 1
    request = said[start:]
    if plan and not opens and (not request or order(plan) > order(request[0])):
        return sorted([*request, plan], key=order)
    return request


def active_goal(thread: Thread) -> Event | None:
    """The goal that the host keeps its agent working on, from turn to turn."""
    condition = (
        "thread = ? AND kind = ? AND state = 'live' AND json_extract(data, '$.goal') IS NOT NULL"
        " ORDER BY position DESC LIMIT 1"
    )
    goals = load_events(thread.db, condition, thread.id, kinds.TASK)
    return next((goal for goal in goals if goal.data["goal"] == "active"), None)


def interrupts(thread: Thread, message: Event) -> bool:
    """Whether a message came while the agent was at work, and not after its reply."""
    last = last_before(thread, message)
    if not last or last.kind == kinds.PROMPT or last.data.get("tool") == "plan":
        return False
    return last.kind == kinds.CALL or leads_on(last) or "interrupted" in last.data


def last_before(thread: Thread, event: Event) -> Event | None:
    """The last thing that the agent or the user said or did before an event."""
    earlier = [
        found
        for kind in (kinds.CALL, kinds.ANSWER, kinds.PROMPT)
        for found in thread.latest(kind, 2, before=event.position + 1)
        if order(found) < order(event)
    ]
    return max(earlier, key=order, default=None)


def leads_on(answer: Event) -> bool:
    """Whether an answer, like "Now the tests:", only leads into a tool call."""
    return answer.text.endswith((":", "："))


def order(event: Event) -> tuple[int, int]:
    """An event's place in its thread."""
    return event.position, event.seq


def _joins(thread: Thread, said: list[Event], number: int) -> bool:
    """An interruption joins the task, and so does the "go on" after it has been answered."""
    message, earlier = said[number], said[number - 1]
    if message.kind != kinds.PROMPT or (earlier.copy and not message.copy):
        return False
    last = last_before(thread, message) or earlier
    is_bare = len(message.text) <= _BARE
    if message.at - last.at > _A_BREAK and not is_bare:
        return False
    came_with_plan = earlier.kind == kinds.CALL and last.id == earlier.id
    is_longer = len(message.text) > len(earlier.text)
    is_resent = last.id == earlier.id and is_longer and message.text.startswith(earlier.text)
    if came_with_plan or is_resent or interrupts(thread, message):
        return True
    if not (is_bare and asks_to_go_on(message.text)):
        return False
    # "Continue" means the work before it. A "yes" does so only after an aside.
    return any(cue in message.text.lower() for cue in FIRM) or interrupts(thread, earlier)
