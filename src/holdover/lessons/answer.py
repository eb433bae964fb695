"""Reading a model's answer. One misshapen lesson does not cost the others."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from holdover.memory import model
from holdover.packing.items import clip
from holdover.store.errors import HoldoverError

LONGEST = 1_000_000  # characters
_TYPES = {
    "convention": model.CODEBASE_PATTERN,
    "fact": model.CODEBASE_PATTERN,
    "decision": model.ARCHITECTURAL_DECISION,
    "routine": model.WORKING_SOLUTION,
}
_MOST_TRIGGERS, _LONGEST_TRIGGER = 8, 60
_MOST_OBJECTS = 2_000


class MalformedAnswerError(HoldoverError):
    """The model answered, but not with lessons: it may have refused this one batch."""


class Proposal(NamedTuple):
    """A lesson that has yet to be checked. The last three name known lessons."""

    statement: str
    quotes: list[str]
    type: str = model.USER_PREFERENCE
    when: str = ""
    triggers: tuple[str, ...] = ()
    repeats: str = ""
    refines: str = ""
    reverses: str = ""


def read_answer(answer: str) -> list[Proposal]:
    """The lessons in the last JSON object that has some, whatever prose or fence is around it."""
    if len(answer) > LONGEST:
        raise HoldoverError(f"The model's answer is over the limit of {LONGEST:,} characters")
    decoder, lessons, end = json.JSONDecoder(strict=False), None, 0
    for start in islice(re.finditer(r'\{\s*"', answer), _MOST_OBJECTS):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = decoder.raw_decode(answer, start.start())
                lessons = found["lessons"] if isinstance(found.get("lessons"), list) else lessons
    if lessons is not None:
        proposals = [_proposal(one if isinstance(one, dict) else {}) for one in lessons]
        if not proposals or any(one.statement and any(one.quotes) for one in proposals):
            return proposals
    said = f"it said: {clip(answer, 120)}" if answer.strip() else "it was empty"
    raise MalformedAnswerError(
        f'The model\'s answer holds no JSON object with well-formed "lessons"; {said}'
    )


def _proposal(fields: dict[str, Any]) -> Proposal:
    evidence = _listed(fields.get("evidence"))
    quotes = [_text(one.get("quote") if isinstance(one, dict) else one) for one in evidence]
    triggers = [_text(one) for one in _listed(fields.get("triggers"))]
    return Proposal(
        _text(fields.get("statement")),
        quotes,
        _TYPES.get(_text(fields.get("kind")).lower(), model.USER_PREFERENCE),
        clip(_text(fields.get("when")), 80),
        tuple(one for one in triggers if 1 < len(one) <= _LONGEST_TRIGGER)[:_MOST_TRIGGERS],
        *(_text(fields.get(name)).strip("[]") for name in ("repeats", "refines", "reverses")),
    )


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    return "".join(filter(str.isprintable, text))
