from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdover.text.stance import Relation, Stance, compare

IDEAS = [
    [
        "Always use pnpm instead of npm.",
        "No, use pnpm, not npm.",
        "I prefer pnpm over npm for installing packages.",
        "Don't use npm here, we use pnpm because it is faster.",
        "From now on install dependencies with pnpm rather than npm",
    ],
    [
        "Never add Co-Authored-By trailers to commits.",
        "Don't put a Co-Authored-By line in commit messages.",
        "Leave the Co-Authored-By trailer out of commits.",
    ],
    [
        "Always run the linter before committing.",
        "Before every commit, run lint.",
        "Don't commit without running the linter.",
        "Only commit after linting.",
    ],
    [
        "Use tabs for indentation.",
        "Indent with tabs, never spaces.",
        "I prefer tabs over spaces.",
    ],
    [
        "Never push directly to main.",
        "I told you, don't push to the main branch!",
        "Stop pushing to main.",
    ],
    [
        "Always add type hints to new functions.",
        "Every function must have type annotations.",
        "Don't forget to put type hints on functions.",
    ],
    ["Always use 4 spaces for alignment.", "Align with four spaces, please."],
    ["Keep your answers short.", "I want concise replies.", "Always respond briefly."],
    ["Ask me before deleting files.", "Never remove a file without my approval."],
]
OPPOSITES = [
    ("Prefer pnpm over npm.", "Prefer npm over pnpm."),
    ("Use tabs for indentation.", "Use spaces for indentation."),
    ("Always squash commits.", "Never squash commits."),
    ("Always use semicolons.", "Omit semicolons."),
    ("Always use pnpm.", "Switch from pnpm to bun."),
    ("Use pnpm, not npm.", "Use yarn, not npm."),
    ("Lint before committing.", "Lint after committing."),
    ("The retry budget is 7.", "The retry budget is 3."),
    ("Use yarn.", "Never use npm, yarn or bun."),
    ("Always run the tests before pushing.", "Don't run the tests before pushing."),
    ("Never skip the tests.", "Skip the tests."),
    ("Usa siempre pnpm.", "Nunca usa siempre pnpm."),
]
DIFFERENT = [
    ("Write commit messages in English.", "Write commit messages in French."),
    ("Never push to main.", "Never push to release."),
    ("Keep commit subjects short.", "Keep commit subjects long."),
    ("Always lint before committing.", "Always test before committing."),
    ("Use mocks in unit tests.", "Never use mocks in integration tests."),
    ("Keep functions under 40 lines.", "Keep functions over 40 lines."),
    ("Never commit.", "Always run the tests before you commit."),
    ("Never edit src/api/v1.", "Never edit src/api/v2."),
    ("Sign commits.", "Use unsigned commits."),
    ("Deploy with approval.", "Deploy without approval."),
]


def relation(one, other):
    return compare(Stance(one), Stance(other))


@pytest.mark.parametrize("pair", [pair for idea in IDEAS for pair in combinations(idea, 2)])
def test_rewordings_are_one_idea(pair):
    assert relation(*pair) == Relation.SAME


def test_different_ideas_are_never_one():
    for first, second in combinations(IDEAS, 2):
        assert Relation.SAME not in {relation(one, other) for one in first for other in second}


@pytest.mark.parametrize("pair", OPPOSITES)
def test_opposites_are_told_apart(pair):
    assert relation(*pair) == Relation.OPPOSED


@pytest.mark.parametrize("pair", DIFFERENT)
def test_a_swapped_word_makes_another_idea_and_no_contradiction(pair):
    assert relation(*pair) not in (Relation.SAME, Relation.OPPOSED)


WORDS = st.lists(
    st.sampled_from(" ".join(text for idea in IDEAS for text in idea).split()), max_size=8
).map(" ".join)


@given(WORDS | st.text(), WORDS)
def test_any_two_texts_compare_alike_in_either_order(one, other):
    assert relation(one, other) == relation(other, one)
