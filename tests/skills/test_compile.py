import pytest

from holdover.formats.files import read_text
from holdover.skills.check import check_file
from holdover.skills.compile import write_renderings
from holdover.skills.parse import read_source
from holdover.skills.renderings import renderings_of
from holdover.store.errors import HoldoverError

YAML = """\
# Keep me.
name: tides
description: Predict the tides.
renderings:
  minimal:  # and me
    tokens: 999
    content: My own words.

# And me too.
content:
  steps: [Read the gauge, Add the surge]
"""
MARKDOWN = "---\nname: tides\ndescription: Predict the tides.\n---\nRead the gauge.\n"


def faults(path):
    return [fault.cause for fault in check_file(str(path), read_text(path))[1]]


@pytest.mark.parametrize(("name", "text"), [("a.yaml", YAML), ("SKILL.md", MARKDOWN)])
def test_renderings_go_stale_with_the_content_until_compiled_again(tmp_path, name, text):
    path = tmp_path / name
    path.write_text(text, "utf-8")
    assert [write_renderings(str(path)), write_renderings(str(path))] == [True, False]
    assert faults(path) == []
    head, _, tail = read_text(path).rpartition("Read the gauge")
    path.write_text(f"{head}Watch the moon{tail}", "utf-8")
    assert any("compact rendering is stale" in cause for cause in faults(path))
    assert "Watch the moon" in renderings_of(read_source(read_text(path), name))["compact"]
    write_renderings(str(path))
    assert faults(path) == []
    assert "Read the gauge" not in read_text(path)


def test_a_skill_that_is_not_utf8_is_refused_and_left_alone(tmp_path):
    path, content = tmp_path / "a.yaml", b"# caf\xe9\n" + YAML.encode()
    path.write_bytes(content)
    with pytest.raises(HoldoverError, match=r"a\.yaml:1: it is not UTF-8"):
        write_renderings(str(path))
    assert path.read_bytes() == content


def test_compiling_keeps_comments_line_ends_a_bom_and_the_authors_words(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_bytes(b"\xef\xbb\xbf# caf\xc3\xa9\r\n" + YAML.replace("\n", "\r\n").encode())
    write_renderings(str(path))
    saved = path.read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf# caf\xc3\xa9\r\n# Keep me.")
    assert saved.count(b"\n") == saved.count(b"\r\n")
    assert all(kept in saved for kept in (b"# and me", b"# And me too.", b"My own words."))
    assert b"999" not in saved


@pytest.mark.parametrize(
    "text",
    ["\ufeff# Tides\n\nRead it.\n", f"<!-- Mine. -->\n{MARKDOWN}", "---\nname: a\n\nRead it.\n"],
    ids=["none", "below a comment", "not closed"],
)
def test_a_skill_is_compiled_whatever_its_front_matter(tmp_path, text):
    path = tmp_path / "SKILL.md"
    path.write_text(text, "utf-8")
    before = read_source(read_text(path), str(path))
    assert [write_renderings(str(path)), write_renderings(str(path))] == [True, False]
    after = read_source(read_text(path), str(path))
    assert (after.name, after.body) == (before.name, before.body)
    assert after.document.data["renderings"]["minimal"]["compiled"]
    assert path.read_text("utf-8")[0] == text[0]


def test_a_stray_carriage_return_is_kept(tmp_path):
    path = tmp_path / "SKILL.md"
    path.write_bytes(MARKDOWN.replace("\n", "\r\n").encode() + b"\r\r\nThen wait.")
    assert write_renderings(str(path))
    assert path.read_bytes().endswith(b"gauge.\r\n\r\r\nThen wait.")


def test_a_file_with_no_room_for_renderings_is_left_alone(tmp_path):
    name, text = "a.yaml", "{content: Do.}"
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(HoldoverError, match="left alone"):
        write_renderings(str(tmp_path / name))
    assert read_text(tmp_path / name) == text
