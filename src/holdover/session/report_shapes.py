"""Checking that an agent's report has the sections of one of five formats."""

import re
from typing import NamedTuple

from holdover.formats.errors import ERROR, Fault
from holdover.formats.markdown import parse_sections
from holdover.text.markdown import plain_name

_HEADINGS = {
    "implementation": ("Summary", "Implementation", "Files Changed", "Testing", "Next Steps"),
    "analysis": ("Analysis", "Findings", "Recommendations", "Next Steps"),
    "reviewer": ("VERDICT", "Summary", "Issues Found", "What Was Done Well", "Next Steps"),
    "exploration": (
        *("EXPLORATION SUMMARY", "KEY FINDINGS", "ARCHITECTURE INSIGHTS"),
        *("RELEVANT FILES", "RECOMMENDATIONS"),
    ),
    "planning": ("Goal", "Architecture", "Tech Stack", "Global Prerequisites", "Task"),
}
_COMMON = {"summary", "next steps", "testing", "recommendations", "goal", "architecture", "task"}
_VERDICT = re.compile(r"(?im)^[#* ]*verdict\b[*: \n]*(.*)")
_BOLD_LABEL = re.compile(r"(?m)^[-> ]*\*\*([^*\n]{1,40})\*\*")


class ReportCheck(NamedTuple):
    """The format that a report comes closest to, and what it lacks."""

    shape: str
    faults: list[Fault]


def check_report(path: str, text: str) -> ReportCheck | None:
    """Check a text, or give None if it is no report."""
    headings = {plain_name(section.title.partition(":")[0]) for section in parse_sections(text)}
    if verdict := _VERDICT.search(text):
        headings.add("verdict")
    labels = headings | {plain_name(label) for label in _BOLD_LABEL.findall(text)}
    present = {
        shape: {name.lower() for name in names} & (labels if shape == "planning" else headings)
        for shape, names in _HEADINGS.items()
    }
    shape = max(present, key=lambda name: (len(present[name]), len(present[name] - _COMMON)))
    if len(present[shape]) < (2 if present[shape] - _COMMON else 3):
        return None
    missing = [name for name in _HEADINGS[shape] if name.lower() not in present[shape]]
    faults = [
        Fault(path, 1, ERROR, f"the section {name} is missing", f"add `{_written(shape, name)}`")
        for name in missing
    ]
    if shape == "reviewer" and verdict:
        faults += _check_verdict(path, text, verdict)
    return ReportCheck(shape, faults)


def _written(shape: str, name: str) -> str:
    if shape == "planning":
        return "### Task 1: …" if name == "Task" else f"**{name}:**"
    return "## VERDICT: PASS" if name == "VERDICT" else f"## {name}"


def _check_verdict(path: str, text: str, verdict: re.Match[str]) -> list[Fault]:
    if re.match(r"(?i)\W*(PASS|FAIL|NEEDS[_ ]DISCUSSION)\b", verdict[1]):
        return []
    line = text.count("\n", 0, verdict.start()) + 1
    cure = "write PASS, FAIL or NEEDS_DISCUSSION"
    return [Fault(path, line, ERROR, f"the verdict is {verdict[1][:40]!r}", cure)]
