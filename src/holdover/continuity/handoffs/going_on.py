"""Whether a session's first prompt asks to go on.

No list of words covers every way of asking. So the background tells the agent to fetch the handoff
itself, and this only saves it that call where there is no doubt.
"""

from __future__ import annotations

import re

from holdover.search.terms import is_unspaced

_LONGEST_CLAUSE = 120
_CLAUSE_ENDS = r"[.,;:!?\n。，！？、；¿¡—]+(?:\s|$|(?<=[^\x00-\x7f]))| - "
# Going back to earlier work is meant whatever else the clause holds.
_UNMISTAKABLE = (
    r"\b(?:we|you|i) (?:had |last )?left (?:off|it|things)\b|\bwhere (?:were|was) (?:we|i)\b"
    r"|\b(?:from|up) where (?:we|you|i) (?:stopped|were|got)|\bdonde (?:lo dej|nos qued)"
    r"|\bde onde par|\bou (?:on|nous) en (?:etait|etions)"
    r"|\bwo (?:wir|du) (?:\w+ )?(?:aufgehort|waren)"
    r"|\bwo waren wir|\bdove eravamo|\bwaar we (?:gebleven|waren)|(?:где|чем) (?:мы )?остановил"
)
_CUES = (
    r"\b(?:continu|resum(?:e|ing)\b|proceed|carry(?:ing)? on|go on|keep (?:going|at|on|working)"
    r"|go ahead|go\b|onwards?|press on|crack on|push on|move on|pick (?:\w+ )?(?:back )?up|next\b"
    r"|finish|complete\b|wrap (?:\w+ )?up|the rest|remain|left\b|back (?:to|at)|get on with|handoff"
    r"|as you were|were (?:we|you) (?:doing|working)|(?:we|you) were (?:doing|working)|unfinished"
    r"|status\b|catch me up|see it through|take it from)"
)
_FOREIGN_CUES = (
    r"\b(?:continu(?:[aáo]|e[mz]|er\b)|sigu?[aeiu]|segui|prosig|prosegu|prossig|prossegu|retom"
    r"|adelante|avanti|riprend|repren|poursui|la suite|weiter(?:mach|arbeit|\b)|fortfahr"
    r"|fortsetz|fahre? (?:\w+ )?fort|verder|doorgaan|ga door|forts[aæe]tt?|jatk|kontynu|dalej"
    r"|pokrac|folytas|folytat|nastav|devam|lanjut|terusk|tiep tuc|lam tiep|endelea|ituloy"
    r"|продолж|продовж|продълж|дальше|далі|συνεχι|המשך|תמשיך|נמשיך|تابع|استمر|اكمل|واصل|ادامه)"
    r"|जारी|आगे बढ"
)
_UNSPACED_CUES = (
    r"继续|繼續|接着|接著|往下|続け|続き|続行|つづ|再開|계속|이어서|이어 |ทำต่อ|ต่อเลย|ต่อไป|ต่อจาก"
)
# What may stand beside a cue without naming a subject of its own.
_FILLER = frozenset(
    """a again ahead all alright already am an and are as at back be been before began can could
    current d did do doing done earlier else evening far for from get go going good got had has have
    hello here hey hi i in is it its job just keep kindly last left let lets ll m may me more
    morning my need night now of off ok okay on one ones open other our over plan please pls
    previous prior progress re ready right s session shall should so started step steps still stuff
    sure task tasks than thanks that the then there thing things this those time to todo todos up
    us ve want was way we well were what whats where which will with work working would yeah yes
    yesterday you your items list""".split()  # noqa: SIM905
)
# Without accents, as clauses are compared.
_FOREIGN_FILLER = frozenset(
    """avec bitte einfach arbeit aufgabe gestern geht machen mach lass kannst
    favor pode vamos podemos puedes
    trabajo trabalho tarea tarefa ayer ontem antes anterior plait travail tache hier peux pouvons
    favore lavoro pure possiamo alsjeblieft graag prosze prace prosim lutfen edelim tolong silakan
    пожалуйста даваи даваите работу задачу будь ласка""".split()  # noqa: SIM905
)
_SHORT_WORD = 3  # letters: an article or a pronoun, in a language whose grammar is not listed
_UNSPACED_REST = 4  # characters of subject beside the cue and its polite or backward-looking words
_UNSPACED_FILLER = (
    r"[\u3040-\u309f]|刚才|剛才|之前|上次|昨天|工作|任务|任務|我们|我們|完成|[请請的吧做干你把]"
    r"|前回|昨日|作業|願|해\s*주세요|해\s*줘|하자|진행|작업|하던|ครับ|ค่ะ|\W"
)


def asks_to_go_on(prompt: str) -> bool:
    """Whether a clause near the start asks to go on, and names nothing else to go on with."""
    clauses = [c.strip() for c in re.split(_CLAUSE_ENDS, prompt[:400].lower()) if c.strip()]
    for clause in clauses[:4]:
        if len(clause) > _LONGEST_CLAUSE or re.search(r"\b(?:don't|do not|forget|not)\b", clause):
            continue
        if _is_bare_request(clause, is_alone=all(map(_is_filler_or_request, clauses))):
            return True
    return False


def _is_filler_or_request(clause: str) -> bool:
    return len(clause) <= _LONGEST_CLAUSE and not _subject_words(_folded(clause), _CUES)


def _is_bare_request(clause: str, is_alone: bool) -> bool:
    if any(map(is_unspaced, clause)):
        rest = re.sub(_UNSPACED_FILLER, "", re.sub(_UNSPACED_CUES, "", clause))
        return bool(re.search(_UNSPACED_CUES, clause)) and len(rest) < _UNSPACED_REST
    folded = _folded(clause)
    if re.search(_UNMISTAKABLE, folded):
        return True
    if re.search(_CUES, folded) and not _subject_words(folded, _CUES):
        # "Next: add a login page" and "Go ahead, rename it" only introduce something new.
        return is_alone or bool(re.search(r"continu|resum|carry|keep going|pick", folded))
    if not re.search(_FOREIGN_CUES + r"|\bcontinue\b", folded):
        return False
    rest_words = _subject_words(folded, _FOREIGN_CUES + r"|\bcontinue\b") - _FOREIGN_FILLER
    is_english = bool({"the", "with", "to", "a"} & set(folded.split())) and "continue" in folded
    return not is_english and all(len(word) <= _SHORT_WORD for word in rest_words)


def _subject_words(clause: str, cues: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(rf"(?:{cues})\w*", " ", clause))) - _FILLER


def _folded(clause: str) -> str:
    """Without accents, which people leave out."""
    if clause.isascii():
        return clause
    import unicodedata

    letters = unicodedata.normalize("NFD", clause.replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
