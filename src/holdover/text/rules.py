"""Recognising the sentences in which a person gives a lasting instruction, or takes one back.

This only decides what is put first and called standing. A message that is not recognised, in
whatever language, is still kept and restored as history. So the cues favour precision.
"""

from __future__ import annotations

import re

_LONGEST_SENTENCE = 400
_LONGEST_SCAN = 6_000
_PUNCTUATION = str.maketrans({"’": "'", **dict.fromkeys(',;:!?.()*_"`¡¿—–', " , ")})
_SENTENCE_ENDS = {**{f"{end} ": f"{end}\n" for end in ".!?"}, **{e: f"{e}\n" for e in "。！？"}}
_ABBREVIATIONS = ("e.g.", "E.g.", "i.e.", " vs.", " cf.", " z.B.")

# How far an instruction reaches. A bare "don't" is often about the task in hand alone.
NONE, TASK, SESSION = 0, 1, 2

# Words that may come before the verb of a command.
LEAD_INS = {
    *("please", "pls", "and", "but", "also", "so", "ok", "okay", "just", "oh", "-", "then", "yes"),
    *("you", "we", "should", "must", "let's", "to", "make", "sure", "bitte", "por", "favor"),
}
_LASTING_OPENERS = (
    *("always ", "never ", "must not ", "mustn't ", "only ever ", "don't ever ", "do not ever "),
    *("stop using ", "stop adding ", "prefer ", "i prefer ", "i always want ", "i never want "),
    *("whenever you ", "every time you ", "each time you ", "any time you ", "ask me before "),
    *("ask before ", "ask me first ", "check with me ", "under no circumstances "),
    *("are not allowed to ", "you're not allowed to "),
)
_TASK_OPENERS = (
    *("don't ", "dont ", "do not ", "i don't want you to ", "wait for my ", "hold off on "),
)
_FROM_NOW = (
    *(" from now on ", " from here on ", " , going forward ", " going forward , "),
    *(" , as a rule , ", " , in future , ", " , in the future , please ", " , for this session "),
    *(" rest of this session ", " rest of the session ", " rest of this conversation "),
    *(" de ahora en adelante ", " a partir de ahora ", " a partir de agora ", " , désormais "),
    *(" à partir de maintenant ", " dorénavant ", " ab jetzt ", " ab sofort ", " von nun an "),
    *(" d'ora in poi ", " vanaf nu ", " отныне ", " впредь ", "从现在", "以后都", "请记住"),
    *("永远不要", "千万不要", "今後は", "これからは", "앞으로는"),
)
# These make a rule of a prohibition or a permission, and nothing of "it crashed without asking".
_UNTIL_ASKED = (
    *(" without asking ", " without checking with ", " without my ok", " without my approval "),
    *(" without my permission ", " without my go", " until i say ", " unless i say "),
    *(" unless i ask ", " unless i tell ", " until i approve ", " until i tell ", " until i ok"),
    *(" until i've reviewed ", " until i've seen ", " until i have reviewed ", " until i review "),
    " until i confirm ",
)
_WHEN_ASKED = (" when i tell ", " when i say ", " when i ask ", " if i ask ", " after i approve ")
_OBLIGING = (" must ", " should ", " has to ", " rule ")
_MESSAGES = (" , error , ", " , warning , ", " , fatal , ")
_SUBJECTS = {"the", "it", "it's", "i", "they", "this", "that", "my", "our", "there"}
_NOT_SUBJECTS = {"yes", "pls", "always", "looks", "sounds", "thanks", "proceed", "lets", "let's"}
_RULING = (" don't ", " do not ", " never ", " no ", " nothing ", " wait ", " hold ", " you can ")
# Elsewhere "always" opens as many complaints as rules, so it takes a command beside it.
_ADVERBS = {
    *("nunca", "siempre", "sempre", "jamás", "jamais", "toujours", "immer", "nie", "niemals"),
    *("mai", "nooit", "altijd", "всегда", "никогда", "nigdy", "zawsze"),
}
_COMMANDS = frozenset(
    """use usa uses usar usare haz hagas faça fai fare escribe escribas escreva scrivi responde
    responda rispondi ejecuta ejecutes rode execute esegui toques borres modifiques altere pregunta
    pergunte utilise n'utilise utilisez n'utilisez fais faites écris réponds lance pousse modifie
    touche demande verwende benutze nutze mach mache schreib schreibe antworte führe frag frage
    ändere lösche pushe committe gebruik schrijf antwoord используй делай пиши отвечай запускай
    трогай спрашивай удаляй używaj rób pisz odpowiadaj uruchamiaj""".split()  # noqa: SIM905
)
_CLAUSE_ENDS = str.maketrans(dict.fromkeys("，。！；、", "\n"))
_UNSPACED_ADVERBS = ("必ず", "絶対に", "常に", "항상", "절대")
_UNSPACED_REQUESTS = ("ください", "下さい", "こと", "ないで", "세요", "줘", "지 마", "지마")
# After "don't", "never" or "always", these make a remark and not a rule.
_NOT_COMMANDS = {
    *("worry", "know", "think", "bother", "care", "mind", "see", "understand", "get", "have"),
    *("need", "want", "like", "remember", "recall", "believe", "feel", "really", "even", "seem"),
    *("been", "seen", "had", "heard", "saw", "got", "was", "did", "thought", "said", "the", "a"),
    *("you", "we", "i", "actually", "currently", "forget", "quite", "love", "agree", "apologize"),
    *("true", "false", "null", "empty", "good", "nice", "happy", "fail", "ran", "on"),
    *("will", "hesitate", "mean", "in", "at", "with", "when", "and", "or", ","),
}
_BARE_ENDINGS = ("ss", "eed", "embed", "bring", "string", "focus")
_POINTERS = {"it", "this", "that", "them", "these", "those"}
_CHOICES = {*_POINTERS, "option", "the", "your", "plan", "approach", "version"}
_CONDITIONS = (" if ", " when ", " otherwise ", " else ")
_GATES = (" before any ", " before every ", " before each ", " before you ", " before ")
_GATED = ("push", "commit", "merg", "deploy", "delet", "publish", "releas", "install")
_REVIEWS = (" show me ", " ask me ", " let me ", " tell me ", " i want to ", " i'd like to ")
_ONE_OFF = (
    *(" for now ", " this time ", " right now ", " do that ", " do it ", " do this ", " here , "),
    *(" for this one ", " in this case ", " just once ", " this once "),
)
_CODE_STARTS, _CODE_ENDS = ("//", "/*", "# ", "+", "|", "$ ", '"', "“"), ("{", ";", "*/", "|")

_FORGETTING = (
    *(" forget what ", " forget about ", " forget that ", " forget the ", " forget my "),
    *(" ignore what i ", " ignore my ", " disregard ", " i withdraw ", " drop that rule "),
    *(" drop the rule ", " no longer appl", " no longer need ", " no longer have to "),
    *(" olvida ", " oublie ", " vergiss ", " esqueça ", " забудь ", "不用再", "撤回", "忘れて"),
)
_SECOND_THOUGHTS = (
    *(" never mind ", " nevermind ", " scratch that ", " changed my mind ", " take that back "),
    *(" take back ", " cancel that ", " after all , "),
)
_PERMISSIONS = (
    *(" you can now ", " you may now ", " it's fine to ", " it's ok to ", " it's okay to "),
    *(" it is fine to ", " feel free to ", " you can use ", " is fine now ", " are fine now "),
    *(" ya puedes ", " du darfst jetzt ", " tu peux maintenant "),
)
# "It doesn't build anymore" reports a fault; only these take something back.
_RELEASES = (" don't need ", " don't have to ", " no need ", " doesn't apply ", " don't want ")


def sentences(text: str) -> list[str]:
    """The sentences that the person wrote, leaving out code blocks and quotations."""
    prose = "\n".join(text[:_LONGEST_SCAN].split("```")[::2])
    prose = "\n".join(
        line for line in prose.splitlines() if not line.startswith((">", "    ", "\t"))
    )
    for end, broken in _SENTENCE_ENDS.items():
        prose = prose.replace(end, broken)
    for short in _ABBREVIATIONS:
        prose = prose.replace(f"{short}\n", f"{short} ")
    return [line.strip() for line in prose.splitlines() if line.strip()]


def instructions_in(text: str) -> list[str]:
    """The sentences of a message that are meant to hold beyond the task in hand."""
    return [sentence for sentence in sentences(text) if is_instruction(sentence)]


def gives_or_lifts_instruction(text: str) -> bool:
    """Whether a message matters to the list of standing instructions."""
    return any(is_instruction(s) or is_retraction(s) for s in sentences(text))


def is_instruction(sentence: str) -> bool:
    """Whether one sentence is a standing instruction, a preference or a demand for approval."""
    return reach(sentence) != NONE


def reach(sentence: str) -> int:
    """NONE for a remark, and for an instruction, TASK or SESSION."""
    if len(sentence) > _LONGEST_SENTENCE or sentence.rstrip()[-1:] in "?？":
        return NONE
    if sentence.startswith(_CODE_STARTS) or sentence.endswith(_CODE_ENDS):
        return NONE
    spaced = _clauses(sentence)
    if spaced.startswith(_MESSAGES):
        return NONE
    if any(cue in spaced for cue in _FROM_NOW):
        is_news = " now on the " in spaced or " now on it " in spaced
        return NONE if is_news and not any(cue in spaced for cue in _OBLIGING) else SESSION
    if " only " in spaced and any(cue in spaced for cue in _WHEN_ASKED):
        return SESSION
    if any(cue in spaced for cue in _UNTIL_ASKED) and any(cue in spaced for cue in _RULING):
        return SESSION
    if any(cue in spaced for cue in _ONE_OFF) or is_retraction(sentence):
        return NONE
    if _asks_to_review_first(spaced):
        return SESSION
    # "If the file exists, never overwrite" says what the code is to do, not the agent.
    if spaced[2:].startswith(_CONDITIONS) and not _addresses_agent(spaced.split()):
        return NONE
    first = spaced.split()[1]
    if first in ("whenever", "every", "each", "any") and spaced[3:].strip(" ,").count(",") == 0:
        return NONE  # "whenever you save it crashes" has no command after its condition
    # In "requests go out and never return", the second verb has the first one's subject.
    is_report = first in _SUBJECTS or (first.endswith(("s", "ed")) and first not in _NOT_SUBJECTS)
    clauses = spaced if is_report else spaced.replace(" and ", " , ").replace(" but ", " , ")
    parts = clauses.split(",")
    return max(_unspaced_reach(sentence), *(_clause_reach(part.split()) for part in parts))


def is_retraction(sentence: str) -> bool:
    """Whether one sentence takes back something said before."""
    return bool(retraction_kind(sentence))


def retraction_kind(sentence: str) -> str:
    """'forgetting', 'second thought', 'permission', or '' if a sentence takes nothing back."""
    spaced = _clauses(sentence).replace(" don't forget ", " ").replace(" never forget ", " ")
    if sentence.endswith(("?", "？")) or " i forget " in spaced:
        return ""
    is_over = " anymore " in spaced or " any more " in spaced
    if any(cue in spaced for cue in _FORGETTING + (_RELEASES if is_over else ())):
        return "forgetting"
    if any(cue in spaced for cue in _PERMISSIONS):
        return "permission"
    return "second thought" if any(cue in spaced for cue in _SECOND_THOUGHTS) else ""


def is_for_now(sentence: str) -> bool:
    """Whether a sentence is limited to the matter in hand."""
    return any(cue in _clauses(sentence) for cue in _ONE_OFF)


def spaced_words(sentence: str) -> str:
    """Lower-case words with a space on each side, and a comma for any punctuation."""
    return f" {' '.join(sentence.lower().translate(_PUNCTUATION).split())} "


def plain_name(title: str) -> str:
    """A heading or label without its number, brackets, punctuation and capitals."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\([^()]*\)", "", title.lower())))


def _asks_to_review_first(spaced: str) -> bool:
    gated = any(spaced.partition(gate)[2].startswith(_GATED) for gate in _GATES)
    return gated and any(cue in spaced for cue in _REVIEWS)


def _clauses(sentence: str) -> str:
    """As `spaced_words`, with a comma before the first clause and after the last."""
    return f" ,{spaced_words(sentence)}, "


def _addresses_agent(words: list[str]) -> bool:
    return words[2] in ("you", "you're", "i", "in", "unsure") or words[2].endswith("ing")


def _clause_reach(words: list[str]) -> int:
    start = next((i for i, word in enumerate(words) if word not in LEAD_INS), 0)
    opening = words[start : start + 3]
    if not _ADVERBS.isdisjoint(opening) and not _COMMANDS.isdisjoint(opening):
        is_first = opening[0] in _ADVERBS or opening[0] in _COMMANDS or opening[0] in ("ne", "non")
        return SESSION if is_first else NONE
    lead, command = words[start - 1] if start else "", " ".join(words[start:]) + " "
    if lead in ("we", "you") and not command.startswith(("are not allowed ", "always use ")):
        return NONE  # "we don't log it" describes, and "you always forget" complains
    if lead == "must" and command.startswith("not "):
        return SESSION
    for openers, found in ((_LASTING_OPENERS, SESSION), (_TASK_OPENERS, TASK)):
        opener = next((opener for opener in openers if command.startswith(opener)), "")
        following = command.removeprefix(opener).split()
        if opener and following and not _is_remark(opener, following):
            return SESSION if "anymore" in following or "again" in following else found
    return NONE


def _unspaced_reach(sentence: str) -> int:
    if sentence.isascii():
        return NONE
    is_request = sentence.rstrip("。.!！ ").endswith(_UNSPACED_REQUESTS)
    if is_request and any(adverb in sentence for adverb in _UNSPACED_ADVERBS):
        return SESSION
    parts = sentence.translate(_CLAUSE_ENDS).split()
    clauses = [part.lstrip("请請也都但是你先") for part in parts]
    if any(clause.startswith(("务必", "一律", "始终使用", "总是使用")) for clause in clauses):
        return SESSION
    forbids = any(c.startswith("不要") and not c.startswith(("不要紧", "不要了")) for c in clauses)
    return TASK if forbids or "ないでください" in sentence or "지 마" in sentence else NONE


def _is_remark(opener: str, words: list[str]) -> bool:
    following = words[0]
    if opener.endswith("prefer "):  # "I prefer option 2" makes a choice
        return following in _CHOICES or len(following) == 1
    if not opener.startswith(("always", "never", "do")):
        return False
    if opener.startswith("do") and _POINTERS.intersection(words[1:2]) and "yet" not in words:
        return True  # "don't rename it" is about the thing in hand
    inflected = following.endswith(("ed", "s", "ing")) and not following.endswith(_BARE_ENDINGS)
    return following in _NOT_COMMANDS or (inflected and opener in ("always ", "never "))
