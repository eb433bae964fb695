import pytest

from holdover.formats.errors import FormatError
from holdover.formats.json_reader import parse_json


def test_every_value_has_its_line():
    document = parse_json('{"a": {},\n "b": [\n  1,\n  {"c,": "]"}\n ],\n "d": 2}', "f")
    places = [("a",), ("b", 0), ("b", 1, "c,"), ("d",)]
    assert [document.line(place) for place in places] == [1, 3, 4, 6]


def test_comments_and_trailing_commas_pass_with_warnings():
    document = parse_json('{\n// note\n"url": "http://x/*,]",\n}', "f")
    assert document.data == {"url": "http://x/*,]"}
    assert [fault.line for fault in document.faults] == [2, 3]


def test_broken_json_is_refused_with_its_line():
    with pytest.raises(FormatError, match="f:3: it is not valid JSON"):
        parse_json('{"a": 1\n}\n"b": 2}', "f")


@pytest.mark.parametrize("depth", [51, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(FormatError, match="50 levels"):
        parse_json("[" * depth + "]" * depth, "f")
