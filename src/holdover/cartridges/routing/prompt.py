"""A prompt, taken apart once for all the layers that match it."""

from __future__ import annotations

from holdover.search.stems import stem
from holdover.search.terms import terms, words

# A request stands before or after what was pasted with it.
_OPENING, _ENDING = 3000, 1000


class Prompt:
    """The text that routing looks at, with its search terms."""

    def __init__(self, text: str) -> None:
        is_long = len(text) > _OPENING + _ENDING
        self.text = f"{text[:_OPENING]}\n{text[-_ENDING:]}" if is_long else text
        self.folded = " ".join(self.text.casefold().split())
        self.terms = routing_terms(self.text)
        self._words: tuple[list[str], list[str]] | None = None

    def words_and_stems(self) -> tuple[list[str], list[str]]:
        """Every word in lower case, stop words included, and the stem of each."""
        if self._words is None:
            written = words(self.folded)
            self._words = written, [stem(word) for word in written]
        return self._words


def routing_terms(text: str) -> list[str]:
    """A text's search terms, with a version apart from its name: `python3` is "Python 3"."""
    found = []
    for term in terms(text):
        name = term.rstrip("0123456789")
        is_versioned = name != term and len(name) > 2 and name.isalpha()
        found += [stem(name), term[len(name) :]] if is_versioned else [term]
    return found


def pairs(sequence: list[str]) -> list[str]:
    """Each two neighbouring terms as one: a verb with its noun says more than either alone."""
    return [f"{sequence[at]} {sequence[at + 1]}" for at in range(len(sequence) - 1)]
