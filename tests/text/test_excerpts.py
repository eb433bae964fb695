from holdover.text.excerpts import excerpt, statements
from holdover.text.terms import terms

FILLER = "The other modules were left as they were for the time being. " * 10


def about(words):
    return dict.fromkeys(terms(words), 1.0)


def test_a_numbered_list_keeps_its_items_and_not_their_numbers():
    text = "Done.\n\n1. Moved the parser\n2. Renamed the flag\n3. Pinned the ledger version\n"
    assert (
        excerpt(text + FILLER, about("ledger"), 50)
        == "… Moved the parser; … Pinned the ledger version; …"
    )


def test_a_reason_stays_with_the_sentence_that_matched():
    text = f"{FILLER}We kept the queue in Redis. That is because workers restart often. {FILLER}"
    assert "in Redis. That is because workers restart often." in excerpt(text, about("redis"), 90)


def test_labels_and_table_rows_become_running_text():
    text = "## Root cause\n\n**The clock** ran backwards.\n\n| A | B |\n|-|-|\n| Lint | green |"
    assert statements(text, 300) == ["Root cause: The clock ran backwards.", "Lint, green"]


def test_a_text_with_no_sentence_outside_its_code_is_quoted_from_the_code():
    text = "## Release notes\n```\nThe export is paged.\n" + "retries = 7\n" * 20 + "```\n---"
    assert "The export is paged." in excerpt(text, about("invoice"), 300)


def test_code_is_quoted_only_if_the_match_is_nowhere_else():
    text = "Here is the change.\n```py\nbackoff = 2\n" + "retries = 7\n" * 20 + "```"
    assert excerpt(text, about("change"), 300) == "Here is the change."
    assert "backoff = 2" in excerpt(text, about("backoff"), 300)
