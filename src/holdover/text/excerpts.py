"""Cutting a text down to the sentences that matter."""

from __future__ import annotations

from collections.abc import Collection

from holdover.text.rule_cues import decision_cue_count
from holdover.text.terms import terms

_LONGEST_READ = 40_000
_SHORT_CODE = 120  # characters; a block this short is a command or a value, and part of the point


def prose(text: str) -> str:
    """The text without its longer blocks of code."""
    pieces = text[:_LONGEST_READ].split("```")
    for at in range(1, len(pieces), 2):
        code = pieces[at].partition("\n")[2].strip() or pieces[at]
        pieces[at] = f"`{code}`" if len(code) <= _SHORT_CODE and "\n" not in code else "\n"
    return "".join(pieces)


def excerpt(text: str, sought: Collection[str], length: int) -> str:
    """The text on one line, in about this many characters.

    What is kept is whole sentences, in their order: those that hold sought terms or lay something
    down, and otherwise the first and the last.
    """
    found = _sentences(text[:_LONGEST_READ], length)
    if sum(map(len, found)) + len(found) <= length + 1:
        return " ".join(found)
    worth = [
        len({term for term in terms(sentence) if term in sought})
        + min(2, decision_cue_count(sentence)) * 0.9
        + 1 / (1 + at)
        + 0.5 / (len(found) - at)
        for at, sentence in enumerate(found)
    ]
    kept, room = set(), length
    for at in sorted(range(len(found)), key=lambda at: -worth[at]):
        if len(found[at]) <= room:
            kept.add(at)
            room -= len(found[at]) + 2
    shown = [s if at in kept else "…" for at, s in enumerate(found) if at in kept or at - 1 in kept]
    return " ".join(shown if 0 in kept else ["…", *shown])


def _sentences(text: str, longest: int) -> list[str]:
    # A line that goes on in lower case was only wrapped, as in a commit message.
    marked = ""
    for line in (" ".join(line.split()) for line in text.splitlines()):
        if not line and marked[-1:].isalnum():  # a heading must not run into what follows it
            marked += ";"
        marked += (" " if line[:1].islower() else "\n") + line
    for end in (". ", "! ", "? ", "。", "！", "？"):
        marked = marked.replace(end, end + "\n")
    found = []
    for sentence in marked.replace("e.g. \n", "e.g. ").replace("i.e. \n", "i.e. ").split("\n"):
        rest = sentence.strip()
        while len(rest) > longest:
            cut = rest.rfind(" ", longest // 2, longest)
            cut = cut if cut > 0 else longest
            found.append(rest[:cut])
            rest = rest[cut:].lstrip()
        found += [rest] if rest else []
    return found
