"""Rule detection: which sentences of the user's give an instruction, or take one back.

`reach` finds what holds for a task or a session. `lasting_statements` is stricter, and finds what
to remember for good. A message that is not recognised is still kept and restored as history, so
the cues favour precision.
"""

import re
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from holdover.text import rule_cues as cues
from holdover.text.pasted import typed_text
from holdover.text.sentences import (
    LONGEST_SCAN,
    LONGEST_TYPED,
    has_cue,
    lower,
    sentences,
    spaced_words,
)
from holdover.text.similarity import subject

_LONGEST_INSTRUCTION = 400
_LONGEST_STATEMENT = 600
_LONGEST_TASK = 300  # characters; in a longer one, "never return null" is part of a specification
_MOST_STATEMENTS = 5
_OURS = ("<recalled-data>", "# From Holdover", "# Restored by Holdover")
_CLAUSE_ENDS = str.maketrans(dict.fromkeys("，。！；、", "\n"))


class Reach(IntEnum):
    """How long an instruction holds. A bare "don't" is often about the task in hand alone."""

    NONE = 0
    TASK = 1
    SESSION = 2


class Retraction(Enum):
    """A way of taking something back."""

    FORGETTING = auto()
    SECOND_THOUGHT = auto()
    PERMISSION = auto()


class Statement(NamedTuple):
    """A sentence to remember. `everywhere` if it is said to hold in all of the user's projects."""

    text: str
    is_rule: bool
    tentative: bool = False
    everywhere: bool = False


def instructions_in(text: str) -> list[str]:
    """The sentences of a message that are meant to hold beyond the task in hand."""
    return [sentence for sentence in sentences(typed_text(text)) if is_instruction(sentence)]


def gives_or_lifts_instruction(text: str) -> bool:
    """Whether a message changes the list of standing instructions."""
    # Looking for pastes costs a hook more than looking for rules, so it comes second.
    return (len(text) > LONGEST_SCAN or _has_rule(text)) and _has_rule(typed_text(text))


def _has_rule(text: str) -> bool:
    return any(is_instruction(s) or retraction_kind(s) for s in sentences(text))


def is_instruction(sentence: str) -> bool:
    """Whether one sentence is a standing instruction, a preference or a demand for approval."""
    return bool(reach(sentence))


def reach(sentence: str) -> Reach:
    """How long a sentence holds, if it is an instruction at all."""
    if len(sentence) > _LONGEST_INSTRUCTION or sentence.rstrip()[-1:] in "?？":
        return Reach.NONE
    if sentence.startswith(cues.CODE_STARTS) or sentence.endswith(cues.CODE_ENDS):
        return Reach.NONE
    spaced = _clauses(sentence)
    if spaced.startswith(cues.MESSAGES):
        return Reach.NONE
    if has_cue(spaced, cues.ONWARDS):
        is_news = " now on the " in spaced or " now on it " in spaced
        is_idea = has_cue(spaced, cues.MUSING) or re.search(cues.ASPIRING, lower(sentence))
        is_rule = has_cue(spaced, cues.OBLIGING) or not (is_news or is_idea)
        return Reach.SESSION if is_rule else Reach.NONE
    if " only " in spaced and has_cue(spaced, cues.WHEN_ASKED):
        return Reach.SESSION
    if has_cue(spaced, cues.UNTIL_ASKED) and has_cue(spaced, cues.RULING):
        return Reach.SESSION
    if has_cue(spaced, cues.ONE_OFF) or retraction_kind(sentence):
        return Reach.NONE
    if _asks_to_review_first(spaced):
        return Reach.SESSION
    # "If the file exists, never overwrite" says what the code is to do, not the agent.
    if spaced[2:].startswith(cues.CONDITIONS) and not _addresses_agent(spaced.split()):
        return Reach.NONE
    first = spaced.split()[1]
    if first in ("whenever", "every", "each", "any") and spaced[3:].strip(" ,").count(",") == 0:
        return Reach.NONE  # "whenever you save it crashes" has no command after its condition
    # In "requests go out and never return", the second verb has the first one's subject.
    is_inflected = first.endswith(("s", "ed")) and first not in cues.NOT_SUBJECTS
    is_report = is_inflected or first in cues.SUBJECTS
    clauses = spaced if is_report else spaced.replace(" and ", " , ").replace(" but ", " , ")
    parts = clauses.split(",")
    return max(_unspaced_reach(sentence), *(_clause_reach(part.split()) for part in parts))


def retraction_kind(sentence: str) -> Retraction | None:
    """How a sentence takes back something said before, if it does."""
    spaced = _clauses(sentence).replace(" don't forget ", " ").replace(" never forget ", " ")
    if sentence.endswith(("?", "？")) or " i forget " in spaced:
        return None
    is_over = " anymore " in spaced or " any more " in spaced
    if has_cue(spaced, cues.FORGETTING) or (is_over and has_cue(spaced, cues.RELEASES)):
        return Retraction.FORGETTING
    if has_cue(spaced, cues.PERMISSIONS):
        return Retraction.PERMISSION
    return Retraction.SECOND_THOUGHT if has_cue(spaced, cues.SECOND_THOUGHTS) else None


def is_for_now(sentence: str) -> bool:
    """Whether a sentence is limited to the task in hand."""
    return has_cue(_clauses(sentence), cues.ONE_OFF)


def own_sentences(message: str) -> list[str]:
    """The sentences of a message, less anything that it presents as someone else's."""
    for mark in _OURS:
        message = message.partition(mark)[0]
    own: list[str] = []
    for sentence in sentences(typed_text(message)):
        introduction, colon, _ = sentence.partition(":")
        if colon and has_cue(spaced_words(introduction), cues.SOMEONE_ELSE):
            break
        if not re.match(r"(?:- )?\[[0-9a-z]{7}\] |[\"“#<|]|//", sentence):
            own.append(sentence)
    return own


def lasting_statements(message: str) -> list[Statement]:
    """What a message asks to have remembered, or lays down for good."""
    own = own_sentences(message)
    if len(message) > LONGEST_TYPED:  # people put their own words before or after what they paste
        edges = (message.lstrip().partition("\n")[0], message.rstrip().rpartition("\n")[2])
        own = [sentence for sentence in own if any(sentence in edge for edge in edges)]
    found = (_statement(sentence, len(message) <= _LONGEST_TASK) for sentence in _with_lists(own))
    return [_scoped(statement) for statement in found if statement][:_MOST_STATEMENTS]


def _asks_to_review_first(spaced: str) -> bool:
    gated = any(spaced.partition(gate)[2].startswith(cues.GATED) for gate in cues.GATES)
    return gated and has_cue(spaced, cues.REVIEWS)


def _clauses(sentence: str) -> str:
    """As `spaced_words`, with a comma before the first clause and after the last."""
    return f" ,{spaced_words(sentence)}, "


def _addresses_agent(words: list[str]) -> bool:
    return words[2] in ("you", "you're", "i", "in", "unsure") or words[2].endswith("ing")


def _clause_reach(words: list[str]) -> Reach:
    start = next((i for i, word in enumerate(words) if word not in cues.LEAD_INS), 0)
    opening = words[start : start + 3]
    if not cues.ADVERBS.isdisjoint(opening) and not cues.COMMANDS.isdisjoint(opening):
        is_first = opening[0] in {*cues.ADVERBS, *cues.COMMANDS, "ne", "non"}
        return Reach.SESSION if is_first else Reach.NONE
    lead, command = words[start - 1] if start else "", " ".join(words[start:]) + " "
    if lead in ("we", "you") and not command.startswith(("are not allowed ", "always use ")):
        return Reach.NONE  # "we don't log it" describes, and "you always forget" complains
    if lead == "must" and command.startswith("not "):
        return Reach.SESSION
    for openers, found in ((cues.LASTING_OPENERS, Reach.SESSION), (cues.TASK_OPENERS, Reach.TASK)):
        opener = next((opener for opener in openers if command.startswith(opener)), "")
        following = command.removeprefix(opener).split()
        if opener and following and not _is_remark(opener, following):
            return Reach.SESSION if "anymore" in following or "again" in following else found
    return Reach.NONE


def _unspaced_reach(sentence: str) -> Reach:
    if sentence.isascii():
        return Reach.NONE
    is_request = sentence.rstrip("。.!！ ").endswith(cues.UNSPACED_REQUESTS)
    if is_request and has_cue(sentence, cues.UNSPACED_ADVERBS):
        return Reach.SESSION
    parts = sentence.translate(_CLAUSE_ENDS).split()
    clauses = [part.lstrip("请請也都但是你先") for part in parts]
    if any(clause.startswith(("务必", "一律", "始终使用", "总是使用")) for clause in clauses):
        return Reach.SESSION
    forbids = any(c.startswith("不要") and not c.startswith(("不要紧", "不要了")) for c in clauses)
    return Reach.TASK if forbids or has_cue(sentence, ("ないでください", "지 마")) else Reach.NONE


def _is_remark(opener: str, words: list[str]) -> bool:
    following = words[0]
    if opener.endswith("prefer "):  # "I prefer option 2" makes a choice
        return following in cues.CHOICES or len(following) == 1
    if not opener.startswith(("always", "never", "do")):
        return False
    if opener.startswith("do") and cues.POINTERS.intersection(words[1:2]) and "yet" not in words:
        return True  # "don't rename it" is about the thing in hand
    inflected = following.endswith(("ed", "s", "ing")) and not following.endswith(cues.BARE_ENDINGS)
    return following in cues.NOT_COMMANDS or (inflected and opener in ("always ", "never "))


def _with_lists(own: list[str]) -> list[str]:
    """A heading such as "From now on:" is said of each entry of the list below it."""
    joined, heading, entries = [], "", 0
    for sentence in own:
        entry = re.sub(r"^(?:[-*•]|\d+\)) +", "", sentence)
        if heading and (entry != sentence or not entries):
            joined.append(f"{heading} {entry}")
            entries += 1
        elif (
            sentence.endswith(":")
            and len(sentence.split()) <= 5
            and cues.may_change_memory(sentence)
        ):
            heading, entries = sentence, 0
        else:
            heading = ""
            joined.append(sentence)
    return joined


def _statement(sentence: str, in_short_message: bool) -> Statement | None:
    if len(sentence) > _LONGEST_STATEMENT or sentence.endswith(":"):
        return None
    text = re.sub(cues.LEAD_IN, "", sentence)
    lowered, spaced = lower(text), spaced_words(text)
    is_polite = lowered.startswith(("can you", "could you", "would you"))
    if (text.endswith(cues.ASKING) and not is_polite) or has_cue(spaced, cues.NOT_LASTING):
        return None
    asked = re.match(cues.REQUEST, text)
    if asked and _is_request(sentence):
        text = text[asked.end() :].rstrip("?")
        return Statement(text, is_rule=False) if _stands_alone(text) else None
    if cue := next((cue for cue in cues.HENCEFORTH if cue in lowered), ""):
        return Statement(text, is_rule=True) if _prescribes(lowered, cue) else None
    is_rule = lowered.removeprefix("we ").removeprefix("you must ").startswith(cues.RULES)
    if is_rule and in_short_message and is_instruction(text) and _is_general(lowered):
        return Statement(text, is_rule=True, tentative=not has_cue(spaced, cues.PLACES))
    return None


def _scoped(statement: Statement) -> Statement:
    if re.search(cues.EVERYWHERE, spaced_words(statement.text)):
        return statement._replace(tentative=False, everywhere=True)
    return statement


def _is_request(sentence: str) -> bool:
    """Tells "remember we deploy daily" from "remember web logins" and from a reminiscence."""
    ends = (f"{re.escape(cue)}(?![a-z])" if cue[-1].islower() else cue for cue in cues.REQUESTS)
    asks = re.search("|".join(ends), sentence.lower())
    return bool(asks) and not re.search(cues.REMINISCING, sentence)


def _prescribes(lowered: str, cue: str) -> bool:
    """Tells "use tabs from now on" from "the job will fail from now on"."""
    before, _, after = lowered.partition(cue)
    first = spaced_words(before).split()[:1]
    describes = cue.isascii() and not (cues.POINTING | cues.DESCRIBING).isdisjoint(first)
    if describes and not has_cue(before, (" must ", " should ")):
        return False
    muses = has_cue(" ".join(["", *spaced_words(after).split()[:4], ""]), cues.MUSING)
    if muses or re.search(f"{cues.LITERALLY}|{cues.ASPIRING}", lowered):
        return False
    return _stands_alone(f"{before} {after}".strip(" ,:"))


def _stands_alone(text: str) -> bool:
    spaced = spaced_words(text)
    points = not cues.POINTING.isdisjoint(spaced.split()[:1]) and not spaced.startswith(cues.PLACES)
    recollects = spaced[1:].startswith(cues.RECOLLECTING) and "," not in text
    return len(subject(text)) > (" do " in spaced) and not (points or recollects)


def _is_general(lowered: str) -> bool:
    """Without a plain request to remember, a rule must not lean on what is under discussion."""
    spaced = spaced_words(lowered)
    for place in cues.PLACES:
        spaced = spaced.replace(place, " ")
    is_choice = spaced.startswith((" i prefer the ", " i prefer option ", " i prefer your "))
    points = not {*cues.POINTING, "here"}.isdisjoint(spaced.split()[:5])
    return not (is_choice or points or has_cue(spaced, cues.WAITING)) and bool(subject(lowered))
