import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdover.formats.errors import FormatError
from holdover.formats.time_limit import TimeLimit
from holdover.formats.yaml import parse_yaml


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Use when: tests fail", "Use when: tests fail"),
        ("@Observable state", "@Observable state"),
        ("`tool` for builds", "`tool` for builds"),
        ("**/*.ts", "**/*.ts"),
        ("**Bold** start", "**Bold** start"),
        ("[Beta] does things", "[Beta] does things"),
        ("[file] [mode]", "[file] [mode]"),
        ("[@scope/a, *.{ts,js}]", ["@scope/a", "*.{ts,js}"]),
        ("[ui, brand", ["ui", "brand"]),
        ('"say "hello" twice"', 'say "hello" twice'),
        ('"quoted" and more', '"quoted" and more'),
        ('"never closed', "never closed"),
        (r'"0\.5"', r"0\.5"),
        ("starts here\nand runs on", "starts here and runs on"),
        (">-\n    deep\n  shallow", "deep shallow"),
    ],
)
def test_a_value_that_is_not_yaml_is_read_as_meant_with_a_warning(written, meant):
    document = parse_yaml(f'first: 1\nvalue: {written}\nlast: "2"\n', "f")
    assert document.data == {"first": 1, "value": meant, "last": "2"}
    assert [(fault.line, fault.severity) for fault in document.faults] == [(2, "warning")]


@pytest.mark.parametrize("text", ["a: 1\nb\n  c: 2\n", "a: 1\nb:\n\tc: 2\n"])
def test_a_forgotten_colon_and_tabs_are_understood(text):
    assert parse_yaml(text, "f").data == {"a": 1, "b": {"c": 2}}


def test_a_line_that_cannot_be_understood_is_an_error_and_the_rest_is_read():
    document = parse_yaml("a:\n    b: 1\n  c: 2\nd: 3\n", "f")
    assert document.data == {"a": {"b": 1}, "d": 3}
    assert [(fault.line, fault.severity) for fault in document.faults] == [(3, "error")]


def test_several_documents_are_merged_and_keep_their_lines():
    document = parse_yaml("---\na: 1\n---\nb:\n  - x\n  - y\n", "f")
    assert document.data == {"a": 1, "b": ["x", "y"]}
    assert document.line(("b", 1, "absent")) == 6


def test_dates_and_versions_stay_as_written():
    data = parse_yaml("a: 2026-02-15\nb: 1.10\nc: no\nd: 0.5\ne: True\n", "f").data
    assert data == {"a": "2026-02-15", "b": "1.10", "c": "no", "d": 0.5, "e": True}


def test_aliases_and_merge_keys_work():
    assert parse_yaml("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\n", "f").data["b"] == {"p": 1, "q": 3}


def test_an_alias_bomb_is_refused():
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    with pytest.raises(FormatError, match="aliases expand"):
        parse_yaml("\n".join(["a0: &a0 x", *levels]), "f")


def test_reading_stops_when_its_allowance_is_spent():
    with pytest.raises(TimeoutError):
        parse_yaml("a: 1", "f", allowance=TimeLimit(-1))


def test_deep_nesting_is_refused():
    with pytest.raises(FormatError, match="50 levels"):
        parse_yaml("[" * 60 + "]" * 60, "f")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"ab:-[]{}'\"*&!|>#%?,\\\t\n ", ": ", "- ", "---\n", "\n  "])))
def test_any_text_gives_plain_data(pieces):
    data = parse_yaml("".join(pieces), "f").data
    assert json.loads(json.dumps(data)) == data
