import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from holdover.formats.errors import FormatError, has_error
from holdover.formats.files import read_text
from holdover.handoffs.migrate import migrate
from holdover.handoffs.read import read_handoff
from holdover.handoffs.schema import Handoff
from holdover.handoffs.write import as_yaml

ROOT = Path(__file__).parents[2]
TWO_DOCUMENTS = """\
---
session: exporter
date: 2026-01-10
status: partial
outcome: PARTIAL_PLUS
---

goal: Export invoices
now: Quote the fields
decisions:
  streaming: Invoices outgrow memory
next:
  - Add docs
  - Ask: which encoding
files:
  modified: [export.py]
bead: x1
"""
MARKDOWN = """\
---
date: 2026-01-10T08:00:00Z
session_name: exporter
git_commit: 0123456
topic: "CSV export"
status: complete
outcome: SUCCESS
---

# Handoff: CSV export

## TASK(S)
Export invoices.

## Learnings
### Key Decisions
- Stream rows

## Files Modified
- `src/export.py:10-40` - the writer

## 5. Action Items & Next Steps
1. Add docs
   for the format
"""
TEXT = st.text(st.characters(min_codepoint=1, codec="utf-8")) | st.sampled_from(
    ["no", "007", "1e3", "a: b", "- x", "---\n", "null", " a\n b\n"]
)
KEYS = st.text("abcxyz_ 1:", min_size=1, max_size=6)
DATA = st.recursive(
    TEXT | st.integers(-(10**15), 10**15) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
FOREIGN_KEYS = "now next decisions files blockers git date status outcome session tags mode Goal"


def test_two_document_yaml_is_read_in_any_of_its_shapes():
    handoff, faults, is_ours = read_handoff("a.yaml", TWO_DOCUMENTS)
    assert (faults, is_ours) == ([], False)
    assert (handoff.task_summary, handoff.outcome) == ("Export invoices", "PARTIAL_PLUS")
    assert handoff.next_steps == ["Add docs", "Ask: which encoding"]
    assert handoff.key_decisions == ["streaming: Invoices outgrow memory"]
    assert (handoff.files, handoff.extra["bead"]) == (["export.py"], "x1")


def test_markdown_is_read_by_its_headings_and_kept_whole():
    handoff = read_handoff("a.md", MARKDOWN).handoff
    assert (handoff.task_summary, handoff.commit) == ("Export invoices.", "0123456")
    assert (handoff.current_state, handoff.outcome) == ("complete", "SUCCEEDED")
    assert (handoff.key_decisions, handoff.files) == (["Stream rows"], ["src/export.py"])
    assert handoff.next_steps == ["Add docs for the format"]
    assert handoff.notes == MARKDOWN.split("---\n")[2].strip()


@pytest.mark.parametrize(("name", "text"), [("a.yaml", TWO_DOCUMENTS), ("a.md", MARKDOWN)])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, name, text):
    path = tmp_path / name
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_handoff(name, read_text(path)) == read_handoff(name, text)


def test_a_damaged_file_yields_the_rest_and_a_warning_with_its_line():
    damaged = TWO_DOCUMENTS.replace("now: Quote the fields", 'now: "Quote" the fields')
    handoff, faults, _ = read_handoff("a.yaml", damaged)
    assert handoff.next_steps[0] == "Add docs"
    assert [(fault.line, fault.severity) for fault in faults] == [(9, "warning")]


def test_an_ambiguous_date_is_kept_and_not_guessed():
    handoff, faults, _ = read_handoff("a.yaml", TWO_DOCUMENTS.replace("2026-01-10", "01/10/2026"))
    assert (handoff.timestamp, handoff.extra["date"]) == ("", "01/10/2026")
    assert [(fault.line, fault.severity) for fault in faults] == [(3, "warning")]


def test_our_own_format_is_held_to_its_schema():
    handoff, faults, _ = read_handoff("a.yaml", "task_summary: Export\ncurrent_state: tired\n")
    assert handoff.task_summary == "Export"
    assert has_error(faults) and faults[0].line == 2
    with pytest.raises(FormatError, match="no handoff"):
        read_handoff("a.yaml", "- just\n- a list\n")


def test_notes_may_follow_our_fields_as_markdown():
    text = "---\ntask_summary: Export\ncurrent_state: Testing\nnext_steps: Add docs\n---\n# Why\n"
    handoff, faults, _ = read_handoff("a.md", text)
    assert (handoff.notes, handoff.next_steps, faults) == ("# Why", ["Add docs"], [])


@given(summary=TEXT.filter(bool), steps=st.lists(TEXT), notes=TEXT, commit=TEXT, extra=DATA)
def test_what_is_written_reads_back_the_same(summary, steps, notes, commit, extra):
    handoff = Handoff(
        id="0" * 13, task_summary=summary, current_state="testing", next_steps=steps, notes=notes,
        commit=commit, extra={"kept": extra},
    )  # fmt: skip
    assert read_handoff("a.yaml", as_yaml(handoff.fields())) == (handoff, [], True)


@given(source=st.dictionaries(st.sampled_from(FOREIGN_KEYS.split()), DATA), body=st.text())
def test_migration_loses_no_field_and_leaves_the_original(
    workspace, tmp_path_factory, source, body
):
    folder = tmp_path_factory.mktemp("migration")
    source["goal"] = "Export invoices"
    body = "".join(letter for letter in body if letter not in "\r\0")
    text = f"---\n{json.dumps(source, indent=1)}\n---\n# Notes\n{body}"
    original = folder / "old.md"
    original.write_text(text, encoding="utf-8")
    (conversion,) = migrate(workspace, [str(original)], str(folder / "new"), dry_run=False)
    written = YAML(typ="safe").load(Path(conversion.target))
    kept = written.get("extra", {})
    assert all(
        kept[key] == value if key in kept else value in written.values()
        for key, value in source.items()
    )
    assert written["notes"] == f"# Notes\n{body}".strip("\n")
    assert original.read_text(encoding="utf-8") == text
    again = read_handoff(conversion.target, read_text(conversion.target))
    assert again == (read_handoff(str(original), text).handoff, [], True)


def test_the_published_schema_is_that_of_the_model():
    published = json.loads((ROOT / "docs" / "handoff.schema.json").read_text("utf-8"))
    assert published == {"$schema": published["$schema"], **Handoff.model_json_schema()}


def test_the_manuals_example_is_a_faultless_handoff():
    example = (ROOT / "docs" / "handoffs.md").read_text("utf-8").split("```yaml\n")[1]
    assert read_handoff("a.yaml", example.partition("```")[0])[1:] == ([], True)
