"""Commands that worked: a remedy that made a failing check pass, or a procedure run in one go."""

import re

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in, simple_commands
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, PASSED, is_check, verdict
from holdover.text.word_lists import word_set

_FEWEST_STEPS, _MOST_STEPS, _LONGEST_STEP = 3, 8, 160
_COMMANDS = (kinds.SHELL, kinds.CHECK, kinds.OUTWARD)
# One command, or what a pipe or a redirection leads to, or a comment.
_COMMAND = r"""\s*#.*|[|>]*(?:[^;&|>\n"'\\]|\\.|"(?:[^"\\]|\\.)*+"|'[^']*+')++"""
# Looking around, and the version control that every agent knows, are no part of a procedure.
_COMMONPLACE = word_set(
    """ls cat head tail less grep rg find fd sed awk cut sort uniq wc tr tee echo printf pwd cd
    which type file stat diff tree jq sleep true false test [ git gh holdover done fi for date
    ps nl du"""
)


def find_routines(events: list[Event]) -> list[list[Event]]:
    """The calls of each routine among a thread's events. A remedy's begin with the failure."""
    routines: list[list[Event]] = []
    stretch: list[Event] = []
    for event in [*events, Event(kinds.PROMPT)]:
        if event.action in _COMMANDS:
            stretch += [event] if steps_of([event]) else []
        else:  # after an edit, nobody can say that a command was the cure
            routines += _remedies(stretch) or _procedure(stretch)
            stretch = []
    return routines


def steps_of(calls: list[Event]) -> list[str]:
    """The commands that did something, without what differs from run to run."""
    steps = []
    for call in calls:
        if "<<" in call.text or "$(" in call.text or call.data.get("secret"):
            continue
        for part in re.findall(_COMMAND, call.text.replace("\\\n", " ").replace("2>&1", "")):
            is_aside = part.lstrip().startswith(("|", ">", "#"))
            commands = [] if is_aside else simple_commands(part)
            if len(commands) == 1 and commands[0][0] not in _COMMONPLACE:
                steps.append(" ".join(part.split()))
    return list(dict.fromkeys(steps))


def is_remedy(calls: list[Event]) -> bool:
    """Whether a routine begins with the failure that it cured."""
    return is_check(calls[0]) and verdict(calls[0]) == FAILED


def _remedies(stretch: list[Event]) -> list[list[Event]]:
    found, failed_at = [], {}
    for at, call in enumerate(stretch):
        outcome = verdict(call) if is_check(call) else ""
        check = (
            str([word for word in checks_in(call.text)[-1] if ">" not in word]) if outcome else ""
        )
        if outcome == FAILED:
            failed_at[check] = at
        elif outcome == PASSED and check in failed_at:
            failure, *cure = stretch[failed_at.pop(check) : at + 1]
            cure = [step for step in cure[:-1] if _worked(step) and not is_check(step)] + [call]
            if set(steps_of(cure)) - set(steps_of([failure])) and _is_short(cure):
                found.append([failure, *cure])
    return found


def _procedure(stretch: list[Event]) -> list[list[Event]]:
    """Checks alone are the agent looking at its work, and do nothing."""
    steps = steps_of(stretch)
    if len(steps) < _FEWEST_STEPS or not _is_short(stretch) or all(map(checks_in, steps)):
        return []
    return [stretch] if all(map(_worked, stretch)) else []


def _worked(call: Event) -> bool:
    return call.status == kinds.OK and not (is_check(call) and verdict(call) == FAILED)


def _is_short(calls: list[Event]) -> bool:
    steps = steps_of(calls)
    return len(steps) <= _MOST_STEPS and all(len(step) <= _LONGEST_STEP for step in steps)
