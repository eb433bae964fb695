"""Resume intent: whether a prompt asks to continue earlier work, and names no new subject.

No vocabulary covers every way of asking, so the background also tells the agent to fetch the
handoff itself. The cues are in lower case, without accents.
"""

import re
import unicodedata
from itertools import pairwise

from holdover.text.terms import is_unspaced
from holdover.text.word_lists import FOREIGN_RESUME_FILLER, RESUME_FILLER, word_set

# Going back to earlier work is meant whatever else the clause holds.
UNMISTAKABLE = (
    r"\bwhere (?:\w+ ){1,4}left (?:off|it|things)\b"
    r"|\b(?:from|up|on|e) where (?:\w+ ){1,3}(?:stop|got)"
    r"|\b(?:from|up) where (?:we|you|i) w"
    r"|\bwhere (?:are|were|was|did) (?:we|i)(?: at| (?:get|up) to)?$"
    r"|\b(?:continue|resume|finish|on|back to)(?: with)? what (?:we|you|i) (?:were|was|started)"
    r"|\bdonde (?:lo dej|nos qued)|\bde onde par|\bou (?:on|nous) en (?:etait|etions)"
    r"|\bwo (?:wir|du) (?:\w+ )?(?:aufgehort|waren)|\bwo waren wir|\bdove eravamo"
    r"|\bwaar we (?:gebleven|waren)|(?:где|чем) (?:мы )?остановил|^(?:on y va|vas-y|dale|bora)$"
)
# Words that point on, or back to what was being done.
ONWARD = word_set(
    """again ahead along back before carry complete continue continuing earlier far finish finished
    finishing forward further go going handoff keep last left leftover leftovers middle more next
    onward onwards outstanding pending pick previous proceed progress recap remain remainder
    remaining remains rest resume resuming stand status still through unfinished were wrap
    yesterday"""
)
# As whole prompts, these can only answer or prod.
PRODS = r"(?:ok|okay|yes|yep|sure|so|and|then|now|what|please|just|do it|do that|shall we|\W)+"
# These stand by themselves, whatever follows in later clauses.
FIRM = ("continu", "resum", "carry", "keep", "proceed")
OFTEN_MISTYPED = ("continue", "resume", "proceed", "going")
# What comes before the verb of a request.
LEAD_INS = word_set("ok okay so now just please let lets s can could you we keep get")
INTERRUPTIONS = (
    r"crash|died|disconnect|cut off|interrupt|restart|reboot|cleared|context|limit|lunch|timed out"
)
FOREIGN_CUES = (
    r"\b(?:continu(?:[ao](?!us|tion)|e[mz]|er?\b)|sig(?:ue|a|am)\b|sigamos|segui|prosig|prosegu"
    r"|prossig|lo que falta"
    r"|prossegu|retom|adelante|avanti|riprend|repren|poursui|la suite|weiter(?:mach|arbeit|\b)"
    r"|fortfahr|fortsetz|fahre? (?:\w+ )?fort|verder|doorgaan|ga door|forts[aæe]tt?|jatk|kontynu"
    r"|dalej|pokrac|folytas|folytat|nastav|devam|lanjut|terusk|tiep tuc|lam tiep|endelea|ituloy"
    r"|продолж|продовж|продълж|дальше|додела|далі|συνεχι|המשך|תמשיך|נמשיך|تابع|استمر|اكمل|واصل|ادامه)"
    r"|जारी|आगे बढ"
)
# After a cue, these lead back to what was being done: "sigue con lo que estabas haciendo".
LOOKING_BACK = r"\b(?:lo que|donde|dove|onde|o que|la ou|ce que|wo|waar|gdzie|где|того места)\b"
UNSPACED_CUES = (
    r"继续|繼續|接着|接著|往下|残り|마저|続け|続き|続行|つづ|再開|계속|이어서|이어 "
    r"|ทำต่อ|ต่อเลย|ต่อไป|ต่อจาก"
)
REFUSALS = (
    r"\b(?:don't(?! stop)|forget|not|nicht|pas|nao|не)\b|^no \w|\bhow(?:'s| is) it"
    r"|^(?:hello|hi|hey|thanks) again$|不要|不用|别|ないで|지 마"
)

UNSPACED_FILLER = (
    r"[\u3040-\u309f]|刚才|剛才|之前|上次|昨天|工作|任务|任務|事情"
    r"|我们|我們|完成|[请請的吧做干你把没未完]"
    r"|前回|昨日|作業|願|해\s*주세요|해\s*줘|하자|진행|작업|하던|ครับ|ค่ะ|\W"
)

_LONGEST_CLAUSE = 120
_LONGEST_PROD = 20
_ENGLISH = {"the", "with", "to", "a", "is", "and", "on"}
_CLAUSE_ENDS = r"[.,;:!?\n。，！？、；¿¡—]+(?:\s|$|(?<=[^\x00-\x7f]))| - "
_SHORT_WORD = 3  # letters: an article or a pronoun, in a language whose grammar is not listed
_UNSPACED_REST = 4  # characters of subject beside the cue and its polite or backward-looking words


def asks_to_go_on(prompt: str) -> bool:
    """Whether a clause near the start asks to go on, and no clause names other work."""
    opening = prompt[:400].lower().strip()
    if len(opening) <= _LONGEST_PROD and re.fullmatch(PRODS, opening):
        return True
    clauses = [clause.strip() for clause in re.split(_CLAUSE_ENDS, opening) if clause.strip()]
    for number, written in enumerate(clauses[:4]):
        clause = _folded(written)
        if len(clause) > _LONGEST_CLAUSE or re.search(REFUSALS, clause):
            continue
        if _asks_unspaced(written) if any(map(is_unspaced, written)) else _asks_abroad(clause):
            return True
        if _points_onward(clause) and _is_alone(clause, clauses[:number], clauses[number + 1 :]):
            return True
    return False


def _points_onward(clause: str) -> bool:
    """In English: any one verb will do ("plough on", "knock out the rest"), but no other noun."""
    words = [_respelled(word) for word in re.findall(r"\w+", clause)]
    verb = next((word for word in words if word not in LEAD_INS), "")
    is_particle = len(words) > 1 and (words[-1] == "on" or "on with" in clause)
    is_idiom = any(idiom in clause for idiom in ("catch me up", "take it from", "don't stop"))
    points = is_particle or not ONWARD.isdisjoint(words)
    if verb.startswith(FIRM):  # the verb is known, so "carry on, my friend" has one spare
        named = {word for before, word in pairwise(words) if before in ("the", "a", "with")}
        return points and len(subject := _subject(words)) <= 1 and subject.isdisjoint(named)
    has_verb = "status" not in words and words[-1:] != ["back"]  # not "git status" or "roll back"
    return is_idiom or (points and _subject(words) <= ({verb} if has_verb else set()))


def _is_alone(clause: str, before: list[str], after: list[str]) -> bool:
    """Whether the cue is more than the lead into new work, as in "Next: add a login page"."""
    said = [other for other in before if " " in other]  # one word is only a "cool" or a "right"
    others = [other for other in said if not re.search(INTERRUPTIONS, other)]
    others += [] if any(cue in clause for cue in FIRM) else after
    return not _subject(re.findall(r"\w+", " ".join(others)))


def _subject(words: list[str]) -> set[str]:
    return set(words) - RESUME_FILLER - ONWARD


def _respelled(word: str) -> str:
    """The cue that a word is, but for two swapped letters or one that is missing or wrong."""
    for cue in OFTEN_MISTYPED:
        slips = [cue[:at] + cue[at + 1 :] for at in range(len(cue))] if len(cue) > 6 else []
        is_near = any(word[:at] + word[at + 1 :] in slips for at in range(len(word) + 1))
        if is_near or sorted(word) == sorted(cue):
            return cue
    return word


def _asks_abroad(clause: str) -> bool:
    if re.search(UNMISTAKABLE, clause):
        return True
    is_english = "continue" in clause and not _ENGLISH.isdisjoint(clause.split())
    if is_english or clause == "continue" or not (cue := re.search(FOREIGN_CUES, clause)):
        return False
    opening = re.split(LOOKING_BACK, clause[cue.start() :])[0]
    uncued = re.sub(rf"(?:{FOREIGN_CUES})\w*", " ", clause[: cue.start()] + opening)
    rest = _subject(re.findall(r"\w+", uncued)) - FOREIGN_RESUME_FILLER
    # Without the language's grammar, one unknown word is more often a courtesy than a subject.
    return sum(len(word) > _SHORT_WORD for word in rest) <= 1


def _asks_unspaced(clause: str) -> bool:
    rest, cues = re.subn(UNSPACED_CUES, "", clause)
    return cues > 0 and len(re.sub(UNSPACED_FILLER, "", rest)) < _UNSPACED_REST


def _folded(clause: str) -> str:
    """Without accents, which people leave out."""
    if clause.isascii():
        return clause
    letters = unicodedata.normalize("NFD", clause.replace("’", "'"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", bare)
