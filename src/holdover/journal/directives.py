"""Recognising the sentences in which a person gives a lasting instruction, or takes one back.

This only decides what is put first and called standing. A message that is not recognised, in
whatever language, is still kept and restored as history. So the cues favour precision.
"""

from __future__ import annotations

_LONGEST_SENTENCE = 400
_LONGEST_SCAN = 6_000
_PUNCTUATION = str.maketrans({"’": "'", **dict.fromkeys(',;:!?.()*_"`¡¿—–', " , ")})
_SENTENCE_ENDS = {**{f"{end} ": f"{end}\n" for end in ".!?"}, **{e: f"{e}\n" for e in "。！？"}}

# Words that may come before the verb of a command.
_LEAD_INS = {
    *("please", "pls", "and", "but", "also", "so", "ok", "okay", "just", "oh", "-", "then"),
    *("you", "we", "should", "must", "let's", "to", "make", "sure", "bitte", "por", "favor"),
}
_OPENERS = (
    *("always ", "never ", "don't ", "dont ", "do not ", "must not ", "only ever "),
    *("remember that ", "remember to ", "stop using ", "stop adding ", "prefer ", "i prefer "),
    *("i always want ", "i never want ", "no more ", "whenever you ", "every time you "),
    *("each time you ", "ask me before ", "ask before ", "wait for my ", "check with me "),
    *("nunca ", "siempre ", "sempre ", "jamás ", "não ", "toujours ", "niemals ", "non usare "),
    *("nooit ", "altijd ", "всегда ", "никогда ", "nigdy ", "zawsze "),
)
_ANYWHERE = (
    *(
        " from now on ",
        " going forward ",
        " from here on ",
        " for the rest of this ",
        " as a rule ",
    ),
    *(" at all times ", " for this whole ", " for the whole session ", " for this session "),
    *(" without asking ", " without my ", " until i say ", " unless i say ", " unless i ask "),
    *(" until i approve ", " until i tell ", " until i confirm ", " until i've ", " until i have "),
    *(" de ahora en adelante ", " a partir de ahora ", " a partir de agora ", " désormais "),
    *(" à partir de maintenant ", " dorénavant ", " ab jetzt ", " ab sofort ", " von nun an "),
    *(" d'ora in poi ", " vanaf nu ", " отныне ", " впредь ", "从现在", "今后", "以后都", "永远不"),
    *("一律", "务必", "请记住", "千万不", "不要", "今後は", "これからは", "必ず", "絶対に"),
    *("ないでください", "앞으로는", "항상 ", "절대 ", "지 마"),
)
# "Ne pousse jamais", "Verwende immer": these follow the verb, so they need one in first place.
_AFTER_VERB = {"jamais", "toujours", "immer", "nie", "niemals", "siempre", "sempre"}
_SUBJECTS = {"je", "j'ai", "il", "ça", "c'est", "le", "la", "les", "ich", "es", "das", "der", "die"}
# After "don't", "never" or "always", these make a remark and not a rule.
_NOT_COMMANDS = {
    *("worry", "know", "think", "bother", "care", "mind", "see", "understand", "get", "have"),
    *("need", "want", "like", "remember", "recall", "believe", "feel", "really", "even", "seem"),
    *("been", "seen", "had", "heard", "saw", "got", "was", "did", "thought", "said", "the", "a"),
    *("you", "we", "i", "actually", "currently", "sei", "é", "funciona", "está", "tem", ","),
}
_POINTERS = {"it", "this", "that", "them", "these", "those"}
_GATES = (" before any ", " before every ", " before each ", " before you ", " before ")
_GATED = ("push", "commit", "merg", "deploy", "delet", "publish", "releas", "install")
_REVIEWS = (" show me ", " ask me ", " let me ", " tell me ", " i want to ", " i'd like to ")
_ONE_OFF = (" for now ", " this time ", " right now ", " do that ", " do it ", " do this ")

_RETRACTIONS = (
    *(" forget what ", " forget about ", " forget that ", " forget the ", " forget my "),
    *(" ignore what i ", " ignore my ", " disregard ", " never mind ", " nevermind "),
    *(" scratch that ", " no longer ", " anymore ", " any more ", " changed my mind "),
    *(" take that back ", " take back ", " i withdraw ", " cancel that ", " drop that rule "),
    *(" you can now ", " you may now ", " after all ", " it's fine to ", " it's ok to "),
    *(" it is fine to ", " feel free to ", " olvida ", " ya no ", " oublie ", " vergiss "),
    *(" nicht mehr ", " esqueça ", " забудь ", "不用再", "取消", "撤回", "忘れて", "취소"),
)
_GO_AHEADS = (" go ahead ", " approved ", " you can ", " you may ", " now ")


def sentences(text: str) -> list[str]:
    """The sentences that the person wrote, leaving out code blocks and quotations."""
    prose = "\n".join(text[:_LONGEST_SCAN].split("```")[::2])
    prose = "\n".join(
        line for line in prose.splitlines() if not line.startswith((">", "    ", "\t"))
    )
    for end, broken in _SENTENCE_ENDS.items():
        prose = prose.replace(end, broken)
    return [line.strip() for line in prose.splitlines() if line.strip()]


def instructions_in(text: str) -> list[str]:
    """The sentences of a message that are meant to hold beyond the task in hand."""
    return [sentence for sentence in sentences(text) if is_instruction(sentence)]


def gives_or_lifts_instruction(text: str) -> bool:
    """Whether a message matters to the list of standing instructions."""
    return any(is_instruction(s) or is_retraction(s) for s in sentences(text))


def is_instruction(sentence: str) -> bool:
    """Whether one sentence is a standing instruction, a preference or a demand for approval."""
    if len(sentence) > _LONGEST_SENTENCE or sentence.rstrip()[-1:] in "?？":
        return False
    spaced = spaced_words(sentence)
    if any(cue in spaced for cue in _ANYWHERE):
        return True
    if any(cue in spaced for cue in _ONE_OFF) or is_retraction(sentence):
        return False
    return _asks_to_review_first(spaced) or any(map(_is_rule, spaced.split(" , ")))


def is_retraction(sentence: str) -> bool:
    """Whether one sentence takes back something said before."""
    spaced = spaced_words(sentence).replace(" don't forget ", " ").replace(" never forget ", " ")
    return any(cue in spaced for cue in _RETRACTIONS) and not sentence.endswith("?")


def is_go_ahead(sentence: str) -> bool:
    """Whether one sentence gives a permission that may have been waited for."""
    spaced = spaced_words(sentence)
    return any(cue in spaced for cue in _GO_AHEADS) and "n't " not in spaced


def spaced_words(sentence: str) -> str:
    """Lower-case words with a space on each side, and a comma for any punctuation."""
    return f" {' '.join(sentence.lower().translate(_PUNCTUATION).split())} "


def _asks_to_review_first(spaced: str) -> bool:
    gated = any(spaced.partition(gate)[2].startswith(_GATED) for gate in _GATES)
    return gated and any(cue in spaced for cue in _REVIEWS)


def _is_rule(clause: str) -> bool:
    for part in clause.replace(" and ", " but ").split(" but "):
        words = part.split()
        if _AFTER_VERB.intersection(words[1:3]) and words[0] not in _SUBJECTS:
            return True
        start = next((i for i, word in enumerate(words) if word not in _LEAD_INS), 0)
        if words[start - 1 : start] in (["we"], ["you"]) and words[start] not in ("must", "always"):
            continue  # "we don't log it" describes; "we must not log it" commands
        command = " ".join(words[start:]) + " "
        if words[start - 1 : start] in (["must"], ["should"]) and command.startswith("not "):
            return words[start - 1] == "must"
        for opener in _OPENERS:
            following = command.removeprefix(opener).split()
            if command.startswith(opener) and following and not _is_remark(opener, following):
                return True
    return False


def _is_remark(opener: str, words: list[str]) -> bool:
    if opener.startswith(("remember", "prefer", "i ", "ask", "check")):
        return False
    following = words[0]
    if opener.startswith("do") and _POINTERS.intersection(words[1:2]) and "yet" not in words:
        return True  # "don't rename it" is about the thing in hand
    inflected = following.endswith(("ed", "s")) and not following.endswith(("ss", "eed", "embed"))
    return following in _NOT_COMMANDS or (inflected and opener in ("always ", "never "))
