"""The prompt that asks a model for the lessons in one batch of messages."""

import time
from importlib import resources
from itertools import groupby
from typing import NamedTuple

from holdover.lessons.messages import Message
from holdover.lessons.store import lessons_in_force, rejected_lessons
from holdover.memory.model import Memory
from holdover.memory.show import quotes_of
from holdover.packing.items import clip
from holdover.packing.tokens import count_tokens
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_HEAD, _TAIL = 1_500, 500  # characters that are sent of a longer message
_MOST_KNOWN, _MOST_REJECTED = 80, 30


class Batch(NamedTuple):
    """Some messages, and the prompt that holds them."""

    messages: list[Message]
    prompt: str
    tokens: int


def split(messages: list[Message], tokens: int) -> list[list[Message]]:
    """Runs of messages of about this size, in order."""
    runs: list[list[Message]] = []
    room = 0
    for message in messages:
        size = count_tokens(_lines(message))
        if size > room:
            runs.append([])
            room = tokens
        runs[-1].append(message)
        room -= size
    return runs


def batch_of(workspace: Workspace, messages: list[Message]) -> Batch:
    """The prompt for these messages. It depends on the store alone, not on the day or time zone."""
    # One that went with its forgotten messages must not be sent either.
    rejected = [one for one in rejected_lessons(workspace) if quotes_of(workspace, one)]
    parts = [
        resources.files(__package__).joinpath("instructions.md").read_text(encoding="utf-8"),
        _listed("Known lessons", lessons_in_force(workspace)[:_MOST_KNOWN]),
        _listed("Rejected: never propose these", rejected[:_MOST_REJECTED]),
    ]
    order = list(dict.fromkeys(message.session for message in messages))
    by_session = sorted(messages, key=lambda message: order.index(message.session))
    for _, group in groupby(by_session, key=lambda message: message.session):
        said = list(group)
        day = time.strftime("%Y-%m-%d", time.gmtime(said[0].at))
        parts.append(f"# Session of {day}\n{''.join(map(_lines, said))}")
    prompt = "\n".join(filter(None, parts))
    return Batch(messages, prompt, count_tokens(prompt))


def _listed(title: str, lessons: list[Memory]) -> str:
    lines = [f"{short(lesson.id)}: {clip(lesson.content, 180)}\n" for lesson in lessons]
    return f"# {title}\n{''.join(lines)}" if lines else ""


def _lines(message: Message) -> str:
    """Each speaker gets one line, so that no text can pass for another's."""
    text = " ".join(" […] ".join(message.parts).split())
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]} […] {text[-_TAIL:]}"
    if not text:
        return ""
    agent = f"agent: {message.after}\n" if message.after else ""
    return f"{agent}user: {text}{' [with pasted text]' * message.has_paste}\n"
