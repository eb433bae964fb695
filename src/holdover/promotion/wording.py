"""Turning what the user dictated into the words of a rule."""

import re

from holdover.text.word_lists import word_set

_LEAD_IN = (
    r"(?i)^(?:[-*•] +|(?:no|nope|wrong|again|ugh|wait|actually|ok|okay|oh|thanks|remember)"
    r"[,:.!—-]+ *|(?:please|pls|and|also|but|so|btw|from now on|going forward"
    r"|(?:as |like )?i said(?: before)?|once (?:again|more)|for the \w+ time|seriously"
    r"|how many times (?:do i have to|must i) (?:tell you|say it)(?: to)?"
    r"|i(?:'ve| have)? (?:already )?told you(?: before| already)?(?: to)?"
    r"|remember (?:that|to))\b[ ,:]*)+"
)
_FIRST_WORDS = word_set(
    """always never don't do use stop we i avoid run to when the all keep make prefer before only no
    please not add ask write put install name leave remove update check commit push test tests every
    each for in if after you"""
)


def as_rule(sentence: str) -> str:
    """A remark without what only made sense in its conversation."""
    rule = re.sub(_LEAD_IN, "", " ".join(sentence.split())) or sentence
    rule = re.sub(r"(?i),? (?:please|again|from now on)(?=[.!]*$)", "", rule).rstrip("!")
    is_word = rule.partition(" ")[0] in _FIRST_WORDS  # and not a name, such as "pnpm"
    return (rule[:1].upper() + rule[1:] if is_word else rule) + "." * rule[-1:].isalnum()
