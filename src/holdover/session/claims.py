"""Claims: the lines of a report that cite a file or a test, and the mark on each."""

import re
from enum import StrEnum
from typing import NamedTuple

from holdover.text.word_lists import word_set

_LONGEST_LINE = 2_000
_NAMED_MARK = r"[\[(*]*(?:[✓✔✅?✗✘❌]\ufe0f? ?)?\b(VERIFIED|INFERRED|UNCERTAIN)\b[\])*:]*"
_BARE_MARK = r"\[?[✓✔✗✘]\ufe0f?\]?|^[-*\d.) |]*?(?:\[\?\]|\?(?= ))"
_PATH = r"(?<![\w/\\.:-])(?:[A-Za-z]:)?[\w@~./\\-]*[\w-]\.([A-Za-z]\w{0,9})\b(?![/(-]|\.\w)"
_ENDINGS = word_set(
    """c cc cfg clj conf cpp cs csproj css csv dart ex exs erl go gradle h hpp hs html ini java js
    json jsx kt lock lua m md mjs cjs php pl proto py pyi r rb rs rst scala scss sh sql svelte swift
    tf toml ts tsx txt vue xml yaml yml zig"""
)
_PRODUCTS = ("node.js", "next.js", "vue.js", "react.js", "express.js", "three.js", "d3.js")
_TESTS = r"\b(?:tests?|specs?|suite|build|lint(?:er|ing)?|pytest|jest)\b|\btest_\w+|\bTest[A-Z]\w+"
_FAILS = r"\b(?:not|n't|never|no longer) (?:\w+ )?pass|(?<!no )(?<!0 )\b(?:fail(?:s|ed|ing)?|red)\b"
_PASSES = r"\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|clean)\b"


class Grade(StrEnum):
    """How well a claim is supported, from the weakest."""

    UNCERTAIN = "UNCERTAIN"
    INFERRED = "INFERRED"
    VERIFIED = "VERIFIED"


SYMBOLS = {Grade.VERIFIED: "✓", Grade.INFERRED: "?", Grade.UNCERTAIN: "✗"}


class MarkedLine(NamedTuple):
    """A line's words, and the grade that its author gave it."""

    text: str
    grade: Grade | None


class Claim:
    """One line. `claimed` is its author's own mark, and `grade` is what the evidence allows."""

    grade = Grade.UNCERTAIN
    reason = ""

    def __init__(self, line: int, written: str) -> None:
        self.line = line
        self.text, self.claimed = parse_mark(written)
        self.files = _files_in(self.text)
        self.tests = re.findall(r"\btest_\w+\b(?!\.\w)|\bTest[A-Z]\w+\b(?!\.\w)", self.text)
        self.result = _result_in(self.text)  # 'passed' or 'failed' if it speaks of a test's result

    @property
    def is_downgraded(self) -> bool:
        """Whether its author marked it as verified without evidence."""
        return self.claimed == Grade.VERIFIED and self.grade != Grade.VERIFIED

    def as_json(self) -> dict[str, object]:
        """The fields, for JSON."""
        return {
            "line": self.line, "text": self.text, "grade": self.grade,
            "claimed": self.claimed or "", "reason": self.reason,
        }  # fmt: skip

    def __str__(self) -> str:
        reason = "marked ✓, but " * self.is_downgraded + self.reason
        return f"{SYMBOLS[self.grade]} {self.grade} line {self.line}: {self.text} ({reason})"


def claims_in(report: str) -> list[Claim]:
    """The lines outside code blocks that cite something, or that are marked as verified."""
    claims, in_code = [], False
    for number, line in enumerate(report.split("\n"), 1):
        in_code ^= line.lstrip().startswith("```")
        if not in_code and line.strip() and not line.lstrip().startswith(("```", "#")):
            claim = Claim(number, line)
            if claim.files or claim.result or (claim.claimed == Grade.VERIFIED and claim.text):
                claims.append(claim)
    return claims


def parse_mark(line: str) -> MarkedLine:
    """Take the bullet and the mark off a line."""
    line, claimed = line[:_LONGEST_LINE], None
    if mark := re.search(_NAMED_MARK, line):
        claimed = Grade(mark[1])
    elif mark := re.search(_BARE_MARK, line):
        sign = mark[0].replace("✔", "✓")
        claimed = next((grade for grade in Grade if SYMBOLS[grade] in sign), Grade.UNCERTAIN)
    if mark:
        line = f"{line[: mark.start()]} {line[mark.end() :]}"
    return MarkedLine(" ".join(re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s", "", line).split()), claimed)


def _files_in(text: str) -> list[str]:
    text = re.sub(r"\w+://\S+", "", text) if "://" in text else text
    return list(dict.fromkeys(
        found[0] for found in re.finditer(_PATH, text)
        if (found[1].lower() in _ENDINGS or "/" in found[0]) and found[0].lower() not in _PRODUCTS
    ))  # fmt: skip


def _result_in(text: str) -> str:
    lowered = text.lower()
    if not re.search(_TESTS, text) and not re.search(_TESTS, lowered):
        return ""
    if re.search(r"\b(?:should|would|will|make sure|ensure|until|if)\b", lowered):
        return ""  # advice, not a finding
    return "failed" if re.search(_FAILS, lowered) else "passed" * bool(re.search(_PASSES, lowered))
