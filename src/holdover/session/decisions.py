"""Finding the decisions in prompts and answers."""

import re

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.packing.items import clip
from holdover.session.topics import subject_terms
from holdover.text.sentences import LONGEST_TYPED, sentences

_SETTLING = (
    *("decided to", "decided on", "decided against", "decision:", "going with", "settled on"),
    *("i'll go with", "we'll go with", "i chose", "we chose", "went with", "opted for", "opted to"),
)
_CUES = {
    kinds.ANSWER: (*_SETTLING, "root cause is", "root cause was"),
    kinds.PROMPT: (*_SETTLING, "let's use", "let's go with", "let's keep", "we'll use"),
}


def decisions_in(events: list[Event]) -> list[str]:
    """At most one decision from each prompt or answer, oldest first."""
    ordered = sorted(events, key=lambda event: event.position)
    return list(dict.fromkeys(filter(None, map(decision_in, ordered))))


def decision_in(event: Event) -> str:
    """The first sentence of a prompt or an answer that settles something, or ''."""
    if question := event.data.get("regarding"):
        return f"User chose “{clip(event.text, 80)}” for: {question}"
    lowered, is_user = event.text.lower(), event.kind == kinds.PROMPT
    cues = [cue for cue in _CUES.get(event.kind, ()) if cue in lowered]
    if not cues or (is_user and len(lowered) > LONGEST_TYPED):
        return ""
    cue_terms = subject_terms(" ".join(cues))
    for sentence in sentences(event.text.replace("**", "")):
        # "Let's go with option 1" says nothing by itself.
        is_statement = sentence[-1] not in "?:|" and subject_terms(sentence) - cue_terms
        unquoted = re.sub(r'["“][^"”]*["”]?', "", sentence.lower())
        asserted = f" {unquoted}".partition(" if ")[0].partition(" whether ")[0]
        if is_statement and any(re.search(rf"\b{cue}", asserted) for cue in cues):
            return "User: " * is_user + sentence.lstrip("-*# ")
    return ""
