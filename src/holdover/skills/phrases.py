"""Matching a skill's keywords, phrases and conditions (such as "no plan exists") in a prompt."""

import re
from collections.abc import Callable
from typing import TypedDict

from holdover.skills.prompt import Prompt, as_typed, routing_terms
from holdover.text.stems import stem
from holdover.text.terms import is_unspaced, words
from holdover.text.word_lists import CONDITION_NEGATIONS

EXACT, WORD_FORM, TYPO = "exact", "word form", "typo"
_WORDS_BETWEEN = 2
_SHORTEST_MISTYPED, _SHORTEST_MISSPELLED = 6, 9
_SHARE_NEEDED = 0.75
_LEAST_WEIGHT = 0.6  # less than this is only filler, which any prompt may hold
_ADVICE = r"→|->|=>|—|\s-\s|\(|[;:,]\s*(?:use|see|just|prefer)\b"


class Condition(TypedDict):
    """A situation in words, as it is cached: `terms` has the weight of each."""

    text: str
    terms: dict[str, float]
    is_negated: bool


def compile_phrase(text: str) -> list[str]:
    """The folded phrase, then its stems. One such as `C++` has none: its signs matter."""
    folded = " ".join(as_typed(text).casefold().split())
    is_plain = folded.replace(" ", "").replace("-", "").isalnum() and folded[0] != "-"
    return [folded, *map(stem, words(folded))] if is_plain else [folded]


def find_phrase(phrase: list[str], prompt: Prompt) -> str | None:
    """How a compiled phrase occurs in the prompt, if it does."""
    if phrase[0] in prompt.folded and has_whole(prompt.folded, phrase[0]):
        return EXACT
    wanted = phrase[1:]
    missing = [root for root in wanted if root not in prompt.stem_set]
    if not wanted or len(missing) > 1:
        return None
    stems = prompt.stems
    if not missing:
        return WORD_FORM if _in_order(wanted, stems) else None
    places = prompt.long_words.get(missing[0][0], ())
    meant = words(phrase[0])[wanted.index(missing[0])] if places else ""
    for at in places:
        word = prompt.words[at]
        if _is_typo(word, meant) or (word[-1] == "s" and _is_typo(word[:-1], meant)):
            return TYPO if _in_order(wanted, [*stems[:at], missing[0], *stems[at + 1 :]]) else None
    return None


def has_whole(text: str, phrase: str) -> bool:
    """Whether the phrase occurs without starting or ending inside a word."""
    at = text.find(phrase) if phrase else -1
    while at >= 0:
        if not _is_inside_word(text, at) and not _is_inside_word(text, at + len(phrase)):
            return True
        at = text.find(phrase, at + 1)
    return False


def typos(word: str) -> set[str]:
    """The word with one letter left out, doubled or swapped with the next; never the first."""
    if len(word) < _SHORTEST_MISTYPED or not word.isascii() or not word.isalpha():
        return set()
    places = range(1, len(word) - 1)
    dropped = {word[:at] + word[at + 1 :] for at in places}
    doubled = {word[:at] + word[at] + word[at:] for at in places}
    swapped = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places}
    return (dropped | doubled | swapped) - {word}


def compile_condition(line: str, weigh: Callable[[str], float]) -> Condition | None:
    """A line as weighted terms, without the advice that follows it; None if it says too little."""
    text = re.split(_ADVICE, line)[0].strip()
    weights = {term: weigh(term) for term in routing_terms(text)}
    if sum(weights.values()) < _LEAST_WEIGHT:
        return None
    return {"text": text, "terms": weights, "is_negated": _is_negated(text)}


def compile_vetoes(line: str, weigh: Callable[[str], float]) -> list[Condition]:
    """The conditions of a `skip_when` line, one for each side of an "or"."""
    text = re.split(_ADVICE, line)[0]
    parts = [text] if _is_negated(text) else re.split(r",? or ", text)
    return [condition for part in parts if (condition := compile_condition(part, weigh))]


def holds(condition: Condition, prompt: Prompt) -> bool:
    """Whether the prompt has most of the condition's words, and does not say the opposite."""
    weights = condition["terms"]
    present = weights.keys() & prompt.terms
    needed = max(_LEAST_WEIGHT, _SHARE_NEEDED * sum(weights.values()))
    if sum(weights[term] for term in present) < needed:
        return False
    clauses = re.split(r"[.,;:!?]\s|\n|\b(?:but|and|so|because)\b", prompt.text)
    closest = max(clauses, key=lambda clause: len(present.intersection(routing_terms(clause))))
    return _is_negated(closest) is condition["is_negated"]


def _is_typo(word: str, meant: str) -> bool:
    # A wrong letter in a short word mostly makes another word: `scheme` is not `schema`.
    if abs(len(word) - len(meant)) > 1:
        return False
    if len(word) == len(meant) >= _SHORTEST_MISSPELLED and sum(map(str.__ne__, word, meant)) == 1:
        return True
    return set(word) <= set(meant) and word in typos(meant)


def _is_inside_word(text: str, at: int) -> bool:
    around = text[at - 1 : at + 1] if at else ""
    return len(around) == 2 and around.isalnum() and not any(map(is_unspaced, around))


def _in_order(wanted: list[str], stems: list[str]) -> bool:
    reached = [at for at, root in enumerate(stems) if root == wanted[0]]
    for root in wanted[1:]:
        following = {at + gap for at in reached for gap in range(1, _WORDS_BETWEEN + 2)}
        reached = [at for at in following if stems[at : at + 1] == [root]]
    return bool(reached)


def _is_negated(text: str) -> bool:
    return not CONDITION_NEGATIONS.isdisjoint(words(text.lower()))
