"""Excerpts: a text cut down to its most relevant sentences, with their reasons."""

import re
from collections.abc import Mapping

from holdover.text.common_words import is_everyday
from holdover.text.markdown import LONGEST_READ, prose
from holdover.text.rule_cues import decision_cue_count, gives_reason
from holdover.text.sentences import split_sentences
from holdover.text.terms import terms

_MARKUP = r"(?:[-*+•>]|\d{1,3}[.)]|#{1,6}) +"
_LONGEST_LABEL = 60  # characters


def excerpt(text: str, sought: Mapping[str, float], length: int) -> str:
    """The text on one line, without markup, in about this many characters.

    What is kept is whole sentences, in their order: those that hold the sought terms, which come
    with their weights, or lay something down or give a reason, and otherwise the first.
    """
    found = statements(text, length)
    is_missed = not _has_any(" ".join(found), sought) and _has_any(text[:LONGEST_READ], sought)
    if is_missed or all(one.endswith(":") or not terms(one) for one in found):
        found = statements(text.replace("```", ""), length)  # what matters is in a block of code
    if sum(map(len, found)) + len(found) <= length + 1:
        return " ".join(found)
    kept = _choose(found, sought, length)
    shown = [s if at in kept else "…" for at, s in enumerate(found) if at in kept or at - 1 in kept]
    return " ".join(shown if 0 in kept else ["…", *shown])


def statements(text: str, longest: int) -> list[str]:
    """The sentences, list items and table rows of Markdown, each with its label."""
    found: list[str] = []
    label = ""
    for line in _lines(prose(text).strip() or text[:LONGEST_READ]):
        if line.endswith(":") and len(line) <= _LONGEST_LABEL:
            label = line
            continue
        ended = f"{line};" if line[-1].isalnum() or line[-1] in "`)" else line
        first, *others = split_sentences(ended)
        for sentence in (f"{label} {first}".lstrip(), *others):
            found += _cut(sentence, longest)
        label = ""
    found += [label] * bool(label)
    return [*found[:-1], *(last.removesuffix(";") for last in found[-1:])]


def _choose(found: list[str], sought: Mapping[str, float], room: int) -> set[int]:
    """Greedily. A term counts for less each time that it is shown again."""
    heaviest = max(sought.values(), default=1.0)
    weights = {term: weight / heaviest for term, weight in sought.items()}
    said = [set(terms(sentence)) for sentence in found]
    matched = [weights.keys() & one for one in said]
    reasons = list(map(gives_reason, found))
    own = [
        min(2, decision_cue_count(sentence)) / 2 + reasons[at] / 2 + 1 / (2 + at)
        for at, sentence in enumerate(found)
    ]
    kept: set[int] = set()

    def worth(at: int) -> float:
        follows = (at - 1 in kept) * (1 + reasons[at]) / 3
        return sum(weights[term] for term in matched[at]) + own[at] + follows

    # "Done. All tests pass." is not worth a place.
    telling = [len(one) > 1 and not all(map(is_everyday, one)) for one in said]
    left = [at for at in range(len(found)) if matched[at] or telling[at]] or [0]
    while left := [at for at in left if at not in kept and len(found[at]) <= room]:
        best = max(left, key=worth)
        kept.add(best)
        room -= len(found[best]) + 2
        weights.update({term: weights[term] / 2 for term in matched[best]})
    return kept


def _lines(markdown: str) -> list[str]:
    """Lines without their markup. A heading becomes a label, and a table's row a clause."""
    lines: list[str] = []
    is_open = False
    for raw in (" ".join(line.split()) for line in markdown.replace("**", "").splitlines()):
        line = re.sub(f"^(?:{_MARKUP})+", "", raw)
        if raw.startswith("|") and not any(map(str.isalnum, raw)):
            del lines[-1:]  # the row of headings above this rule
        if raw.startswith("|"):
            line = ", ".join(filter(None, map(str.strip, raw.split("|"))))
        if not any(map(str.isalnum, line)) or "──" in line:
            is_open = False
        elif is_open and raw[0].islower():  # only wrapped, as in a commit message
            lines[-1] += f" {line}"
        else:
            is_heading = raw.startswith("#") and line != raw
            lines.append(f"{line.rstrip(':')}:" if is_heading else line)
            is_open = not is_heading
    return lines or [" ".join(markdown.split())] * bool(markdown.strip())


def _cut(sentence: str, longest: int) -> list[str]:
    pieces = []
    while len(sentence) > longest:
        cut = sentence.rfind(" ", longest // 2, longest)
        cut = cut if cut > 0 else longest
        pieces.append(sentence[:cut])
        sentence = sentence[cut:].lstrip()
    return [*pieces, sentence]


def _has_any(text: str, sought: Mapping[str, float]) -> bool:
    return not sought.keys().isdisjoint(terms(text))
