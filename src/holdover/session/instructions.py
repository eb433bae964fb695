"""Standing instructions: which of the user's still hold, and which were withdrawn."""

import re

from holdover.journal.events import DIRECTIVE, PROMPT, Event
from holdover.journal.threads import Thread
from holdover.text import rules
from holdover.text.pasted import typed_text
from holdover.text.rule_cues import LEAD_INS
from holdover.text.sentences import LONGEST_TYPED, sentences, spaced_words
from holdover.text.similarity import overlap_of
from holdover.text.word_lists import COMMAND_NEGATIONS, INSTRUCTION_FILLER

# The steps of "a script that would:" are the script's, not the agent's.
_DESCRIBED = r"(?:that|which) would:\s*(?:\n[ \t]*(?:[-*]|\d+[.)]) .*)+"
_MOST_MESSAGES = 200
_MOST_FROM_A_PASTE = 6
_A_TASK = 5  # messages after which the task in hand is taken to be another
_IRREVERSIBLE = ("push", "comm", "merg", "depl", "publ", "rele")  # by their first letters
_GO_AHEADS = {"go", "ahead", "now", "can", "may", "approved", "lgtm", "great", "good", "looks", ","}


class Instruction:
    """One sentence of the user's, and the message that withdrew it, if any."""

    def __init__(self, message: Event, text: str) -> None:
        self.message, self.text = message, text
        self.withdrawn_by: Event | None = None
        self.words = spaced_words(text).split()
        forbidden = _forbidden(text)
        self.forbids, self.subject = forbidden is not None, _subject(forbidden or text)


def all_instructions(thread: Thread, recent: list[Event], goal: Event | None) -> list[Instruction]:
    """Every instruction that stands or was withdrawn, oldest first, each at its latest mention."""
    given: dict[str, Instruction] = {}
    for message in thread.actions(DIRECTIVE, _MOST_MESSAGES):
        typed = typed_text(message.text)
        is_paste = len(typed) > LONGEST_TYPED
        is_opening = goal is not None and message.id == goal.id
        text = _around_paste(typed) if is_paste and not is_opening else typed
        parts = sentences(re.sub(_DESCRIBED, "", text) if " would:" in text else text)
        standing = [one for one in given.values() if not one.withdrawn_by]
        lifted = [one for said in parts for one in _lifted(thread, standing, message, said)]
        found = [Instruction(message, s) for s in parts if rules.is_instruction(s)]
        for new in found[:_MOST_FROM_A_PASTE] if is_paste else found:
            lifted += [old for old in standing if _contradicts(new, old)]
            given.pop(" ".join(new.words), None)
            given[" ".join(new.words)] = new
        for old in lifted:
            old.withdrawn_by = message
    return [one for one in given.values() if one.withdrawn_by or _follow_up(one, recent, goal)]


def _around_paste(text: str) -> str:
    """A long text may be a paste that has no signs of one. The person writes around it."""
    lines = text.splitlines()
    return "\n".join([lines[0], lines[-1]]) if lines[1:] else text


def _lifted(thread: Thread, standing: list[Instruction], at: Event, said: str) -> list[Instruction]:
    """What a sentence takes back. Wrongly lifting a rule is the worse mistake."""
    kind = rules.retraction_kind(said) if standing else ""
    if not kind or rules.is_for_now(said):
        return []
    subject = _subject(said)
    if kind is rules.Retraction.PERMISSION:
        return [one for one in standing if one.forbids and _names(subject, one)]
    if kind is rules.Retraction.SECOND_THOUGHT or not subject:
        # "Scratch that" is about the message before.
        previous = [event.id for event in thread.latest(PROMPT, before=at.position)]
        just_said = [one for one in standing if one.message.id in previous]
        if not subject:
            return just_said
        standing = just_said + [one for one in standing if {*one.subject[:1]} & {*subject}]
    shares = [overlap_of({*subject}, {*one.subject}) for one in standing]
    best = max(shares, default=0.0)
    return [one for one, share in zip(standing, shares, strict=True) if share == best >= 1 / 2]


def _contradicts(new: Instruction, old: Instruction) -> bool:
    """As "don't use tabs anymore" does "always use tabs for indentation"."""
    is_narrower = set(new.subject) <= set(old.subject) and new.subject[:1] == old.subject[:1]
    return bool(new.subject) and is_narrower and new.forbids != old.forbids


def _follow_up(one: Instruction, recent: list[Event], goal: Event | None) -> bool:
    """Note the go-ahead that ends a hold; False if a "don't" has lapsed with its task."""
    is_hold = "yet" in one.words or "until" in one.words
    is_for_task = rules.reach(one.text) == rules.Reach.TASK
    later = [message for message in recent if message.position > one.message.position]
    if is_hold or is_for_task:
        one.withdrawn_by = next((m for m in later if _goes_ahead(m, one)), None)
    if one.withdrawn_by or not is_for_task or len(later) < _A_TASK:
        return True
    if one.subject and one.subject[0] in _IRREVERSIBLE:
        return True  # what cannot be undone waits for a clear word
    opens_with_it = not COMMAND_NEGATIONS.isdisjoint(one.words[:3]) or "不要" in one.text[:4]
    is_all_it_says = one.text == one.message.text and opens_with_it
    return (is_all_it_says or bool(goal and goal.id == one.message.id)) and not is_hold


def _goes_ahead(message: Event, hold: Instruction) -> bool:
    """Whether a message asks for the very thing that was held back: "ok, push it"."""
    if not hold.subject or hold.subject[0] not in message.text[:LONGEST_TYPED].lower():
        return False
    for sentence in sentences(typed_text(message.text)[:LONGEST_TYPED]):
        words = spaced_words(sentence).split()
        if sentence.endswith("?") or _forbidden(sentence) is not None:
            continue
        leads = LEAD_INS | _GO_AHEADS
        verbs = [w for before, w in zip([",", *words], words, strict=False) if before in leads]
        needed = hold.subject[: 1 if hold.subject[0] in _IRREVERSIBLE else 2]
        if any(verb[:4] == needed[0] for verb in verbs) and set(needed) <= set(_subject(sentence)):
            return True
    return False


def _names(subject: list[str], rule: Instruction) -> bool:
    """Whether a permission is for what the rule forbids, and not for something beside it."""
    shared = set(subject) & set(rule.subject)
    is_head = bool(shared) and rule.subject[0] in shared
    return overlap_of({*subject}, {*rule.subject}) > 1 / 2 and (is_head or len(shared) > 1)


def _forbidden(sentence: str) -> str | None:
    """What follows the negation, or None where there is none."""
    words = spaced_words(sentence.replace("不要", " not ")).split()
    at = next((at for at, word in enumerate(words) if word in COMMAND_NEGATIONS), None)
    if at is None:
        return "" if "ないで" in sentence or "지 마" in sentence else None
    return " ".join(words[at + 1 :])


def _subject(sentence: str) -> list[str]:
    """What a sentence is about: the starts of its words, or pairs of characters where unspaced."""
    subject: list[str] = []
    for word in spaced_words(sentence).split():
        if word[0] > "\u2e7f":
            subject += [word[i : i + 2] for i in range(len(word) - 1)]
        elif len(word) > 2 and word not in INSTRUCTION_FILLER:
            subject.append(word[:4])
    return subject
