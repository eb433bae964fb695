"""Whether a session's first prompt asks to go on.

No list of words covers every way of asking. So the background tells the agent to fetch the handoff
itself, and this only saves it that call where there is no doubt.
"""

from __future__ import annotations

import re

from holdover.continuity.handoffs import phrases
from holdover.search.terms import is_unspaced

_LONGEST_CLAUSE = 120
_CLAUSE_ENDS = r"[.,;:!?\n。，！？、；¿¡—]+(?:\s|$|(?<=[^\x00-\x7f]))| - "
_SHORT_WORD = 3  # letters: an article or a pronoun, in a language whose grammar is not listed
_UNSPACED_REST = 4  # characters of subject beside the cue and its polite or backward-looking words


def asks_to_go_on(prompt: str) -> bool:
    """Whether a clause near the start asks to go on, and names nothing else to go on with."""
    clauses = [c.strip() for c in re.split(_CLAUSE_ENDS, prompt[:400].lower()) if c.strip()]
    for clause in clauses[:4]:
        if len(clause) <= _LONGEST_CLAUSE and not re.search(phrases.REFUSALS, _folded(clause)):
            is_unspaced_text = any(map(is_unspaced, clause))
            if _asks_unspaced(clause) if is_unspaced_text else _asks(_folded(clause), clauses):
                return True
    return False


def _asks(clause: str, clauses: list[str]) -> bool:
    if re.search(phrases.UNMISTAKABLE, clause):
        return True
    if re.search(phrases.CUES, clause) and not _subject_words(clause, phrases.CUES):
        # "Next: add a login page" and "Go ahead, rename it" only introduce something new.
        is_alone = not any(_subject_words(_folded(other), phrases.CUES) for other in clauses)
        return is_alone or bool(re.search(phrases.FIRM_CUES, clause))
    is_english = "continue" in clause and not {"the", "with", "to", "a"}.isdisjoint(clause.split())
    if is_english or not (cue := re.search(phrases.FOREIGN_CUES, clause)):
        return False
    opening = re.split(phrases.LOOKING_BACK, clause[cue.start() :])[0]
    rest = _subject_words(clause[: cue.start()] + opening, phrases.FOREIGN_CUES)
    return all(len(word) <= _SHORT_WORD for word in rest - phrases.FOREIGN_FILLER)


def _asks_unspaced(clause: str) -> bool:
    rest, cues = re.subn(phrases.UNSPACED_CUES, "", clause)
    return cues > 0 and len(re.sub(phrases.UNSPACED_FILLER, "", rest)) < _UNSPACED_REST


def _subject_words(clause: str, cues: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(rf"(?:{cues})\w*", " ", clause))) - phrases.FILLER


def _folded(clause: str) -> str:
    """Without accents, which people leave out."""
    if clause.isascii():
        return clause
    import unicodedata

    letters = unicodedata.normalize("NFD", clause.replace("’", "'"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", bare)
