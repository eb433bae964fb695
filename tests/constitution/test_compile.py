import pytest

from holdover.constitution.compile import read_constitution
from holdover.formats.errors import has_error

CLEAN = """\
laws:
  - id: trailer
    rule: "Commits: no trailer."
    strength: hard
    applies_to: ["*.py", git]
    check:
      forbid_command: ["Co-Authored-By:"]
"""


def read(text):
    return read_constitution(text, "c.yaml")


@pytest.mark.parametrize(
    ("clean", "loose"),
    [
        ('"Commits: no trailer."', "Commits: no trailer."),
        ("strength: hard", "Strength: HARD"),
        ('["*.py", git]', "[*.py, git]"),
        ('["*.py", git]', "*.py, git"),
        ("applies_to", "appliesTo"),
        ("forbid_command", "forbid-command"),
        ('["Co-Authored-By:"]', "\n        - Co-Authored-By:"),
        ('["Co-Authored-By:"]', '"Co-Authored-By:"'),
        ("    check:", "    rationale:\n    check:"),
        ("    strength: hard", "\xa0\xa0\xa0\xa0strength:\xa0hard"),
        ('"Co-Authored-By:"', "“Co-Authored-By:”"),
        (CLEAN, f"```yaml\n{CLEAN}```\n"),
        ("laws:", "---\nversion:\n---\nlaws:"),
    ],
)
def test_a_loosely_written_file_means_the_same(clean, loose):
    constitution, faults = read(CLEAN.replace(clean, loose))
    assert constitution == read(CLEAN)[0]
    assert not has_error(faults)


@pytest.mark.parametrize(
    ("good", "bad", "line", "words"),
    [
        ("strength: hard", "strength: firm", 4, "'hard' or 'soft'"),
        ("    strength: hard\n", "", 2, "strength` is missing"),
        ("check:", "checks:", 6, "would enforce nothing"),
        ("      forbid_command", "    forbid_command", 7, "would enforce nothing"),
        ("forbid_command", "forbid_comand", 7, "not a known key"),
        ('["Co-Authored-By:"]', "{regex: '(open'}", 7, "not a regular expression"),
        ('["Co-Authored-By:"]', "{pattern: a+}", 7, "not a known key"),
        ('["Co-Authored-By:"]', '[""]', 7, "is empty"),
        ('["Co-Authored-By:"]\n', '["Co-Authored-By:"]\n}{ stray\n', 7, "not valid YAML"),
        ('["Co-Authored-By:"]', '["Co-Authored-By:"],', 7, "does not end with"),
        ('["Co-Authored-By:"]', '["eval("],', 7, "does not end with"),
        ("    check:", "    id: forgot-the-dash\n    check:", 6, "given twice"),
        ("laws:", "law:", 1, "no `laws` key"),
        (CLEAN, "laws: [unclosed\n", 1, "laws[0]"),
        (CLEAN, "", 1, "no `laws` key"),
    ],
)
def test_a_slip_that_could_lift_a_law_is_an_error_at_its_line(good, bad, line, words):
    error = next(fault for fault in read(CLEAN.replace(good, bad))[1] if fault.is_error)
    assert error.line == line
    assert words in str(error)


@pytest.mark.parametrize(
    ("addition", "words"),
    [
        ("    enforce: {command: make lint}", "never runs a command"),
        ("    rationale: The colour is #8B5CF6", "drops the text"),
        ("    rational: Why", "write `rationale`"),
        ("  - {id: trailer, rule: Other, strength: soft}", "both apply"),
        ("  - {id: b, rule: Other, strength: soft, applies_to: src/api}", "./src/api"),
        ("workflows: [review]", "shown as a note"),
    ],
)
def test_what_may_surprise_the_author_is_a_warning(addition, words):
    (fault,) = read(CLEAN + addition)[1]
    assert (fault.line, fault.severity) == (8, "warning")
    assert words in str(fault)


def test_one_bad_part_does_not_hide_the_good_laws():
    constitution, faults = read(CLEAN + "  - id: empty\nconflict_policy: 7\n")
    assert [law.id for law in constitution.laws] == ["trailer"]
    assert {fault.line for fault in faults} == {8, 9}
