"""Vetting a regular expression once, when its file is compiled, and finding its needles."""

import math
import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from holdover.formats.regex import fold, is_beyond_re

_MAX_LENGTH = 2000
# `regex` unrolls counted repeats while compiling, which no time-out covers.
_MAX_UNROLLED = 10_000


def needles_of(pattern: str) -> list[str]:
    """Folded strings of which every match contains one; empty when there is no such set.

    Raises ValueError("cause; cure") for a pattern that may not be run.
    """
    check_length(pattern)
    tree = _parse(pattern)
    if (_unrolled_at_worst(pattern) if tree is None else _unrolled(tree)) > _MAX_UNROLLED:
        raise ValueError("the pattern's repeats are too large or too deeply nested; use `*`")
    _check_syntax(pattern)
    return [] if tree is None else sorted(set(_required(tree)))


def check_length(pattern: str) -> None:
    """Raise ValueError("cause; cure") for a pattern that is too long even to look at."""
    if len(pattern) > _MAX_LENGTH:
        raise ValueError(f"the pattern is longer than {_MAX_LENGTH} characters; split it")


def _check_syntax(pattern: str) -> None:
    import regex

    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, KeyError, ValueError) as error:
        cure = "correct it, or put `\\` before a character that is meant literally"
        raise ValueError(f"`{pattern}` is not a regular expression ({error}); {cure}") from error


def _parse(pattern: str) -> Any:
    if is_beyond_re(pattern):
        return None
    try:
        with warnings.catch_warnings(action="error"):
            return _parser.parse(pattern)
    except (re.error, RecursionError, OverflowError, ValueError, Warning):
        return None


def _unrolled(node: Any) -> int:
    if not isinstance(node, _parser.SubPattern):
        return sum(map(_unrolled, node)) if isinstance(node, tuple | list) else 0
    return sum(
        (value[0] + 1 if operation.name.endswith("_REPEAT") else 1) * (_unrolled(value) or 1)
        for operation, value in node
    )


def _unrolled_at_worst(pattern: str) -> int:
    """Without a parse tree, every repeat is taken to be inside every other."""
    counts = (re.sub(r"\D", "", inside) for inside in re.findall(r"\{([^,}]*)", pattern))
    nested = min(pattern.count("("), pattern.count("+"))
    return math.prod(int(count or 0) + 1 for count in counts) << nested


def _required(sequence: Any) -> list[str]:
    choices: list[list[str]] = []
    run = ""
    for operation, value in sequence:
        if operation.name == "LITERAL":
            run += fold(chr(value))
        else:
            choices += [[run], [run + needle for needle in _openings(operation.name, value)]]
            choices.append(_required_inside(operation.name, value))
            run = ""
    usable = [choice for choice in [*choices, [run]] if choice and all(choice)]
    return max(usable, key=lambda choice: (min(map(len, choice)), -len(choice)), default=[])


def _openings(operation: str, value: Any) -> list[str]:
    """The literal start of each branch: the parser splits `push|pull` into `pu(sh|ll)`."""
    if operation != "BRANCH":
        return []
    return [_opening(branch) for branch in value[1]]


def _opening(branch: Any) -> str:
    text = ""
    for operation, value in branch:
        if operation.name != "LITERAL":
            break
        text += fold(chr(value))
    return text


def _required_inside(operation: str, value: Any) -> list[str]:
    if operation == "SUBPATTERN" or (operation.endswith("_REPEAT") and value[0] > 0):
        return _required(value[-1])
    if operation == "BRANCH":
        branches = [_required(branch) for branch in value[1]]
        return [needle for branch in branches for needle in branch] if all(branches) else []
    return []
