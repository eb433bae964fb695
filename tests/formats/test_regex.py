import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from holdover.formats.regex import PatternRunner, fold
from holdover.formats.regex_analysis import needles_of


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


def test_a_plain_pattern_is_run_without_loading_the_regex_library(sandbox):
    law = "{id: a, rule: No., strength: hard, check: {forbid_command: {regex: 'push.*-f'}}}"
    sandbox.write(".holdover/constitution.yaml", f"laws: [{law}]")
    session = sandbox.session()
    session.start()
    broken = sandbox.write(sandbox.root / "broken" / "regex.py", "raise ImportError")
    session.env["PYTHONPATH"] = str(broken.parent)
    assert session.gate("Bash", command="git push -f").denial


@pytest.mark.parametrize(
    "pattern", [r"\p{Lu}olor", "(?:Colour){e<=1}", "[[:upper:]]olor", "[C&&x]olor", "C(?i)OLOR"]
)
def test_what_only_the_regex_library_understands_is_left_to_it(pattern):
    assert PatternRunner().search(pattern, [], "Color", ignore_case=False) == "Color"


def test_a_slow_pattern_is_given_up_outside_the_main_thread_too():
    runner = PatternRunner()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(runner.search, "(a|aa)+$", [], "a" * 80 + "!").result() is None
    assert runner.timed_out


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
    needles = needles_of(pattern)
    if needles and any(engine.search(pattern, text, re.IGNORECASE) for engine in (re, regex)):
        assert any(needle in fold(text) for needle in needles)
