"""What a statement is for and what it is against, whatever its wording."""

from __future__ import annotations

import re

from holdover.learning import lexicon
from holdover.search.terms import STOP_WORDS, is_unspaced, words

_CLAUSE_END = r"[,;:!?()—–，。；]|\.(?:\s|$)| - | but | and (?=(?:not|never|always|do not|use)\b)"
_REASON = r"\b(?:because|since|so that|otherwise|as it|as they)\b.*"
_REPHRASED = (
    (r"\b(?:can't|cannot|won't|dont|\w+n't)\b", "do not"),
    (r"\b(?:do not|never) forget\b|\bno matter\b|\bnot only\b", ""),
    (r"\b(?:switch|move|migrate) from (\S+) to\b", r"not \1, use"),
    (r"\breplace (\S+) with\b", r"not \1, use"),
    (r"\b(?:instead of|rather than|in place of)\b", ", not"),
    (r"\b((?:prefer|favou?r|choose|pick)\b.*?) (?:over|to(?= \S+$))", r"\1, not"),
    (r"\b(?:leave|keep)\b([^,;]*?) (?:out|off)\b|\b(?:turn|switch)\b([^,;]*?) off\b", r"not \1\2"),
    (r"(?<=\w) (?=not\b)(?<!do )(?<!does )(?<!must )(?<!should )(?<!is )(?<!are )(?<!to )", ", "),
    (r"\b(?:go|switch|move|change)(?: back)? to(?= \S+$)", "use"),
    (r"\b(?:is|are) (?=(?:not )?(?:fine|ok|okay|allowed)\b)", ""),
    (r"\bpull request", "pr"),
    (r"\bcheck with\b", "ask"),
    (r"\bprior to\b", "before"),
)


class Side:
    """The terms of what is asked for, or of what is ruled out, in their order."""

    def __init__(self) -> None:
        self.terms: list[str] = []
        self.choice = ""  # the tool or value that follows "use", "prefer" or "is"
        self.listed: set[str] = set()  # the entries of a list of such


class Stance:
    """A statement, parsed. `order` holds the terms of what comes first and of what follows."""

    def __init__(self, text: str) -> None:
        self.wanted, self.refused = Side(), Side()
        self.order: tuple[set[str], set[str]] = (set(), set())
        self.limits: set[str] = set()  # words such as "unless", which change what is claimed
        clauses = _clauses(text)
        is_refusal = False
        for at, clause in enumerate(clauses):
            is_refusal = self._read(clause, is_refusal and _goes_on_a_list(clauses[at:]))
        self.terms = {*self.wanted.terms, *self.refused.terms}

    def gist(self) -> str:
        """All that it claims, alike for wordings that differ in nothing else, or ''."""
        parts = (self.wanted.terms, self.refused.terms, *self.order, self.limits)
        return "|".join(" ".join(sorted(part)) for part in parts) if self.terms else ""

    def _read(self, clause: list[str], is_refusal: bool) -> bool:
        is_refusal ^= sum(word in lexicon.NEGATIONS for word in clause) % 2 == 1
        gate = next((at for at, word in enumerate(clause) if word in lexicon.GATES), None)
        if gate is not None:
            first, then = _terms(clause[gate + 1 :]), _terms(clause[:gate])
            # "Never push without testing" asks for the same as "test before pushing".
            if is_refusal and clause[gate] != "after":
                is_refusal, self.order = False, (set(first), set(then))
            elif clause[gate] in ("before", "after"):
                pair = (set(first), set(then))
                self.order = pair if clause[gate] == "after" else pair[::-1]
            else:
                self.limits.add(clause[gate])
        self.limits.update(lexicon.LIMITS.intersection(clause))
        side = self.refused if is_refusal else self.wanted
        terms = _terms(clause)
        choosing = next((at for at, word in enumerate(clause) if word in lexicon.CHOOSING), None)
        chosen = _terms(clause[choosing:]) if choosing is not None else terms[: len(terms) == 1]
        side.choice = side.choice or "".join(chosen[:1])
        side.listed.update(terms if "or" in clause[:3] else chosen[:1])
        side.terms += [term for term in dict.fromkeys(terms) if term not in side.terms]
        return is_refusal


def is_near(one: set[str], other: set[str]) -> bool:
    """Whether two statements share enough terms to be worth comparing."""
    return 0 < min(len(one), len(other)) <= 3 * len(one & other)


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause that makes a claim. A leading condition goes after its clause."""
    text = re.sub(_REASON, "", " ".join(text.lower().replace("’", "'").split()).rstrip(".!"))
    for pattern, replacement in _REPHRASED:
        text = re.sub(pattern, replacement, text)
    clauses: list[list[str]] = []
    condition: list[str] = []
    for clause in map(_words, re.split(_CLAUSE_END, text)):
        is_aside = clauses and clause and clause[0] in lexicon.ASIDES
        if is_aside or not _terms(clause):
            continue
        if clause[0] in lexicon.CONDITIONS and not (clauses or condition):
            condition = clause
        else:
            clauses.append(clause + condition)
            condition = []
    return clauses or [condition]


def _words(clause: str) -> list[str]:
    """A path, a flag or a version is one word."""
    found = []
    for chunk in clause.split():
        bare = chunk.strip("\"'`“”*")
        is_literal = bare.isascii() and (bare.startswith("-") or any(c in "/._=" for c in bare))
        for word in [bare] if is_literal else words(bare):
            found += list(word) if is_unspaced(word[0]) else [word]
    return found


def _terms(clause: list[str]) -> list[str]:
    telling = (w for w in clause if w not in STOP_WORDS and w not in lexicon.FUNCTION_WORDS)
    return [term for term in map(lexicon.term_of, telling) if term]


def _goes_on_a_list(clauses: list[list[str]]) -> bool:
    """The "yarn" and the "bun or deno" of "never use npm, yarn, bun or deno"."""
    for clause in clauses:
        if not lexicon.NEGATIONS.isdisjoint(clause) or not lexicon.CHOOSING.isdisjoint(clause):
            return False
        if "or" in clause[:2]:
            return True
    return False
