"""Procedures: several commands that worked in one go."""

import re

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, is_check, verdict
from holdover.text.shell import read_commands
from holdover.text.word_lists import word_set

COMMANDS = (kinds.SHELL, kinds.CHECK, kinds.OUTWARD)
_FEWEST_STEPS, _MOST_STEPS, _LONGEST_STEP = 3, 8, 160
_REDIRECTION = r"\s[\d&]?>>?\s*[^\s'\"]+"
# Looking around, and the version control that every agent knows, are no part of a procedure.
_COMMONPLACE = word_set(
    """ls cat head tail less grep rg find fd sed awk cut sort uniq wc tr tee echo printf pwd cd
    which type file stat diff tree jq sleep true false test [ git gh holdover date ps nl du"""
)


def find_procedures(events: list[Event]) -> list[list[Event]]:
    """The calls of each procedure among a thread's events. An edit or a prompt ends one."""
    stretches: list[list[Event]] = [[]]
    for event in events:
        if event.action not in COMMANDS:
            stretches.append([])
        elif steps_of([event]):
            stretches[-1].append(event)
    return list(filter(_is_procedure, stretches))


def steps_of(calls: list[Event]) -> list[str]:
    """The commands that did something, without their pipes, redirections and fallbacks."""
    steps = []
    for call in calls:
        if "<<" in call.text or "$(" in call.text or call.data.get("secret"):
            continue
        before = ""
        for command in read_commands(call.text) or ():
            if before not in ("|", "||") and command.program not in {"", *_COMMONPLACE}:
                source = command.source.replace("\\\n", " ")
                bare = re.sub(_REDIRECTION, "", source) if command.redirects else source
                steps.append(" ".join(bare.split()))
            before = command.separator
    return list(dict.fromkeys(steps))


def _is_procedure(calls: list[Event]) -> bool:
    """Checks alone are the agent looking at its work, and do nothing."""
    steps = steps_of(calls)
    if not _FEWEST_STEPS <= len(steps) <= _MOST_STEPS or max(map(len, steps)) > _LONGEST_STEP:
        return False
    return all(map(_worked, calls)) and not all(map(checks_in, steps))


def _worked(call: Event) -> bool:
    return call.status == kinds.OK and not (is_check(call) and verdict(call) == FAILED)
