"""Whether a session's first prompt asks to go on.

It does if it points on or back, and names no subject of its own. No vocabulary covers every way of
asking, so the background also tells the agent to fetch the handoff itself.
"""

from __future__ import annotations

import re
from itertools import pairwise

from holdover.continuity.handoffs import phrases
from holdover.search.terms import is_unspaced

_LONGEST_CLAUSE = 120
_LONGEST_PROD = 20
_ENGLISH = {"the", "with", "to", "a", "is", "and", "on"}
_CLAUSE_ENDS = r"[.,;:!?\n。，！？、；¿¡—]+(?:\s|$|(?<=[^\x00-\x7f]))| - "
_SHORT_WORD = 3  # letters: an article or a pronoun, in a language whose grammar is not listed
_UNSPACED_REST = 4  # characters of subject beside the cue and its polite or backward-looking words


def asks_to_go_on(prompt: str) -> bool:
    """Whether a clause near the start asks to go on, and no clause names other work."""
    opening = prompt[:400].lower().strip()
    if len(opening) <= _LONGEST_PROD and re.fullmatch(phrases.PRODS, opening):
        return True
    clauses = [clause.strip() for clause in re.split(_CLAUSE_ENDS, opening) if clause.strip()]
    for number, written in enumerate(clauses[:4]):
        clause = _folded(written)
        if len(clause) > _LONGEST_CLAUSE or re.search(phrases.REFUSALS, clause):
            continue
        if _asks_unspaced(written) if any(map(is_unspaced, written)) else _asks_abroad(clause):
            return True
        if _points_onward(clause) and _is_alone(clause, clauses[:number], clauses[number + 1 :]):
            return True
    return False


def _points_onward(clause: str) -> bool:
    """In English: any one verb will do ("plough on", "knock out the rest"), but no other noun."""
    words = [_respelled(word) for word in re.findall(r"\w+", clause)]
    verb = next((word for word in words if word not in phrases.LEAD_INS), "")
    is_particle = len(words) > 1 and (words[-1] == "on" or "on with" in clause)
    is_idiom = any(idiom in clause for idiom in ("catch me up", "take it from", "don't stop"))
    points = is_particle or not phrases.ONWARD.isdisjoint(words)
    if verb.startswith(phrases.FIRM):  # the verb is known, so "carry on, my friend" has one spare
        named = {word for before, word in pairwise(words) if before in ("the", "a", "with")}
        return points and len(subject := _subject(words)) <= 1 and subject.isdisjoint(named)
    has_verb = "status" not in words and words[-1:] != ["back"]  # not "git status" or "roll back"
    return is_idiom or (points and _subject(words) <= ({verb} if has_verb else set()))


def _is_alone(clause: str, before: list[str], after: list[str]) -> bool:
    """Whether the cue is more than the lead into new work, as in "Next: add a login page"."""
    said = [other for other in before if " " in other]  # one word is only a "cool" or a "right"
    others = [other for other in said if not re.search(phrases.INTERRUPTIONS, other)]
    others += [] if any(cue in clause for cue in phrases.FIRM) else after
    return not _subject(re.findall(r"\w+", " ".join(others)))


def _subject(words: list[str]) -> set[str]:
    return set(words) - phrases.FILLER - phrases.ONWARD


def _respelled(word: str) -> str:
    """The cue that a word is, but for two swapped letters or one that is missing or wrong."""
    for cue in phrases.OFTEN_MISTYPED:
        slips = [cue[:at] + cue[at + 1 :] for at in range(len(cue))] if len(cue) > 6 else []
        is_near = any(word[:at] + word[at + 1 :] in slips for at in range(len(word) + 1))
        if is_near or sorted(word) == sorted(cue):
            return cue
    return word


def _asks_abroad(clause: str) -> bool:
    if re.search(phrases.UNMISTAKABLE, clause):
        return True
    is_english = "continue" in clause and not _ENGLISH.isdisjoint(clause.split())
    if is_english or clause == "continue" or not (cue := re.search(phrases.FOREIGN_CUES, clause)):
        return False
    opening = re.split(phrases.LOOKING_BACK, clause[cue.start() :])[0]
    uncued = re.sub(rf"(?:{phrases.FOREIGN_CUES})\w*", " ", clause[: cue.start()] + opening)
    rest = _subject(re.findall(r"\w+", uncued)) - phrases.FOREIGN_FILLER
    # Without the language's grammar, one unknown word is more often a courtesy than a subject.
    return sum(len(word) > _SHORT_WORD for word in rest) <= 1


def _asks_unspaced(clause: str) -> bool:
    rest, cues = re.subn(phrases.UNSPACED_CUES, "", clause)
    return cues > 0 and len(re.sub(phrases.UNSPACED_FILLER, "", rest)) < _UNSPACED_REST


def _folded(clause: str) -> str:
    """Without accents, which people leave out."""
    if clause.isascii():
        return clause
    import unicodedata

    letters = unicodedata.normalize("NFD", clause.replace("’", "'"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", bare)
