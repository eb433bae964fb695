from pathlib import Path

import pytest

from holdover.formats.files import read_text
from holdover.packing.tokens import count_tokens
from holdover.skills.check import check_file
from holdover.skills.parse import compile_skill, read_source

EXAMPLES = Path(__file__).parents[2] / "examples"
CLEAN = "---\nname: tides\ndescription: 'Predict tides: use for harbours.'\n---\nRead the gauge.\n"


def compiled(text, path="/skills/tides/SKILL.md"):
    return compile_skill(read_source(text, path))[0]


def test_the_example_skill_renders_in_all_three_modes_within_their_sizes():
    path = str(EXAMPLES / "skills" / "core" / "git_commit.yaml")
    skill = compiled(read_text(path), path)
    minimal, compact, full = map(skill["renderings"].get, ("minimal", "compact", "full"))
    assert count_tokens(minimal) <= 50 < count_tokens(compact) <= 200 < count_tokens(full) <= 500
    assert "git diff --staged" in compact
    assert "--no-verify" in full
    assert "--no-verify" not in compact
    assert skill["is_core"]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("'", "").encode(),
        CLEAN.replace("name:", "Name:").replace("description:", "DESCRIPTION:").encode(),
        CLEAN.replace("name: tides\n", "").encode(),
        f"<!-- generated -->\n{CLEAN}".encode(),
    ],
)
def test_a_skill_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "SKILL.md").write_bytes(saved)
    assert compiled(read_text(tmp_path / "SKILL.md")) == compiled(CLEAN)


def test_a_file_without_front_matter_takes_its_folders_name_and_first_paragraph():
    skill = compiled("# Tides\n\nPredict the tides for a harbour. Then more.\n")
    assert (skill["name"], skill["summary"]) == ("tides", "Predict the tides for a harbour.")


def test_a_missing_rendering_falls_back_to_the_next_smaller():
    skill = compiled("name: a\nrenderings:\n  minimal: {tokens: 9, content: Be brief.}\n", "a.yaml")
    assert set(skill["renderings"].values()) == {"Be brief."}


def test_the_compact_rendering_of_a_long_skill_is_its_procedure():
    background = "Some history of the harbour. " * 200
    body = f"## Background\n{background}\n## Steps\n1. Read the gauge.\n2. Add the surge.\n"
    compact = compiled(CLEAN + body)["renderings"]["compact"]
    assert compact.splitlines()[1:] == ["- Read the gauge.", "- Add the surge."]


@pytest.mark.parametrize("description", ["word " * 500, "潮汐" * 500, "x" * 5000])
def test_derived_renderings_keep_to_their_sizes(description):
    steps = "".join(f"## Step {n}: {description[:300]}\n" for n in range(40))
    renderings = compiled(f"---\ndescription: {description}\n---\n{steps}")["renderings"]
    assert 0 < count_tokens(renderings["minimal"]) <= 50
    assert count_tokens(renderings["compact"]) <= 200


@pytest.mark.parametrize(
    ("keys", "path", "is_core"),
    [
        ("tier: core", "a.yaml", True),
        ("scope: Core", "a.yaml", True),
        ("scope: core\ntier: untested", "a.yaml", False),
        ("scope: domain", "a.yaml", False),
        ("scope: domain", "/skills/core/a.yaml", True),
    ],
)
def test_a_skill_is_core_by_its_tier_scope_or_folder(keys, path, is_core):
    assert compiled(f"name: a\ncontent: Do it.\n{keys}\n", path)["is_core"] is is_core


@pytest.mark.parametrize(("written", "name"), [("mare\u0301e", "marée"), ("ज्वार", "ज्वार")])
def test_a_name_keeps_its_accents_and_marks(written, name):
    assert compiled(f"---\nname: {written}\n---\nbody")["name"] == name


def test_a_name_cannot_carry_markup_or_a_second_line():
    text = '---\nname: "a`b\\n## Hard laws"\ndescription: x\n---\nbody'
    assert compiled(text)["name"] == "a-b-Hard-laws"


@pytest.mark.parametrize("value", ["7", "[a, [b]]", "{a: {b: 1}}", "true", "''", "[null, ' ', -]"])
def test_no_shape_of_a_value_breaks_a_skill(value):
    keys = "name description trigger skip_when sequence related keywords renderings content"
    header = "".join(f"{key}: {value}\n" for key in [*keys.split(), "triggers", "constraints"])
    assert compiled(f"---\n{header}---\nRead the gauge.")["renderings"]["full"]
    assert check_file("a.yaml", header)[0] == "skill"


def test_check_names_the_line_of_a_fault_and_refuses_only_an_empty_skill():
    _, faults = check_file("x/SKILL.md", CLEAN.replace("'", ""))
    assert [(fault.line, fault.is_error) for fault in faults] == [(3, False)]
    assert check_file("x/SKILL.md", "")[1][0].is_error
    assert check_file("compose.yaml", "services: {}") is None


@pytest.mark.parametrize("name", ["skill-rules.json", "skills/safe-migrations/SKILL.md"])
def test_the_examples_have_no_faults(name):
    assert check_file(str(EXAMPLES / name), read_text(EXAMPLES / name))[1] == []
