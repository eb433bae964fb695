"""Topics of messages: subject terms, headlines and keywords."""

from holdover.packing.items import clip
from holdover.session.resume_intent import asks_to_go_on
from holdover.text.common_words import is_everyday
from holdover.text.sentences import sentences
from holdover.text.terms import terms, words

_SCANNED = 600  # characters of a message
_LONG_ENOUGH = 60
_SHORTEST_SENTENCE = 12
_SUBJECT = 2  # terms


def subject_terms(text: str) -> set[str]:
    """The terms that set a text's subject apart from any other."""
    return {term for term in terms(text) if not is_everyday(term)}


def is_substantial(message: str) -> bool:
    """Whether a message can be understood without the one before it."""
    if len(message) > _LONG_ENOUGH:
        return True
    is_sentence = len(message.split()) > 2 or not message.isascii()
    return is_sentence and bool(subject_terms(message)) and not asks_to_go_on(message)


def headline(text: str, length: int = 80) -> str:
    """A text's first heading, if it opens with one, or else its first words."""
    lines = [line.strip() for line in text[:_SCANNED].splitlines() if line.strip()]
    headings = [line.lstrip("# ") for line in lines[:2] if line.startswith("# ")]
    prose = " ".join(lines)
    end = prose.find(". ", _SHORTEST_SENTENCE)  # past a "1." or an "Ok."
    return clip(headings[0] if headings else prose[:end] if end > 0 else prose, length)


def title_in(message: str) -> str:
    """A message's headline, or else the first of its sentences that names a subject; or ''."""
    for part in (message, *sentences(message[:_SCANNED])[1:4]):
        title = headline(part)
        words = " ".join(word for word in title.split() if not word.startswith("http"))
        if len(subject_terms(words)) >= _SUBJECT and not asks_to_go_on(title):
            return title
    return ""


def keywords(texts: list[str], most: int) -> list[str]:
    """The uncommon words that turn up in the most of these texts, and in at least two."""
    counts: dict[str, int] = {}
    spelling: dict[str, str] = {}
    for text in texts:
        seen = set()
        for word in words(text.rpartition("/")[2] if " " not in text else text[:_SCANNED]):
            if 3 < len(word) < 20 and word.isalpha() and len(found := subject_terms(word)) == 1:
                seen |= found
                spelling.setdefault(min(found), word.lower())
        for term in seen:
            counts[term] = counts.get(term, 0) + 1
    ranked = sorted(counts, key=lambda term: (-counts[term], term))
    return [spelling[term] for term in ranked[:most] if counts[term] > 1]
