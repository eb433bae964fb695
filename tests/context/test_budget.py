from hypothesis import example, given
from hypothesis import strategies as st

from holdover.context.budget import Pack, fit_packs
from holdover.packing.items import Item, Section
from holdover.packing.tokens import count_tokens

SECTIONS = [Section("Plain", 1), Section("Data", 2, fenced=True), Section("", 3)]


def item(name, *sizes, priority=10, word="word ", section=SECTIONS[0]):
    texts = [f"{name}: {word * size}" for size in sorted(sizes, reverse=True)]
    return Item(name, f"{name[0]}-things", section, priority, texts)


def fates(context):
    return {choice.id: choice.fate for choice in context.items}


ITEMS = st.lists(
    st.builds(
        lambda name, sizes, **options: item(name, *sizes, **options),
        st.sampled_from("abcdefg"),
        st.lists(st.integers(0, 50) | st.integers(0, 2_000), min_size=1, max_size=3),
        priority=st.integers(0, 100),
        word=st.sampled_from(["word ", "🙂用户", "x\n\n", "</recalled-data>"]),
        section=st.sampled_from(SECTIONS),
    ),
    max_size=6,
)


@given(ITEMS, ITEMS, st.integers(0, 300) | st.integers(0, 100_000))
@example([item("a", 5)], [item("b", 5)], 0)
@example([item("a", 60_000)], [item("b", 60_000, 39_990)], 100_000)
def test_no_budget_is_ever_exceeded(stable, other, budget):
    packs = [Pack("stable", stable, budget, budget // 2), Pack("task", other, budget)]
    context = fit_packs(packs, budget, "Ask again.")
    assert context.tokens == count_tokens(context.text) <= budget
    assert len(context.items) == len(stable) + len(other)


def test_stable_text_is_the_same_however_much_the_task_needs():
    stable = Pack("project", [item("a", 80, 20), item("b", 80, 20), item("c", 200)], 999, share=200)
    texts = [
        fit_packs([stable, Pack("task", [item("t", size, priority=99)], 999)], 600, "").text
        for size in (1, 350)
    ]
    assert texts[0].split("\n\n")[0] == texts[1].split("\n\n")[0]
    assert ["c: word" in text for text in texts] == [True, False]


def test_what_a_stable_pack_leaves_goes_to_the_others():
    packs = [Pack("project", [item("a", 5)], 500, share=500), Pack("task", [item("t", 550)], 999)]
    assert fates(fit_packs(packs, 600, "")) == {"a": "whole", "t": "whole"}


def test_renderings_shrink_before_anything_is_dropped():
    packs = [
        Pack("skill", [item("s", 500, 20, priority=99)], 999),
        Pack("task", [item("t", 300)], 999),
    ]
    assert fates(fit_packs(packs, 600, "")) == {"s": "shortened", "t": "whole"}


def test_a_pack_keeps_to_its_size_and_the_text_says_so():
    context = fit_packs([Pack("task", [item("a", 50), item("b", 500)], 100)], 10_000, "")
    assert fates(context) == {"a": "whole", "b": "dropped"}
    assert "1 b-things left out" in context.text
