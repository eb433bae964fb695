import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from holdover.formats.pattern_analysis import needles_of
from holdover.formats.patterns import PatternRunner


@pytest.mark.parametrize(
    ("pattern", "needles"),
    [
        (r"git\s+push.*--Force", ["--force"]),
        (r"\b(create|add)\b.*?(route|endpoint)", ["endpoint", "route"]),
        ("push|pull", ["pull", "push"]),
        ("(word)?x*", []),
        ("(?:colour){e<=1}", []),
    ],
)
def test_needles_are_text_that_every_match_needs(pattern, needles):
    assert needles_of(pattern) == needles


@pytest.mark.parametrize(
    "pattern",
    [
        "(open",
        "((a{999}){999}){999}",
        r"\p{L}{99999999}",
        "(?x)a{9 9 9 9 9 9}",
        "(" * 30 + "a" + ")+" * 30,
    ],
)
def test_a_pattern_that_cannot_be_run_safely_is_refused(pattern):
    with pytest.raises(ValueError, match="; "):
        needles_of(pattern)


def test_a_pattern_that_would_run_for_minutes_is_given_up_and_the_next_still_runs():
    runner = PatternRunner(seconds=5)
    assert runner.search("(a|aa)+$", ["a"], "a" * 80 + "!") is None
    assert runner.search("B+", ["b"], "abba") == "bb"
    assert runner.timed_out == ["(a|aa)+$"]


PATTERNS = st.recursive(
    st.sampled_from(["a", "ab", "B", "c", ".", "[ab]", r"\b", "(?!a)", "i", "İ"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}{}", "{}|{}", "({})?{}", "({})+{}", "({}|{})"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(PATTERNS, st.text("abcAB Iİı", max_size=8))
def test_needles_never_hide_a_match(pattern, text):
    found = PatternRunner().search(pattern, needles_of(pattern), text)
    assert (found is not None) == bool(regex.search(pattern, text, regex.IGNORECASE))
