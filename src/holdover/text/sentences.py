"""Splitting a text into sentences, and finding cue phrases in them."""

from collections.abc import Iterable

from holdover.text.markdown import without_code

LONGEST_SCAN = 6_000
LONGEST_TYPED = 1_500  # characters; a longer message may hold a paste of someone else's words
_ENDS = (". ", "! ", "? ", "。", "！", "？")
_ABBREVIATIONS = ("e.g.", "E.g.", "i.e.", " vs.", " cf.", " z.B.")
_PUNCTUATION = str.maketrans({"’": "'", **dict.fromkeys(',;:!?.()*_"`¡¿—–', " , ")})


def split_sentences(text: str) -> list[str]:
    """Split at the end of each sentence and each line."""
    for end in _ENDS:
        text = text.replace(end, f"{end[0]}\n")
    for short in _ABBREVIATIONS:
        text = text.replace(f"{short}\n", f"{short} ")
    return [line.strip() for line in text.splitlines() if line.strip()]


def sentences(text: str) -> list[str]:
    """The sentences that the person wrote, leaving out code blocks and quotations."""
    lines = without_code(text[:LONGEST_SCAN]).splitlines()
    return split_sentences("\n".join(s for s in lines if not s.startswith((">", "    ", "\t"))))


def spaced_words(sentence: str) -> str:
    """Lower-case words with a space on each side, and a comma for any punctuation."""
    return f" {' '.join(sentence.lower().translate(_PUNCTUATION).split())} "


def lower(text: str) -> str:
    """In lower case, with plain apostrophes."""
    return text.lower().replace("’", "'")


def has_cue(text: str, cues: Iterable[str]) -> bool:
    """Whether any of the cues occurs in the text."""
    return any(cue in text for cue in cues)
