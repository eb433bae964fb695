"""Finding the user's remarks that could be promoted to rules."""

import re

from holdover.journal.events import Event
from holdover.text.rule_cues import PASSING, POINTERS
from holdover.text.rules import is_instruction, own_sentences, retraction_kind
from holdover.text.sentences import LONGEST_TYPED, has_cue, spaced_words
from holdover.text.similarity import is_duplicate
from holdover.text.word_lists import word_set

RULE, WEAK_RULE, RETRACTION = "rule", "echo", "retraction"

_LONGEST_SENTENCE = 300
_LEAD_IN = (
    r"(?i)^(?:[-*•] +|(?:no|nope|wrong|again|ugh|wait|actually|ok|okay|oh|thanks|remember)"
    r"[,:.!—-]+ *|(?:please|pls|and|also|but|so|btw|from now on|going forward"
    r"|(?:as |like )?i said(?: before)?|once (?:again|more)|for the \w+ time|seriously"
    r"|how many times (?:do i have to|must i) (?:tell you|say it)(?: to)?"
    r"|i(?:'ve| have)? (?:already )?told you(?: before| already)?(?: to)?"
    r"|remember (?:that|to))\b[ ,:]*)+"
)
_PASSING = (*PASSING, " this one ", " this case ", " yet ", " this once ", " just for ")
_POINTING = {*POINTERS, "they", "there"}
_PLACES = (" this repo ", " this repository ", " this project ", " this codebase ")
_RULES = (
    *(" we use ", " we always ", " we never ", " we don't use ", " should always ", " i prefer "),
    *(" should never ", " must always ", " must never ", " i told you ", " must not "),
)
_FIRST_WORDS = word_set(
    """always never don't do use stop we i avoid run to when the all keep make prefer before only no
    please not add ask write put install name leave remove update check commit push test tests every
    each for in if after you"""
)
_OPENINGS = (" stop ", " avoid ", " i don't want ", " i don't like ")
_TERSE = (" no ", " use ")  # as in "no emoji in commits" and "use single quotes"
# With these, such an opening answers the agent or sets it a task.
_NOT_GENERAL = word_set(
    """need needed problem worries idea thanks luck change changes option one first second same
    other former latter to your i we you let's is are was were found such here above"""
)
_PERMITS = (" you can ", " fine ", " allowed ", " is ok ", " back to ", " switch to ")
_CONTRASTS = (" instead of ", " rather than ", " , not ")
_ECHOES = (
    *(" should ", " must ", " only ", " every ", " each ", " before ", " again ", " make sure "),
    *(" i want ", " i like ", " i'd like ", " keep ", " use ", " leave ", " no ", " always "),
    *(" never ", " don't ", " do not ", " with ", " remember ", " please ", *_CONTRASTS),
    *_PERMITS,
)


def remarks_in(message: str, *, opens_session: bool) -> list[tuple[str, str]]:
    """Each remark's sort and words. An ECHO can second a RULE, but starts no candidate.

    What comes with a session's first request, such as "don't change any code", is about that task.
    """
    own = own_sentences(message) if len(message) <= LONGEST_TYPED else []
    found = [(sort, sentence) for sentence in own if (sort := _sort(sentence))]
    if opens_session and len(found) < len(own):
        found = [(WEAK_RULE if sort == RULE else sort, sentence) for sort, sentence in found]
    return found


def users_own(statement: str, prompt: Event) -> str:
    """The sentence of a prompt that an agent has merely written down, or ''."""
    is_own = len(prompt.text) <= LONGEST_TYPED and not prompt.data.get("name")
    for sentence in own_sentences(prompt.text) if is_own else ():
        if not sentence.endswith(("?", "？")) and is_duplicate(statement, sentence):
            return sentence
    return ""


def as_rule(sentence: str) -> str:
    """A remark without what only made sense in its conversation."""
    rule = re.sub(_LEAD_IN, "", " ".join(sentence.split())) or sentence
    rule = re.sub(r"(?i),? (?:please|again|from now on)(?=[.!]*$)", "", rule).rstrip("!")
    is_word = rule.partition(" ")[0] in _FIRST_WORDS  # and not a name, such as "pnpm"
    return (rule[:1].upper() + rule[1:] if is_word else rule) + "." * rule[-1:].isalnum()


def _sort(sentence: str) -> str:
    if len(sentence) > _LONGEST_SENTENCE or sentence.endswith(("?", "？", ":")):
        return ""
    if sentence.startswith(("- [", "[", "/")):  # a law that was pasted back, or a command
        return ""
    if retraction_kind(sentence):
        return RETRACTION
    spaced = spaced_words(sentence)
    for place in _PLACES:
        spaced = spaced.replace(place, " ")
    if not has_cue(spaced, (*_ECHOES, *_RULES, *_OPENINGS)):
        return RULE if is_instruction(sentence) else ""
    claim = spaced_words(re.sub(_LEAD_IN, "", sentence))
    opening = claim.partition(" , ")[0].split()
    # Further on, "that" more often begins a clause: "never write tests that sleep".
    points = not _POINTING.isdisjoint(opening[:4]) and opening[3:4] != ["that"]
    if has_cue(spaced, _PASSING) or (points and not has_cue(claim, _PLACES)):
        return ""
    corrects = " use " in claim and has_cue(claim, _CONTRASTS)
    is_rule = corrects or claim.startswith(_OPENINGS) or has_cue(spaced, _RULES)
    is_rule = is_rule or (claim.startswith(_TERSE) and _is_general(opening))
    return RULE if is_rule or is_instruction(sentence) or is_instruction(claim) else WEAK_RULE


def _is_general(words: list[str]) -> bool:
    return 3 <= len(words) <= 8 and _NOT_GENERAL.isdisjoint(words)
