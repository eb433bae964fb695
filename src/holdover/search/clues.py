"""A prompt as clues: its terms, and how likely each is to turn up in a text by chance."""

from __future__ import annotations

from holdover.search.everyday import is_everyday
from holdover.search.terms import is_unspaced, terms, words

_HEAD, _TAIL = 1_000, 400  # characters read of a long prompt; the middle is mostly a paste
_MOST_TELLING, _FIRST, _LAST = 24, 12, 6
_USUAL_TELLING = 15
_KEY_TERMS = 18

# The chance that a text on the prompt's matter has a term because it is on that matter.
_EVERYDAY_ECHO, _WORD_ECHO, _NAME_ECHO = 0.15, 0.5, 0.6
_SEQUEL_ECHO = 0.25  # an amendment touches only a part of its decision
# Terms that come together say little more than one of them does.
_PART_OF_NAME, _OVERLAPPING_PAIR, _REPEATED = 0.3, 0.6, 1.3
_NUMBER = 0.4  # mostly a sample value, a count or a line
_NAME = 1.3
_EVERYDAY_RATE = 2e-3


class Clue:
    """One term. `rate` is the chance that any one term of an unrelated text is this one."""

    def __init__(self, term: str, weight: float, *, is_name: bool = False) -> None:
        self.term, self.weight, self.is_name = term, weight, is_name
        self.telling = is_name or not is_everyday(term)
        self.echo = _NAME_ECHO if is_name else _WORD_ECHO if self.telling else _EVERYDAY_ECHO
        self.rate = _EVERYDAY_RATE


class Clues:
    """The clues in a text, by term, and the pairs of terms that stand side by side in it."""

    def __init__(self, text: str) -> None:
        if len(text) > _HEAD + _TAIL:
            text = f"{text[:_HEAD]} {text[-_TAIL:]}"
        if "://" in text:  # all but the end of a link is the same in unrelated ones
            text = " ".join(w.rpartition("/")[2] if "://" in w else w for w in text.split())
        self.by_term: dict[str, Clue] = {}
        self.pairs: set[tuple[str, str]] = set()
        previous = ""
        for found in filter(None, map(terms, words(text))):
            if is_unspaced(found[0][0]):
                self._add_minor(found, _OVERLAPPING_PAIR)
                continue
            if found[0].isdigit():
                self._add_minor(found, _NUMBER)
            else:
                self._add_word(found[0], is_name=len(found) > 1 or _is_coined(found[0]))
            self._add_minor(found[1:], _PART_OF_NAME)
            if previous and previous != found[0]:
                self.pairs.add((previous, found[0]))
            previous = found[-1]
        self.telling = self._keep_most_telling()

    @classmethod
    def of_decision(cls, said: list[str]) -> Clues:
        """Clues to later words on a matter: its commonest terms, and of equals the last said."""
        counts: dict[str, int] = {}
        for term in reversed(said):
            counts[term] = counts.get(term, 0) + 1
        frequent = sorted(counts, key=lambda term: -counts[term])[: 4 * _KEY_TERMS]
        clues = cls("")
        candidates = (Clue(t, _OVERLAPPING_PAIR if is_unspaced(t[0]) else 1.0) for t in frequent)
        clues.telling = [clue for clue in candidates if clue.telling][:_KEY_TERMS]
        for clue in clues.telling:
            clue.echo = _SEQUEL_ECHO
            clues.by_term[clue.term] = clue
        pairs = zip(said, said[1:], strict=False)  # noqa: RUF007
        clues.pairs = {
            pair for pair in pairs if pair[0] in clues.by_term and pair[1] in clues.by_term
        }
        return clues

    def _add_word(self, term: str, *, is_name: bool) -> None:
        known = self.by_term.get(term)
        if known and known.weight >= 1:
            known.weight = _REPEATED
        else:
            self.by_term[term] = Clue(term, _NAME if is_name else 1.0, is_name=is_name)

    def _add_minor(self, found: list[str], weight: float) -> None:
        for term in found:
            if term not in self.by_term:
                self.by_term[term] = Clue(term, weight)

    def _keep_most_telling(self) -> list[Clue]:
        telling = [clue for clue in self.by_term.values() if clue.telling]
        # People say what they want before or after what they paste.
        ends = {*telling[:_FIRST], *telling[-_LAST:]}
        telling.sort(key=lambda clue: (clue not in ends, -clue.weight * min(len(clue.term), 6)))
        for clue in telling[_MOST_TELLING:]:
            del self.by_term[clue.term]
        # The longer a prompt, the less of it any one text repeats.
        dilution = min(1.0, (_USUAL_TELLING / max(1, len(telling))) ** 0.5)
        for clue in self.by_term.values():
            clue.echo *= dilution
        return telling[:_MOST_TELLING]


def _is_coined(term: str) -> bool:
    """Whether it mixes letters and digits, as `base64url` or a commit's hash does."""
    return len(term) > 5 and term.isascii() and not term.isalpha()
