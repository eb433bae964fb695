"""Finding the memory that a correction or withdrawal means, and the answers that repeat it."""

import sqlite3

from holdover.memory.model import Memory
from holdover.text.sentences import has_cue, spaced_words
from holdover.text.similarity import is_duplicate, overlap, subject
from holdover.text.word_lists import CORRECTION_FILLER

_OPENERS = (" actually ", " correction ", " update , ", " i was wrong ", " sorry , ", " no , ")
_ANYWHERE = (" is now ", " are now ", " now uses ", " now use ", " changed to ", " moved to ")
_BEFORE_OLD_VALUE = (" , not ", " instead of ", " rather than ", " no longer ", " and not ")
_LOOKING_BACK = (" i said ", " i told ", " rule ", " forget that ", " my mind ", " preference ")
_CUE_WORDS = subject(" ".join(CORRECTION_FILLER))
_ENOUGH = 0.6  # of the old memory's subject
_MOST_ADDED = 400  # characters; a longer answer does more than acknowledge
_REPEATED = 0.5  # the overlap of the two
_REPLIES = """
    SELECT reply.id, reply.text FROM events AS asked
    CROSS JOIN events AS reply ON reply.thread = asked.thread AND reply.position > asked.position
    WHERE asked.id = ? AND asked.kind = 'prompt' AND reply.kind = 'answer' AND reply.position < (
        SELECT coalesce(min(position), 1 << 62) FROM events
        WHERE thread = asked.thread AND kind = 'prompt' AND position > asked.position)"""


def sounds_like_correction(text: str) -> bool:
    """Whether a statement says that it replaces something."""
    spaced = spaced_words(text)
    cues = (*_ANYWHERE, *_BEFORE_OLD_VALUE, " anymore ", " actually ")
    return spaced.startswith(_OPENERS) or has_cue(spaced, cues)


def corrected_by(draft: Memory, candidates: list[Memory]) -> Memory | None:
    """The one earlier memory that an explicit correction is clearly about."""
    if not sounds_like_correction(draft.content):
        return None
    spaced = spaced_words(draft.content)
    said = subject(draft.content) - _CUE_WORDS
    rejected = [spaced.partition(cue)[2].partition(" , ")[0] for cue in _BEFORE_OLD_VALUE]
    old_value = subject(" ".join(rejected)) - _CUE_WORDS
    scores = {}
    for memory in candidates:
        about = subject(memory.content) - _CUE_WORDS
        if memory.author or memory.at > draft.at or is_duplicate(memory.content, draft.content):
            continue
        if old_value:
            # It must hold what is rejected, and not reject that itself.
            held = subject(_without_rejections(memory.content))
            share = len(about & said) / max(1, len(about))
            scores[memory.id] = share if old_value & held else 0.0
        elif len(about & said) >= 2 and len(about - said) <= 1 + len(about) // 5:
            swapped = len(said - about) <= 1 + len(about) // 5
            revalued = all(any(map(str.isdigit, side)) for side in (about - said, said - about))
            scores[memory.id] = len(about & said) / len(about) * (swapped or revalued)
    return _clear_winner(candidates, scores, _ENOUGH if not old_value else 0.5)


def withdrawn_by(
    sentence: str, at: float, candidates: list[Memory], just_said: list[Memory]
) -> list[Memory]:
    """What "forget what I said about tabs" names, or what a bare "scratch that" follows."""
    named = subject(sentence) - _CUE_WORDS
    if not named:
        return just_said
    # "Forget the tests" drops a task; only a reference to earlier words reaches further back.
    looks_back = has_cue(spaced_words(sentence), _LOOKING_BACK)
    earlier = [m for m in candidates if m.at <= at and not m.author] if looks_back else just_said
    scores = {m.id: len(named & subject(m.content)) / len(named) for m in earlier}
    winner = _clear_winner(earlier, scores, _ENOUGH)
    return [winner] if winner else []


def acknowledgements(db: sqlite3.Connection, prompt_id: str, said: str) -> list[str]:
    """The ids of the short answers to a prompt that repeat these words of it."""
    return [
        name
        for name, text in db.execute(_REPLIES, (prompt_id,))
        if len(text) <= len(said) + _MOST_ADDED and overlap(text, said) >= _REPEATED
    ]


def _without_rejections(text: str) -> str:
    spaced = spaced_words(text)
    for cue in (*_BEFORE_OLD_VALUE, " never ", " don't ", " over "):
        spaced = spaced.partition(cue)[0]
    return spaced


def _clear_winner(memories: list[Memory], scores: dict[str, float], least: float) -> Memory | None:
    best = max(scores.values(), default=0.0)
    winners = {memory.id: memory for memory in memories if scores.get(memory.id) == best}
    return winners.popitem()[1] if best >= least and len(winners) == 1 else None
