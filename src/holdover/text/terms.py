"""Tokenizing: a text as words, and as the terms by which it is searched."""

import unicodedata

from holdover.text.stems import stem
from holdover.text.word_lists import STOP_WORDS

_LONGEST_WORD = 64  # beyond this it is an encoded blob, not a word
_MOST_CACHED = 100_000
_SPACED = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
_cache: dict[bytes, tuple[str, ...]] = {}


def terms(text: str) -> list[str]:
    """The stems of a text, in order and with repeats, without stop words.

    `parseFlag` and `parse_flag` both give `parseflag`, `pars` and `flag`; a path gives its parts;
    scripts that are written without spaces give overlapping pairs of characters.
    """
    if len(_cache) > _MOST_CACHED:
        _cache.clear()
    found: list[str] = []
    for chunk in _chunks(text):
        known = _cache.get(chunk)
        if known is None:
            known = _cache[chunk] = _chunk_terms(chunk.decode())
        found += known
    return found


def identifiers(text: str) -> set[str]:
    """Those terms of a text that stand for a whole name from code, such as `parse_flag`."""
    names = (word for word in words(text) if word.isascii() and len(word) <= _LONGEST_WORD)
    return {stem("".join(parts)) for parts in map(_parts, names) if len(parts) > 1}


def words(text: str) -> list[str]:
    """The words of a text as they were written, without punctuation, stop words included."""
    return [word for chunk in _chunks(text) for word in _runs(chunk.decode())]


def is_unspaced(character: str) -> bool:
    """Whether the character's script (Han, kana, Hangul, Thai) does not mark off its words."""
    return (
        "\u3040" <= character <= "\u9fff"
        or "\uac00" <= character <= "\ud7af"
        or "\u0e00" <= character <= "\u0eff"
        or "\U00020000" <= character <= "\U0003ffff"
    )


def _chunks(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_SPACED).split()


def _chunk_terms(chunk: str) -> tuple[str, ...]:
    return tuple(term for word in _runs(chunk) for term in _word_terms(word))


def _word_terms(word: str) -> list[str]:
    if is_unspaced(word[0]):
        pairs = [word[at : at + 2] for at in range(len(word) - 1)]
        return pairs + [character for character in word if "\u3400" <= character <= "\u9fff"]
    if len(word) > _LONGEST_WORD:
        return []
    parts = _parts(word)
    if len(parts) > 1:
        parts.insert(0, "".join(parts))
    return [stem(p) for p in parts if p not in STOP_WORDS and (len(p) > 1 or p.isdigit())]


def _parts(word: str) -> list[str]:
    """Split at underscores and humps: `HTTPResponse` is http and response, `URLs` is one word."""
    if "_" in word:
        return [part for piece in word.split("_") if piece for part in _parts(piece)]
    if word[1:].islower() or word.removesuffix("s").isupper() or word.isdigit():
        return [word.casefold()]
    humps = [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (not word[at - 1].isupper() or word[at + 1 : at + 2].islower())
    ]
    return [word[a:b].casefold() for a, b in zip([0, *humps], [*humps, None], strict=True)]


def _runs(chunk: str) -> list[str]:
    """Split at the punctuation of other scripts, and where an unspaced script starts or ends."""
    if chunk.isascii():
        return [chunk]
    if not any(map(str.isalnum, chunk)):
        return []
    letters = unicodedata.normalize("NFKD", chunk)
    unaccented = "".join(c for c in letters if not "\u0300" <= c <= "\u036f")
    spaced, was_unspaced = [], False
    for character in unicodedata.normalize("NFC", unaccented):
        if is_unspaced(character) != was_unspaced:
            was_unspaced = not was_unspaced
            spaced.append(" ")
        is_mark = unicodedata.category(character)[0] == "M" and character < "\ufe00"
        spaced.append(character if character.isalnum() or character == "_" or is_mark else " ")
    return "".join(spaced).split()
