from hypothesis import given, settings
from hypothesis import strategies as st

from holdover.packing.items import Item, Section, clip
from holdover.packing.packer import pack
from holdover.packing.tokens import count_tokens

SECTIONS = [Section("", 0), Section("Notes", 1), Section("", 2, fenced=True), Section("Old", 3)]
NOTES = SECTIONS[1]
ITEMS = st.builds(
    Item,
    st.uuids().map(str),
    st.sampled_from(["laws", "notes", "files", "todos", "plans", "skills"]),
    st.sampled_from(SECTIONS),
    st.integers(0, 100),
    st.lists(st.text(st.sampled_from("ab C1.\n\t <é用😀"), max_size=80), max_size=3),
)


@settings(max_examples=200)
@given(st.lists(ITEMS, max_size=12), st.integers(0, 300), st.integers(0, 900))
def test_no_budget_is_ever_exceeded(items, tokens, most_bytes):
    packed = pack(items, tokens, most_bytes=most_bytes, header="# Head", how_to_fetch="Ask.")
    assert count_tokens(packed.text) <= tokens
    assert len(packed.text.encode()) <= most_bytes
    assert all(
        placement.text in packed.text
        for placement in packed.included
        if placement.text.strip() == placement.text
    )


def items(**growth):
    return [
        Item("a", "laws", NOTES, 9, ["long " * 40, "brief"], **growth),
        Item("b", "notes", NOTES, 1, ["minor " * 30]),
    ]


def test_everything_that_fits_is_whole_and_has_no_footer():
    assert pack(items(), 100).text == "## Notes\n" + "long " * 40 + "\n" + "minor " * 30


def test_items_are_shortened_before_any_is_dropped():
    packed = pack(items(), 65, how_to_fetch="Ask.")
    assert [placement.fate for placement in packed.placements] == ["shortened", "whole"]
    assert packed.text.endswith("Shortened: 1. Ask.")


def test_growth_lets_an_item_stay_whole_at_the_cost_of_a_lesser_one():
    packed = pack(items(growth=[5]), 65)
    assert [placement.fate for placement in packed.placements] == ["whole", "dropped"]
    assert packed.text.endswith("Left out: 1 notes.")


def test_clipping_ends_at_a_word_and_works_without_spaces():
    assert clip("one  two\nthree four", 13) == "one two three…"
    assert clip("用户身份验证", 4) == "用户身份…"


def test_blank_lines_between_many_sections_are_paid_for():
    many = [Item(str(n), "notes", Section(f"Part {n}", n), 1, ["word"]) for n in range(30)]
    assert all(pack(many, budget, header="Head").tokens <= budget for budget in range(200))
