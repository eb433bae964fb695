import pytest

from holdover.formats.front_matter import parse_front_matter


@pytest.mark.parametrize(
    ("text", "name_line", "warnings"),
    [
        ("---\nname: a\n---\nBody", 2, 0),
        ("\n--- \nname: a\n...\nBody", 3, 0),
        ("<!-- licence -->\n---\nname: a\n---\nBody", 3, 1),
        ("---\nname: a\n\nBody", 2, 1),
    ],
)
def test_the_header_is_found_with_its_lines(text, name_line, warnings):
    header, body, body_line = parse_front_matter(text, "f")
    assert (header.data, body.strip()) == ({"name": "a"}, "Body")
    assert (header.line(("name",)), len(header.faults)) == (name_line, warnings)
    assert text.split("\n")[body_line - 1 :] == body.split("\n")


@pytest.mark.parametrize("text", ["# Title\n---\na: 1\n---\n", "---\nJust prose\n---\nMore"])
def test_rules_in_a_page_are_not_a_header(text):
    page = parse_front_matter(text, "f")
    assert (page.header.data, page.body) == ({}, text)
