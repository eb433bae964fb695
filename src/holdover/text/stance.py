"""Stance detection: whether two statements agree, contradict each other, or neither.

A sentence model is no help here: it finds "pnpm over npm" and its reverse all but identical.
"""

import re
from enum import Enum, auto

from holdover.text.sentences import lower
from holdover.text.stems import stem
from holdover.text.terms import is_unspaced, words
from holdover.text.word_lists import STANCE_FILLER, STANCE_NEGATIONS, STOP_WORDS, word_set

_SAME_SHARE, _OPPOSED_SHARE = 0.5, 0.6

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
_GATES = word_set("before after without until unless")
_LIMITS = word_set("except above below over under least most more may might sometimes")
_CHOOSING = word_set("use uses using prefer prefers favor favour choose pick with is be")
_CONDITIONS = word_set("when whenever while for in on if before after during")
_ASIDES = word_set("it its that they this which he she so as")
_FUNCTION_WORDS = STOP_WORDS | STANCE_NEGATIONS | _GATES | _LIMITS | word_set("a i s d m t")
_FILLER = frozenset(map(stem, STANCE_FILLER))
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "package dependency dep library lib",
        "folder directory dir",
        "delete remove erase",
        "ask confirm confirmation approval approve permission",
        "lint linter",
        "test suite",
        "doc docs documentation document",
        "short brief concise terse succinct",
        "answer reply response respond",
        "hint annotation annotate",
        "function method",
        "change edit modify touch alter",
        "config configuration setting",
        "trailer footer",
        "pr prs",
        "database db",
        "log logger",
        "error exception",
        *("2 two", "3 three", "4 four", "5 five", "6 six", "7 seven", "8 eight", "10 ten"),
    )
    for word in group.split()
}


class Relation(Enum):
    """What one statement is to another."""

    SAME = auto()
    OPPOSED = auto()
    DISTINCT = auto()  # alike but for one telling word
    UNRELATED = auto()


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
        is_refusal ^= sum(word in STANCE_NEGATIONS for word in clause) % 2 == 1
        gate = next((at for at, word in enumerate(clause) if word in _GATES), None)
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
        self.limits.update(_LIMITS.intersection(clause))
        side = self.refused if is_refusal else self.wanted
        terms = _terms(clause)
        choosing = next((at for at, word in enumerate(clause) if word in _CHOOSING), None)
        chosen = _terms(clause[choosing:]) if choosing is not None else terms[: len(terms) == 1]
        side.choice = side.choice or "".join(chosen[:1])
        side.listed.update(terms if "or" in clause[:3] else chosen[:1])
        side.terms += [term for term in dict.fromkeys(terms) if term not in side.terms]
        return is_refusal


def compare(one: Stance, other: Stance) -> Relation:
    """How two statements relate."""
    if one.terms.isdisjoint(other.terms):
        return Relation.UNRELATED
    crossed = ((one.wanted, other.refused), (one.refused, other.wanted))
    if any(_covers(a, b, _OPPOSED_SHARE) for a, b in crossed):
        return Relation.OPPOSED if one.limits == other.limits else Relation.DISTINCT
    if _chooses_otherwise(one, other):
        return Relation.OPPOSED
    pairs = [(one.wanted, other.wanted), (one.refused, other.refused)]
    pairs = [(a, b) for a, b in pairs if a.terms and b.terms]
    if any(_swapped(a, b) for a, b in pairs[:1]):
        return Relation.DISTINCT
    same_choices = len(pairs) == 2 and all(a.choice and a.choice == b.choice for a, b in pairs)
    if not (same_choices or any(_covers(a, b, _SAME_SHARE) for a, b in pairs[:1])):
        return Relation.UNRELATED
    if _reverses_order(one, other):
        return Relation.OPPOSED
    agree = one.limits == other.limits and _numbers(one) == _numbers(other)
    return Relation.SAME if agree else Relation.DISTINCT


def is_near(one: set[str], other: set[str]) -> bool:
    """Whether two statements share enough terms to be worth comparing."""
    return 0 < min(len(one), len(other)) <= 3 * len(one & other)


def term_of(word: str) -> str:
    """One term for a word's forms and plain synonyms, or '' for a word that claims nothing."""
    root = stem(word)
    return "" if root in _FILLER else _SYNONYMS.get(root, root)


def _covers(one: Side, other: Side, share: float) -> bool:
    """Whether one says all that the other does, and not much else."""
    small, large = sorted((set(one.terms), set(other.terms)), key=len)
    if not small or not small <= large:
        return False
    is_same_choice = not one.listed.isdisjoint(other.listed) and len(large) <= 4
    return is_same_choice or (len(small) >= share * len(large) and len(small) > 1) or small == large


def _swapped(one: Side, other: Side) -> tuple[str, str] | None:
    """The one term that each has in place of the other's."""
    only_one, only_other = set(one.terms) - set(other.terms), set(other.terms) - set(one.terms)
    if len(only_one) == len(only_other) == 1 and one.choice != other.choice:
        return only_one.pop(), only_other.pop()
    is_in_place = len(one.terms) == len(other.terms) > 1 and len(only_one) == 1
    return (only_one.pop(), only_other.pop()) if is_in_place and not one.choice else None


def _chooses_otherwise(one: Stance, other: Stance) -> bool:
    """Such as "use tabs to indent" and "use spaces to indent", or two values of one limit."""
    swap = _swapped(one.wanted, other.wanted)
    if not swap:
        return False
    is_choice = swap == (one.wanted.choice, other.wanted.choice)
    return is_choice or all(term[0].isdigit() for term in swap)


def _reverses_order(one: Stance, other: Stance) -> bool:
    return bool(one.order[0] & other.order[1] and one.order[1] & other.order[0])


def _numbers(stance: Stance) -> set[str]:
    return {term for term in stance.terms if term[0].isdigit()}


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause that makes a claim. A leading condition goes after its clause."""
    text = re.sub(_REASON, "", " ".join(lower(text).split()).rstrip(".!"))
    for pattern, replacement in _REPHRASED:
        text = re.sub(pattern, replacement, text)
    clauses: list[list[str]] = []
    condition: list[str] = []
    for clause in map(_words, re.split(_CLAUSE_END, text)):
        is_aside = clauses and clause and clause[0] in _ASIDES
        if is_aside or not _terms(clause):
            continue
        if clause[0] in _CONDITIONS and not (clauses or condition):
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
    distinctive = (w for w in clause if w not in _FUNCTION_WORDS)
    return [term for term in map(term_of, distinctive) if term]


def _goes_on_a_list(clauses: list[list[str]]) -> bool:
    """The "yarn" and the "bun or deno" of "never use npm, yarn, bun or deno"."""
    for clause in clauses:
        if not STANCE_NEGATIONS.isdisjoint(clause) or not _CHOOSING.isdisjoint(clause):
            return False
        if "or" in clause[:2]:
            return True
    return False
