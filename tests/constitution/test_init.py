import re

import pytest

from holdover.constitution.compile import read_constitution
from holdover.constitution.init import draft, read_instructions, starter

SPEC_KIT = """\
<!--
Report: templates MUST be synced.
-->
# Shop Constitution

The shop sells hats.

## Core Principles

### I. Tests First (NON-NEGOTIABLE)

- **Red first:** a test fails before the code exists

**Rationale**: It proves the test.

### II. Simplicity

Modules should stay small, like `src/**/*.py`.

## Avoid

- Global state

## Layout

- `web/` holds the pages

Always format with:

```
make fmt
```
"""


def laws_from(text, file="/repo/CLAUDE.md"):
    constitution, faults = read_constitution(
        draft("Shop", [read_instructions(text, file)], "/repo"), "draft"
    )
    assert faults == []
    return constitution.laws


def test_a_draft_has_the_rules_and_not_the_descriptions_or_comments():
    assert [(law.id, law.strength, law.rule) for law in laws_from(SPEC_KIT)] == [
        ("tests-first.1", "hard", "Red first: a test fails before the code exists"),
        ("simplicity.1", "soft", "Modules should stay small, like `src/**/*.py`."),
        ("avoid.1", "soft", "Avoid: Global state"),
        ("layout.1", "hard", "Always format with: `make fmt`"),
    ]


def test_a_drafted_law_names_its_line_and_reason_and_denies_nothing():
    law = laws_from(SPEC_KIT)[0]
    assert (law.provenance, law.rationale) == (["CLAUDE.md:12"], "It proves the test.")
    assert law.check is None


@pytest.mark.parametrize(
    ("rule", "strength"),
    [
        ("Never commit keys.", "hard"),
        ("don't log tokens", "hard"),
        ("Tests must pass.", "hard"),
        ("You SHOULD keep functions short.", "soft"),
        ("PREFER `must` helpers.", "soft"),
        ("Use tabs, though you do not always have to.", "soft"),
    ],
)
def test_strength_follows_the_wording_and_not_the_capitals(rule, strength):
    assert laws_from(f"# What you MUST know\n\n- {rule}\n")[0].strength == strength


def test_a_heading_is_not_a_rule():
    text = "- [Use cases](#use)\n\n**Test Structure**\n\n**Must have**\n\n**Never commit keys**\n"
    assert [law.rule for law in laws_from(text)] == ["Never commit keys"]


def test_a_list_stays_with_its_lead_in():
    (law,) = laws_from("Never commit:\n\n- keys\n- build output\n")
    assert law.rule == "Never commit: keys; build output"


def test_a_cursor_rule_keeps_its_globs():
    text = "---\nglobs: *.{ts,tsx},Makefile\nalwaysApply: false\n---\n- Use named exports\n"
    assert laws_from(text)[0].applies_to == ["*.{ts,tsx}", "**/Makefile"]
    assert laws_from(text.replace("false", "true"))[0].applies_to == []
    assert read_instructions(text, "a.mdc").faults == []


def test_rules_in_another_language_are_kept():
    assert [law.rule for law in laws_from("# Regeln\n- Kein Force-Push\n")] == ["Kein Force-Push"]


def test_an_import_that_is_not_followed_is_reported():
    faults = read_instructions("- Use tabs\n\n@AGENTS.md\n", "CLAUDE.md").faults
    assert [(fault.line, "@AGENTS.md" in fault.cause) for fault in faults] == [(3, True)]


def test_the_starter_has_no_laws_until_its_examples_are_uncommented():
    text = starter('My: "app"')
    constitution, faults = read_constitution(text, "starter")
    assert (constitution.name, constitution.laws, faults) == ('My: "app"', [], [])
    constitution, faults = read_constitution(re.sub(r"(?m)^#(?=  |$)", "", text), "starter")
    assert (len(constitution.laws), faults) == (4, [])
