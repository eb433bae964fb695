"""Excerpts: a text cut down to its most relevant sentences."""

from collections.abc import Collection

from holdover.text.markdown import LONGEST_READ
from holdover.text.rule_cues import decision_cue_count
from holdover.text.sentences import split_sentences
from holdover.text.terms import terms


def excerpt(text: str, sought: Collection[str], length: int) -> str:
    """The text on one line, in about this many characters.

    What is kept is whole sentences, in their order: those that hold sought terms or lay something
    down, and otherwise the first and the last.
    """
    found = _pieces(text[:LONGEST_READ], length)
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


def _pieces(text: str, longest: int) -> list[str]:
    # A line that goes on in lower case was only wrapped, as in a commit message.
    marked = ""
    for line in (" ".join(line.split()) for line in text.splitlines()):
        if not line and marked[-1:].isalnum():  # a heading must not run into what follows it
            marked += ";"
        marked += (" " if line[:1].islower() else "\n") + line
    found = []
    for sentence in split_sentences(marked):
        rest = sentence
        while len(rest) > longest:
            cut = rest.rfind(" ", longest // 2, longest)
            cut = cut if cut > 0 else longest
            found.append(rest[:cut])
            rest = rest[cut:].lstrip()
        found.append(rest)
    return found
