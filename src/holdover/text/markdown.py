"""Stripping Markdown: code blocks, tables, emphasis and the decoration of headings."""

import re

LONGEST_READ = 40_000
_SHORT_CODE = 120  # characters; a block this short is a command or a value, and part of the point


def without_code(text: str) -> str:
    """The text without any block of code."""
    return "\n".join(text.split("```")[::2])


def prose(text: str) -> str:
    """The text without its longer blocks of code."""
    pieces = text[:LONGEST_READ].split("```")
    for at in range(1, len(pieces), 2):
        code = pieces[at].partition("\n")[2].strip() or pieces[at]
        pieces[at] = f"`{' '.join(code.split())}`" if len(code) <= _SHORT_CODE else "\n"
    return "".join(pieces)


def plain(markdown: str) -> str:
    """Without code blocks, tables and emphasis, which cost tokens and say little out of place."""
    lines = without_code(markdown).replace("**", "").splitlines()
    return "\n".join(line for line in lines if not line.startswith(("|", "---")))


def gist(answer: str) -> str:
    """An answer as running text: a table's rows become clauses, and its heading row goes."""
    answer = re.sub(r"(?m)^\|.*\n\|[-:| ]+$", "", answer)
    answer = re.sub(r"(?m)^\|(.*)\|$", lambda row: row[1].replace(" |", ",").strip() + ";", answer)
    return re.sub("(?m)^#+ ", "", plain(answer)).strip()


def plain_name(title: str) -> str:
    """A heading or label without its number, brackets, punctuation and capitals."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\([^()]*\)", "", title.lower())))
