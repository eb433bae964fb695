"""A token estimate that needs no tokenizer and errs on the high side."""

import re

_PIECE = re.compile(r"[A-Z]{2,3}|[A-Z]?[a-z]{1,7}|[0-9]{1,3}|[!-/:-@\[-`{-~]{1,2}|\s{2,8}|[^ ]")


def count_tokens(text: str) -> int:
    """Estimate how many tokens a model needs for the text."""
    return len(_PIECE.findall(text))
