"""Acting on a message of the user's: saving, correcting or withdrawing a memory.

Finding what a person wants kept beyond the session, in their own words.

This is stricter than `journal.directives`: "don't touch the tests" holds for a task, and would
be a nuisance next month.
"""

from __future__ import annotations

import re

from holdover.journal.events import PROMPT, Event
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.corrections import corrected_by, sounds_like_correction, withdrawn_by
from holdover.memory.edit import forget
from holdover.memory.model import Memory
from holdover.memory.save import Saved, neighbours, save_derived
from holdover.memory.table import select
from holdover.memory.validate import draft
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.text import rule_cues
from holdover.text.rules import is_instruction, sentences, spaced_words
from holdover.text.similarity import subject

_SHORT_MESSAGE = 400  # characters

_LONGEST_SENTENCE = 600
_PASTE = 1_500  # characters; a longer message may hold someone else's words
_TASK = 300  # characters; in a longer one, "never return null" is part of a specification
_MOST = 5
_LEAD_IN = (
    r"(?i)^(?:[-*•] |(?:please|pls|and|also|oh|ok|okay|so|btw|just|hey|no(?=,)|yes|thanks|great|"
    r"one more thing|by the way|important|note)\b[ ,:.!—-]*)*"
)
_REQUEST = (
    r"(?i)^(?:(?:can|could|would) you (?:please )?)?(?:remember(?: (?:that|this))?"
    r"(?: for (?:the future|future \w+|next time|later))?(?: that| to(?= always| never))?\b"
    r"|for future reference|note for the future|recuerda que|lembre-se de que|souviens-toi que"
    r"|retiens que|merke? dir|ricorda che|запомни"
    r"|请?记住(?!了|.{0,4}(?:功能|按钮|选项|复选框)))[ ,:：，—-]*"  # not a "remember me" feature
)
_PASSING = (
    *(" this session ", " this task ", " this conversation ", " this chat ", " this pr "),
    *(" this branch ", " for now ", " today ", " this time ", " right now ", " until i "),
    *(" we just ", " you just ", " i just ", " you still ", " you haven't ", " you said "),
    *(" never mind ", " my mind "),
)
_WAITING = (" until ", " yet ")  # a bare rule with one of these ends with the task
_MUSING = (" might ", " maybe ", " perhaps ", " could ", " may want ", " may need ")
_ASKING = ("?", "？", "吗", "呢", "什么", "ですか", "ますか")
_DESCRIBING = {"the", "a", "an", "he", "she", "my", "what", "if"}
# Here the words that elsewhere mean "from now on" have their plain sense.
_LITERALLY = (
    r"(?:'m|'re|\b(?:am|is|are|was|were|be|before|keep)) going forward|going forward (?:with|to)\b"
    r"|\w as a rule(?!,)|as a rule of|今后的"
)
_POINTING = {"it", "that", "this", "these", "those", "them", "they", "that's", "it's", "they're"}
_PLACES = (
    *(" this repo", " this project ", " this codebase ", " this machine ", " this team "),
    *(" this service ", " this app ", " this package ", " this library "),
)
_RECOLLECTING = ("when ", "how ", "what ", "where ", "why ", "time ", "day ", "to ")
_REMINISCING = r"(?i)remember that (?:bug|issue|error|problem|thing|test|fix) (?:we|i|you|where)\b"
_EVERYWHERE = r" (?:in|for|across|on) (?:all|every|any)(?: of)?(?: my)? (?:project|repo|codebase)"
_SOMEONE_ELSE = (" says ", " said ", " wrote ", " reads ", " pasted ", " following ", " output ")
_OURS = ("<recalled-data>", "# From Holdover", "# Restored by Holdover")


def apply_prompt(workspace: Workspace, thread: Thread, prompt: Event) -> list[Saved]:
    """Save what a message asks to have kept. Hearing it twice changes nothing."""
    remarks = own_sentences(prompt.text) if len(prompt.text) <= _SHORT_MESSAGE else []
    for sentence in remarks:
        _withdraw(workspace, thread, prompt, sentence)
    drafts = []
    for statement in lasting_statements(prompt.text):
        scope = model.USER_SCOPE if statement.everywhere else model.PROJECT_SCOPE
        kind = model.USER_PREFERENCE if statement.is_rule else ""
        for memory in _drafted(workspace, prompt, statement.text, kind, scope):
            memory.tentative = statement.tentative
            drafts.append(memory)
    if not drafts:
        drafts = [memory for remark in remarks for memory in _correction(workspace, prompt, remark)]
    return [
        saved for memory in drafts if (saved := save_derived(workspace, memory, thread, prompt))
    ]


class Statement:
    """A sentence to keep. `everywhere` if it is said to hold in all of the user's projects."""

    def __init__(self, text: str, *, is_rule: bool, tentative: bool = False) -> None:
        self.text, self.is_rule = text, is_rule
        self.everywhere = bool(re.search(_EVERYWHERE, spaced_words(text)))
        self.tentative = tentative and not self.everywhere


def own_sentences(message: str) -> list[str]:
    """The sentences of a message, less anything that it presents as someone else's."""
    for mark in _OURS:
        message = message.partition(mark)[0]
    own: list[str] = []
    for sentence in sentences(message):
        introduction, colon, _ = sentence.partition(":")
        if colon and any(cue in spaced_words(introduction) for cue in _SOMEONE_ELSE):
            break
        if not re.match(r"(?:- )?\[[0-9a-z]{7}\] |[\"“#<|]|//", sentence):
            own.append(sentence)
    return own


def lasting_statements(message: str) -> list[Statement]:
    """What a message asks to have remembered, or lays down for good."""
    own = own_sentences(message)
    if len(message) > _PASTE:  # people put their own words before or after what they paste
        edges = (message.lstrip().partition("\n")[0], message.rstrip().rpartition("\n")[2])
        own = [sentence for sentence in own if any(sentence in edge for edge in edges)]
    found = (_statement(sentence, len(message) <= _TASK) for sentence in _with_lists(own))
    return [statement for statement in found if statement][:_MOST]


def _drafted(workspace: Workspace, prompt: Event, text: str, kind: str, scope: str) -> list[Memory]:
    try:
        # Its files are stamped when the turn has ended, by when the agent may have edited them.
        memory = draft(workspace, text, model.USER, type=kind, scope=scope, as_of=prompt.at + 3600)
    except HoldoverError:  # it held nothing but a secret
        return []
    memory.at = prompt.at
    return [memory]


def _correction(workspace: Workspace, prompt: Event, sentence: str) -> list[Memory]:
    """A remark such as "actually, the port is 81, not 80" counts if a memory says otherwise."""
    is_passing = any(cue in sentence.lower() for cue in ("for now", "this time", " here", " this "))
    if sentence.endswith("?") or is_passing or not sounds_like_correction(sentence):
        return []
    for memory in _drafted(workspace, prompt, sentence, "", model.PROJECT_SCOPE):
        if old := corrected_by(memory, neighbours(workspace, sentence)):
            memory.type, memory.scope, memory.tentative = old.type, old.scope, old.tentative
            return [memory]
    return []


def _withdraw(workspace: Workspace, thread: Thread, prompt: Event, sentence: str) -> None:
    lowered = sentence.lower().replace("’", "'")
    if not any(cue in lowered for cue in rule_cues.WITHDRAWALS) or "?" in lowered:
        return
    if "n't forget" in lowered or "not forget" in lowered or "never forget" in lowered:
        return
    previous = [event.id for event in thread.latest(PROMPT, before=prompt.position)]
    just_said = select(
        workspace, "session = ? AND source = ? AND by = 'user' AND state = 'live'",
        thread.session, previous[0] if previous else None,
    )  # fmt: skip
    for memory in withdrawn_by(sentence, prompt.at, neighbours(workspace, sentence), just_said):
        forget(workspace, memory, model.USER)


def _with_lists(own: list[str]) -> list[str]:
    """A heading such as "From now on:" is said of each entry of the list below it."""
    joined, heading, entries = [], "", 0
    for sentence in own:
        entry = re.sub(r"^(?:[-*•]|\d+\)) +", "", sentence)
        if heading and (entry != sentence or not entries):
            joined.append(f"{heading} {entry}")
            entries += 1
        elif (
            sentence.endswith(":") and len(sentence.split()) <= 5 and rule_cues.may_matter(sentence)
        ):
            heading, entries = sentence, 0
        else:
            heading = ""
            joined.append(sentence)
    return joined


def _statement(sentence: str, in_short_message: bool) -> Statement | None:
    if len(sentence) > _LONGEST_SENTENCE or sentence.endswith(":"):
        return None
    text = re.sub(_LEAD_IN, "", sentence)
    lowered, spaced = text.lower().replace("’", "'"), spaced_words(text)
    is_polite = lowered.startswith(("can you", "could you", "would you"))
    if (text.endswith(_ASKING) and not is_polite) or any(cue in spaced for cue in _PASSING):
        return None
    asked = re.match(_REQUEST, text)
    if asked and _is_request(sentence):
        text = text[asked.end() :].rstrip("?")
        return Statement(text, is_rule=False) if _stands_alone(text) else None
    if cue := next((cue for cue in rule_cues.HENCEFORTH if cue in lowered), ""):
        return Statement(text, is_rule=True) if _prescribes(lowered, cue) else None
    is_rule = lowered.removeprefix("we ").removeprefix("you must ").startswith(rule_cues.RULES)
    if is_rule and in_short_message and is_instruction(text) and _is_general(lowered):
        names_place = any(place in spaced for place in _PLACES)
        return Statement(text, is_rule=True, tentative=not names_place)
    return None


def _is_request(sentence: str) -> bool:
    """Tells "remember we deploy daily" from "remember web logins" and from a reminiscence."""
    ends = (
        f"{re.escape(cue)}(?![a-z])" if cue[-1].islower() else cue for cue in rule_cues.REQUESTS
    )
    return bool(re.search("|".join(ends), sentence.lower())) and not re.search(
        _REMINISCING, sentence
    )


def _prescribes(lowered: str, cue: str) -> bool:
    """Tells "use tabs from now on" from "the job will fail from now on"."""
    before, _, after = lowered.partition(cue)
    first = spaced_words(before).split()[:1]
    describes = cue.isascii() and not (_POINTING | _DESCRIBING).isdisjoint(first)
    if describes and not any(word in before for word in (" must ", " should ")):
        return False
    muses = any(word in " ".join(["", *spaced_words(after).split()[:4], ""]) for word in _MUSING)
    if muses or re.search(_LITERALLY, lowered):
        return False
    return _stands_alone(f"{before} {after}".strip(" ,:"))


def _stands_alone(text: str) -> bool:
    spaced = spaced_words(text)
    points = not _POINTING.isdisjoint(spaced.split()[:1]) and not spaced.startswith(_PLACES)
    recollects = spaced[1:].startswith(_RECOLLECTING) and "," not in text
    return len(subject(text)) > (" do " in spaced) and not (points or recollects)


def _is_general(lowered: str) -> bool:
    """Without a plain request to remember, a rule must not lean on what is under discussion."""
    spaced = spaced_words(lowered)
    for place in _PLACES:
        spaced = spaced.replace(place, " ")
    is_choice = spaced.startswith((" i prefer the ", " i prefer option ", " i prefer your "))
    points = not {*_POINTING, "here"}.isdisjoint(spaced.split()[:5])
    waits = any(cue in spaced for cue in _WAITING)
    return not (is_choice or points or waits) and bool(subject(lowered))
