"""Who wrote a message in the user's slot, where only its text can tell. Common to all hosts.

A host's reader decides from the record's own fields first. A scheduled prompt or a program's
template is a task, a plan that is handed back is the accepted plan, and a background task's
notification is its call's result. Teammates' messages and the host's notes are dropped. An answer
that comes through a front end's MCP tool is that tool's output, and so states no rule.
"""

import re

from holdover.hosts.wrappers import opens_with_subject, without_wrappers
from holdover.journal import events
from holdover.journal.events import Event
from holdover.store.ids import stable_id

HUMAN = "human"  # in data["origin"]: the host vouches for the person, whatever the wording
WARM_UP = "Warmup"  # the task of a subagent that a host starts only to fill its cache

_NOTICES = (
    *("Caveat: The messages below", "Operation stopped by hook:"),
    "The user wants to clarify these questions",
    "This session is being continued from a previous conversation",
)
# An element that reports something, perhaps under a header. What follows it is the host's too.
_REPORT = (
    r"(?:\[[^\]\n]+\]\n(?:.*\n){0,8}?|Another .* sent a message.*\n+)?"
    r"<(?:[\w-]*(?:notification|teammate|-hook|_aborted|task[-_](?:completed|failed))|(?:local-)?command-|bash-"
    r"|(?:agent|cross-session)-message|tick\b|channel )"
)
_NOTICE = (
    r"\[(?:SYSTEM\b|[^\]\n]*NOT USER INPUT)|\w+(?::\w+)? hook (?:feedback:|blocking error\b)"
    r"|Tool loaded\.\Z|\[(?:Request interrupted|Image: source: )[^\]\n]*\]\Z"
    r'|\{(?:"task_id":.*"(?:task_type|description)":|"type": ?"\w+_notification").*\}\Z'
)
_SCHEDULED = (
    r"<+(?:scheduled|cron|autonomous|heartbeat|automation)\b|\[(?i:cron[: ]|scheduled task\b)"
)
_JSON_ONLY = r"(?i)\bJSON only\b|\bonly (?:\w+ ){0,3}JSON\b"
_LONGEST_HEADLESS = 1_000  # characters that a person would put on a command line
_PLAN_OPENINGS = ("Implement the following plan:\n\n", "PLEASE IMPLEMENT THIS PLAN:\n")
_PLAN_NOTES = r"\n\n(?:If you need specific details from before|If this plan can be broken down)"
_PLAN_FEEDBACK = "\n\nUser feedback on this plan: "


def typed_words(text: str) -> str:
    """What the person wrote of a message; '' if a machine wrote it all."""
    return "".join(event.text for event in split_message(text) if event.kind == events.PROMPT)


def split_message(text: str) -> list[Event]:
    """A message as events. The first stands for the message, and is a prompt only if typed."""
    text = text.lstrip("\ufeff").strip()
    if opens_with_subject(text):
        return [Event(events.PROMPT, without_wrappers(text))]
    if text.startswith(("<", "[")) and re.match(_SCHEDULED, text):
        return [Event(events.TASK, text)]
    words = "" if _is_notice(text) else without_wrappers(text)
    if not words or (words != text and _is_notice(words) and not opens_with_subject(words)):
        return [Event(events.NOTICE, text)]
    if words[:40].replace("\r", "").startswith(_PLAN_OPENINGS):
        return accepted_plan(words)
    return [Event(events.PROMPT, words)]


def accepted_plan(message: str, plan: str = "") -> list[Event]:
    """The agent's plan that a host hands back to it, and what the person added on accepting it."""
    message = message.replace("\r\n", "\n")
    rest = message.partition(plan.strip())[2] if plan.strip() else message
    feedback = rest.partition(_PLAN_FEEDBACK)[2].strip()
    if not plan:
        body = message.partition("\n")[2].partition(_PLAN_FEEDBACK)[0]
        plan = re.split(_PLAN_NOTES, body)[0]
    call = Event(
        events.CALL, plan.strip(), action=events.PLAN, status=events.OK, data={"tool": "plan"}
    )
    return [call, Event(events.PROMPT, feedback)] if feedback else [call]


def attribute(event: Event) -> list[Event]:
    """An event of any host, with what no person wrote taken out of a prompt."""
    if event.kind != events.PROMPT or event.data.get("origin") == HUMAN:
        return [event]
    if event.data.get("via") == "answer" or not event.text:
        return [event]
    parts = split_message(event.text)
    if parts[0].kind == events.PROMPT:
        event.text = parts[0].text
        return [event]
    parts[0].at, parts[0].key = event.at, event.key
    for added in parts[1:]:
        added.at, added.key = event.at, addition_key(stable_id(event.key))
    return parts


def addition_key(stored_key: str) -> str:
    """The key of what the person added to a plan. A stored plan leads to it as its record does."""
    return f"{stored_key} added"


def is_template(text: str) -> bool:
    """Whether a headless run's prompt reads like a program's: it casts a role or asks for JSON."""
    return len(text) > _LONGEST_HEADLESS and bool(
        text.startswith("You are ") or re.search(_JSON_ONLY, text[-300:])
    )


def _is_notice(text: str) -> bool:
    # Most prompts fail the quick tests, which spares a hook compiling the patterns.
    if text.startswith(("<", "[", "Another ")) and re.match(_REPORT, text):
        return True
    is_likely = text.startswith(("[", "{", "Tool ")) or " hook " in text[:60]
    return text.startswith(_NOTICES) or bool(is_likely and re.match(_NOTICE, text))
