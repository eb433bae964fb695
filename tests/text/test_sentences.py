from holdover.text.excerpts import excerpt
from holdover.text.sentences import sentences, split_sentences
from holdover.text.terms import terms


def test_an_abbreviation_ends_no_sentence():
    text = "Use a lock, e.g. flock. Is it tabs vs. spaces? 好。Yes\nDone"
    expected = ["Use a lock, e.g. flock.", "Is it tabs vs. spaces?", "好。", "Yes", "Done"]
    assert split_sentences(text) == expected


def test_code_and_quotations_are_not_the_writers_sentences():
    assert sentences("Look.\n```\nNever this.\n```\n> Nor this.\nFix it.") == ["Look.", "Fix it."]


def test_an_excerpt_keeps_a_sentence_with_an_abbreviation_whole():
    text = "We talked for a long while about it. It is Redis vs. Postgres. Nothing else came up."
    assert (
        excerpt(text, dict.fromkeys(terms("Postgres"), 1.0), 30) == "… It is Redis vs. Postgres. …"
    )
