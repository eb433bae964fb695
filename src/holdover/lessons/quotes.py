"""Finding a model's quotes in the words that the user typed."""

import re
import unicodedata
from typing import NamedTuple

from holdover.lessons.messages import Message

# In letters and digits. A shorter quote proves nothing, and a short one may be said by chance.
_SHORTEST, _SHORTEST_UNSPACED, _DISTINCTIVE = 6, 4, 20
_LONGEST = 600  # characters that are kept
_GAP = r"\[?(?:…|\.\.\.)\]?"


class Quote(NamedTuple):
    """The user's exact words, and the message that they are in."""

    text: str
    message: Message


class QuoteFinder:
    """Letter case, spacing and punctuation do not count, since models tidy them."""

    def __init__(self, messages: list[Message]) -> None:
        self._parts = [(one, part, *_letters(part)) for one in messages for part in one.parts]

    def find(self, quotes: list[str]) -> list[Quote]:
        """One quote for each message that holds any of these, oldest first."""
        found: dict[str, Quote] = {}
        for quote in quotes:
            for one in self._find(quote):
                found.setdefault(one.message.id, one)
        return sorted(found.values(), key=lambda one: one.message.at)

    def _find(self, quote: str) -> list[Quote]:
        pieces = [letters for piece in re.split(_GAP, quote) if (letters := _letters(piece)[0])]
        longest = max(pieces, key=len, default="")
        if len(longest) < (_SHORTEST if longest.isascii() else _SHORTEST_UNSPACED):
            return []
        if longest.isascii() and len(quote.split()) < 2:
            return []
        found = [
            Quote(text, message)
            for message, part, letters, places in self._parts
            if (text := _span(pieces, part, letters, places))
        ]
        return found if len(longest) >= _DISTINCTIVE else found[:1]


def _span(pieces: list[str], part: str, letters: str, places: list[int]) -> str:
    """The text from the first piece to the last, with whatever the model left out between them."""
    first, end = letters.find(pieces[0]), 0
    for piece in pieces:
        if (start := letters.find(piece, end)) < 0:
            return ""
        end = start + len(piece)
    return part[places[first] : places[end - 1] + 1][:_LONGEST]


def _letters(text: str) -> tuple[str, list[int]]:
    """A text's letters and digits, folded, and the place of each in it."""
    pairs = [
        (letter, place)
        for place, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in pairs), [place for _, place in pairs]
