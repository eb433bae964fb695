"""What the agent said about a failure. It counts only beside calls that bear it out."""

from __future__ import annotations

from holdover.journal.directives import sentences
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.memory.likeness import subject
from holdover.packing.items import clip

GIVING_UP = (
    *("didn't work", "did not work", "doesn't work", "does not work", "won't work", "dead end"),
    *("different approach", "another approach", "didn't help", "did not help"),
)
UNDOING = ("revert", "roll back", "rolling back", "back out", "backing out", "undo ")
# "The problem is…" begins most guesses; these are said of something that has been found.
_CAUSES = (
    *("root cause", "the cause was", "was caused by", "the bug was", "the issue was"),
    *("the problem was", "the fix was"),
)
_GUESSES = ("might", "may be", "maybe", "probably", "likely", "perhaps", "could be", "suspect")
_CUE_TERMS = subject(" ".join(_CAUSES) + " found fixed test fail pass")
_MOST_ANSWERS = 12
_LONGEST = 300  # characters


def said_between(thread: Thread, cues: tuple[str, ...], start: Event, end: Event) -> str:
    """The agent's last sentence with one of the cues, between two calls."""
    return next(iter(_with_cues(thread, cues, start.position, end.position)[::-1]), "")


def named_cause(thread: Thread, failing: Event, passing: Event, about: str) -> str:
    """The cause that the agent firmly named between a check's last failure and its turn's end."""
    (turn_end,) = thread.db.execute(
        "SELECT coalesce(min(position), 1 << 62) FROM events"
        " WHERE thread = ? AND kind = 'prompt' AND position > ?",
        (thread.id, passing.position),
    ).fetchone()
    for sentence in _with_cues(thread, _CAUSES, failing.position, turn_end):
        is_firm = sentence[-1] not in "?:" and not any(cue in sentence.lower() for cue in _GUESSES)
        told = subject(sentence) - _CUE_TERMS
        # A turn may mend several things, so the sentence must share a word with this one.
        if is_firm and len(told) >= 2 and told & subject(about):
            return sentence
    return ""


def _with_cues(thread: Thread, cues: tuple[str, ...], start: int, end: int) -> list[str]:
    rows = thread.db.execute(
        "SELECT text FROM events WHERE thread = ? AND kind = 'answer' AND state = 'live'"
        " AND position > ? AND position < ? ORDER BY position LIMIT ?",
        (thread.id, start, end, _MOST_ANSWERS),
    )
    return [
        clip(sentence.replace("**", ""), _LONGEST)
        for (text,) in rows.fetchall()
        for sentence in sentences(text)
        if any(cue in sentence.lower().replace("’", "'") for cue in cues)
    ]
