"""A prompt, tokenized once for skill routing."""

from functools import cached_property

from holdover.text.stems import stem
from holdover.text.terms import terms, words

# A request stands before or after what was pasted with it.
_OPENING, _ENDING = 3000, 1000
_SHORTEST_TYPO = 5


class Prompt:
    """The text that routing looks at, with its search terms."""

    def __init__(self, text: str) -> None:
        is_long = len(text) > _OPENING + _ENDING
        self.text = as_typed(f"{text[:_OPENING]}\n{text[-_ENDING:]}" if is_long else text)
        self.folded = " ".join(self.text.casefold().split())
        self.terms = routing_terms(self.text)

    @cached_property
    def words(self) -> list[str]:
        """Every word in lower case, stop words included."""
        return words(self.folded)

    @cached_property
    def stems(self) -> list[str]:
        """The stem of each of those words."""
        return list(map(stem, self.words))

    @cached_property
    def stem_set(self) -> set[str]:
        """The same, for looking one up."""
        return set(self.stems)

    @cached_property
    def long_words(self) -> dict[str, list[int]]:
        """Where the words that could be typos first occur, by their first letter."""
        places: dict[str, list[int]] = {}
        for word in dict.fromkeys(self.words):
            if len(word) >= _SHORTEST_TYPO:
                places.setdefault(word[0], []).append(self.words.index(word))
        return places


def as_typed(text: str) -> str:
    """Text without the apostrophes and spaces that editors put in place of the plain ones."""
    return text.replace("’", "'").replace("\u00a0", " ")


def routing_terms(text: str) -> list[str]:
    """A text's search terms, with a version apart from its name: `python3` is "Python 3"."""
    found = []
    for term in terms(text):
        name = term.rstrip("0123456789")
        is_versioned = name != term and len(name) > 2 and name.isalpha()
        found += [stem(name), term[len(name) :]] if is_versioned else [term]
    return found
