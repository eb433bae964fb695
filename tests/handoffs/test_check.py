import pytest

from holdover.handoffs.check import check_file
from holdover.handoffs.outline import Outline
from holdover.handoffs.write import as_ledger

SHAPES = {
    "implementation": "## Summary|## Implementation|## Files Changed|## Testing|## Next Steps",
    "analysis": "## Analysis|## Findings|## Recommendations|## Next Steps",
    "reviewer": "## VERDICT: PASS|## Summary|## Issues Found|## What Was Done Well|## Next Steps",
    "exploration": "## EXPLORATION SUMMARY|## KEY FINDINGS|## ARCHITECTURE INSIGHTS"
    "|## RELEVANT FILES|## RECOMMENDATIONS",
    "planning": "**Goal:** a|**Architecture:** b|**Tech Stack:** c|**Global Prerequisites:** d"
    "|### Task 1: e",
}
LEDGERS = [
    "## Goal\nShip\n## State\n- Done:\n  - [x] Plan\n- Now: [->] Wire\n## Open Questions\n- Why?",
    "## Goal\nShip\n## State\n- [x] Plan\n- [→] Wire\n- [ ] Test\n## Open questions\n1. Why?",
    "Goal (incl. criteria):\n- Ship\n\nNow:\n- Wire\n\nOpen questions (if needed):\n- Why?",
    "— Goal:\n- Ship\n— State:\n- **Now**: Wire\n- open questions:\n  - Why?\n— Files:\n- a.py",
    as_ledger(
        {"task_summary": "Ship", "timestamp": "", "next_steps": ["Wire", "Test"]}
        | {"open_questions": ["Why?"]}
    ).replace("UNCONFIRMED: ", ""),
]


@pytest.mark.parametrize(("shape", "sections"), SHAPES.items())
def test_a_report_is_known_by_its_shape_and_each_missing_section_is_named(shape, sections):
    parts = sections.split("|")
    assert check_file("report.md", "\n\n".join(parts)) == (f"{shape} report", [])
    for part in parts:
        kind, (fault,) = check_file("report.md", "\n\n".join(p for p in parts if p != part))
        assert kind == f"{shape} report" and fault.is_error
        assert part.strip("#* ").partition(":")[0].removesuffix(" 1") in fault.cause


def test_a_verdict_must_be_one_of_the_three():
    text = SHAPES["reviewer"].replace("|", "\n").replace("PASS", "maybe")
    assert "NEEDS_DISCUSSION" in check_file("review.md", text)[1][0].cure


@pytest.mark.parametrize("text", LEDGERS)
def test_every_dialect_of_ledger_gives_its_goal_step_and_questions(text):
    found = [Outline(text).entries(part) for part in ("goal", "now", "questions")]
    assert found == [["Ship"], ["Wire"], ["Why?"]]
    assert check_file("CONTINUITY.md", text) == ("ledger", [])


def test_other_files_are_not_claimed():
    assert check_file("README.md", "# Tool\n## Summary\n## Testing") is None
    assert check_file("compose.yaml", "services: {}") is None
