"""A sound sample of each kind of file that people write for Holdover to read."""

from pathlib import Path

from tests.handoffs.test_read import MARKDOWN, TWO_DOCUMENTS

EXAMPLES = Path(__file__).parents[2] / "examples"
LAW = "laws:\n- {id: a, rule: Never shout., strength: hard, check: {forbid_command: [shout]}}\n"
SKILL = """\
---
name: tides
description: Predict tides. Use for harbours.
globs: ["*.py"]
metadata:
  version: 1
---
## Steps
1. Read the gauge.
"""
HANDOFF = """\
timestamp: "2026-03-02T17:40:00Z"
tags: [invoices]
task_summary: Add the tides export.
current_state: implementing
outcome: PARTIAL_MINUS
instructions: [Never push.]
next_steps:
  - Escape semicolons
files: [src/export.py]
branch: main
commit: 1a2b3c4d5e6f
verification:
  status: verified
  evidence:
    - type: test_passed
      description: pytest
"""
LEDGER = "# Session: a\nUpdated: 2026-01-10\n## Goal\nShip\n## State\n- [x] Plan\n- Now: Wire\n"
REPORT = "## VERDICT: PASS\n## Summary\n✓ `pytest` passes\n## Issues Found\n- a.py:3 is wrong\n"
CONFIG = """\
[budget]
start = 900
prompt = 900
restore = 900
[journal]
exclude = ["~/private"]
[retention]
tool_output_days = 30
memory_days = 90
open_thread_days = 30
[artifacts]
folders = ["notes"]
[routing]
load_above = 0.5
max_skills = 2
[warnings]
compaction_point = 100000
[search]
commits = 100
"""


def example(pattern):
    return min(EXAMPLES.rglob(pattern)).read_text(encoding="utf-8")


FILES = {
    ".holdover/constitution.yaml": example("constitution.yaml"),
    ".holdover/skill-rules.json": example("skill-rules.json"),
    ".holdover/skills/commit.yaml": example("git_commit.yaml"),
    ".holdover/skills/tides/SKILL.md": SKILL,
    ".holdover/handoffs/ours.yaml": HANDOFF,
    "thoughts/handoffs/two.yaml": TWO_DOCUMENTS,
    "docs/handoffs/page.md": MARKDOWN,
    "thoughts/ledgers/CONTINUITY-a.md": LEDGER,
    "review.md": REPORT,
}
PAGES = [SKILL, MARKDOWN]
