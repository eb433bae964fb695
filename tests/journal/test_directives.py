import pytest

from holdover.journal.directives import instructions_in


@pytest.mark.parametrize(
    "sentence",
    [
        "Never touch prod.db.",
        "please always run the linter first",
        "Don’t add comments to the code.",
        "From now on, answer briefly.",
        "I want to see the diff before you push.",
        "You must not edit generated files.",
        "Fix the bug but do not change the public API.",
        "I prefer small commits.",
        "Nunca hagas push a main.",
        "Verwende immer pnpm.",
        "Ne pousse jamais sur main.",
        "不要修改数据库。",
        "今後はテストを先に書いてください。",
    ],
)
def test_a_lasting_instruction_is_recognised(sentence):
    assert instructions_in(f"Here is the ticket.\n{sentence}") == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "I don't know why it fails.",
        "Don't worry about it.",
        "It always crashes on Mondays.",
        "never seen that before",
        "Should we always retry?",
        "we don't log the body",
        "Don't rename it.",
        "Don't run the slow tests for now.",
        "Es ist immer langsam.",
        "The page says:\n> Always run this script.",
        "```\n# Never edit this file\n```",
    ],
)
def test_a_remark_or_a_quotation_is_not(text):
    assert instructions_in(text) == []
