"""A token estimate that needs no tokenizer and errs on the high side."""

import re

# Short runs of letters, digits, punctuation or blanks; any other character counts by itself.
_PIECE = re.compile(
    r"[A-Z]?[a-z]{3,7}|[A-Z]{2}|[a-z]{1,2}|[0-9]{1,3}|[!-/:-@\[-`{-~]{1,2}"
    r"|[ \t]{2,8}|\n\n|[а-я]{2}|[^ ]"
)


def count_tokens(text: str) -> int:
    """Estimate how many tokens a model needs for the text."""
    pieces = len(_PIECE.findall(text))
    if text.isascii():
        return pieces
    emoji = text.encode(errors="replace").count(0xF0)  # the first of their four bytes
    return pieces + 2 * emoji
