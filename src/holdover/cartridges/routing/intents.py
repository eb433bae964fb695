"""Compiling a rule's regular expressions, so that they match whole words and mostly never run."""

from __future__ import annotations

import re
from typing import Any

from holdover.cartridges.routing.prompt import as_typed
from holdover.formats.pattern_analysis import check_length, needles_of
from holdover.formats.patterns import fold

_EDGE = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
_WORD_END = r"(?:e?s|e|d|y|ies|ly|[a-z]?(?:ed|ing|[eo]rs?)|(?:at)?ions?|ments?)?" + _EDGE
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\.[*+]\??(?!\+)|.", re.DOTALL)
# Most parts are a word or a choice of words, which is much quicker to read than a pattern.
_PLAIN = re.compile(r"[\w '/-]{0,100}|\([\w '/|-]{1,500}\)")
# Comments, verbose mode and POSIX classes, which would swallow what is added to a pattern.
_AS_WRITTEN = re.compile(r"\(\?(?:#|\w*x)|\[:")
_FLAGS = re.compile(r"\(\?[a-z]+\)")


def compile_pattern(pattern: str) -> dict[str, Any]:
    """A pattern that is run as written. Raises ValueError("cause; cure") for a bad one."""
    return {"written": pattern, "run": pattern, "needles": [needles_of(pattern)]}


def compile_intent(pattern: str) -> dict[str, Any]:
    """A pattern whose parts start and end with words: `add.*form` spares "address the platform".

    `needles` has a group for each part, and a text can match only with a needle of every group.
    """
    check_length(pattern)
    pattern = as_typed(pattern)
    if _AS_WRITTEN.search(pattern):
        return compile_pattern(pattern)
    flags = _FLAGS.match(pattern)
    prefix = flags[0] if flags else ""
    tokens = _TOKEN.findall(pattern.removeprefix(prefix))
    parts = _parts(tokens)
    is_plain = parts and not prefix and all(map(_PLAIN.fullmatch, parts))
    needles = [] if is_plain and len(parts) < 10 else [needles_of(pattern)]
    bounded = "".join(f"{_WORD_END}{token}{_EDGE}" if _is_gap(token) else token for token in tokens)
    run = f"{prefix}{_EDGE}(?:{bounded}){_WORD_END}"
    return {"written": pattern, "run": run, "needles": needles + list(map(_needles, parts))}


def _needles(part: str) -> list[str]:
    if _PLAIN.fullmatch(part):
        return fold(part).strip("()").split("|")
    try:
        return needles_of(part)
    except ValueError:
        return []  # a part that refers to a group in another cannot stand alone


def _is_gap(token: str) -> bool:
    return token.startswith((".*", ".+"))


def _parts(tokens: list[str]) -> list[str]:
    """What stands between the outermost gaps, if every match needs all of it."""
    parts, depth = [""], 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "|":
            return []
        if depth == 0 and _is_gap(token):
            parts.append("")
        else:
            parts[-1] += token
    return parts if len(parts) > 1 else []
