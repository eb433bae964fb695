"""Which of the user's instructions still stand."""

from __future__ import annotations

from holdover.journal import directives
from holdover.journal.events import DIRECTIVE, PROMPT, Event
from holdover.journal.threads import Thread

_MOST_MESSAGES = 200
_MOST_FROM_A_PASTE = 3
_PASTE = 1_500  # characters
_HOLDS = (" yet ", " until ")
_FILLER = {
    *("the", "and", "you", "don't", "not", "never", "always", "that", "this", "what", "said"),
    *("about", "can", "now", "from", "please", "any", "anymore", "more", "for", "with", "use"),
    *(
        "forget",
        "ignore",
        "mind",
        "actually",
        "before",
        "without",
        "it's",
        "fine",
        "okay",
        "scratch",
    ),
    *(
        "rule",
        "longer",
        "need",
        "after",
        "all",
        "changed",
        "take",
        "back",
        "cancel",
        "wait",
        "sorry",
    ),
}


class Instruction:
    """One sentence of the user's, and the message that withdrew it, if any."""

    def __init__(self, message: Event, text: str) -> None:
        self.message, self.text = message, text
        self.withdrawn_by: Event | None = None


def all_instructions(thread: Thread, recent_prompts: list[Event]) -> list[Instruction]:
    """Every instruction given in a thread, oldest first, each only at its latest mention."""
    given: dict[str, Instruction] = {}
    for message in thread.actions(DIRECTIVE, _MOST_MESSAGES):
        sentences = directives.sentences(message.text)
        for sentence in filter(directives.is_retraction, sentences):
            _withdraw(thread, list(given.values()), message, sentence)
        found = list(filter(directives.is_instruction, sentences))
        for sentence in found[:_MOST_FROM_A_PASTE] if len(message.text) > _PASTE else found:
            given.pop(directives.spaced_words(sentence), None)
            given[directives.spaced_words(sentence)] = Instruction(message, sentence)
    for spaced, instruction in given.items():
        if any(cue in spaced for cue in _HOLDS) and not instruction.withdrawn_by:
            instruction.withdrawn_by = _go_ahead(instruction, recent_prompts)
    return list(given.values())


def _withdraw(thread: Thread, given: list[Instruction], message: Event, sentence: str) -> None:
    standing = [instruction for instruction in given if not instruction.withdrawn_by]
    subject = _subject(sentence)
    # One shared word in a long sentence is chance; wrongly lifting a rule is the worse mistake.
    fits = [(_share(subject, _subject(instruction.text)), instruction) for instruction in standing]
    best = max((share for share, _ in fits), default=0.0)
    lifted = [instruction for share, instruction in fits if share == best and best >= 1 / 3]
    if not subject:  # "scratch that" is about the message before
        previous = [event.id for event in thread.latest(PROMPT, before=message.position)]
        lifted = [instruction for instruction in standing if instruction.message.id in previous]
    for instruction in lifted:
        instruction.withdrawn_by = message


def _go_ahead(hold: Instruction, prompts: list[Event]) -> Event | None:
    """The message that ends a "don't push yet"."""
    for message in prompts:
        if message.position > hold.message.position and len(message.text) < _PASTE:
            for sentence in filter(directives.is_go_ahead, directives.sentences(message.text)):
                if _share(_subject(sentence), _subject(hold.text)) >= 1 / 3:
                    return message
    return None


def _subject(sentence: str) -> set[str]:
    """What a sentence is about: the starts of its words, or pairs of characters where unspaced."""
    subject: set[str] = set()
    for word in directives.spaced_words(sentence).split():
        if word[0] > "\u2e7f":
            subject.update(word[i : i + 2] for i in range(len(word) - 1))
        elif len(word) > 2 and word not in _FILLER:
            subject.add(word[:4])
    return subject


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))
