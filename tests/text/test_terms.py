import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdover.text import common_words
from holdover.text.stems import stem
from holdover.text.terms import identifiers, terms


@pytest.mark.parametrize(
    "forms",
    [
        "retry retries retried retrying",
        "cache caches cached caching",
        "migrate migrates migrated migrating migration migrations",
        "configure configured configuring",
        "deploy deploys deployed deployment",
        "commit commits committed committing",
        "serialize serialized serializing serialization serialise",
        "write writes wrote written writing",
        "status statuses",
        "fix fixes fixed",
        "add added adding",
        "install installed installation",
        "URL URLs url",
        "café cafe CAFÉ ｃａｆｅ cafe\u0301",
    ],
)
def test_the_forms_of_a_word_give_one_term(forms):
    assert len(set(terms(forms))) == 1


@pytest.mark.parametrize("pair", ["plan plane", "string str", "user use", "state stat"])
def test_different_words_stay_apart(pair):
    assert len(set(terms(pair))) == 2


@pytest.mark.parametrize("name", ["parseFlag", "parse_flag", "ParseFlag", "PARSE_FLAG"])
def test_an_identifier_gives_itself_and_its_parts_however_it_is_cased(name):
    assert terms(name) == terms("parseflag parse flag")
    assert identifiers(f"call {name}() twice") == set(terms("parseflag"))


def test_an_acronym_in_a_name_is_one_part():
    assert terms("HTTPResponse") == terms("httpresponse http response")


def test_a_path_gives_its_parts():
    assert terms("src/api/v2") == terms("src\\api\\v2") == ["src", "api", "v2"]


def test_stop_words_and_punctuation_give_nothing():
    assert terms('Why isn’t it — "the" (a) … 🎉 __ ?') == []


@pytest.mark.parametrize(
    ("word", "text"),
    [("用户身份", "我们用JWT验证用户身份。"), ("認証", "ユーザー認証を直す"), ("JWT", "用JWT验证")],
)
def test_a_word_is_found_inside_text_without_spaces(word, text):
    assert set() < set(terms(word)) <= set(terms(text))


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters()))
def test_no_term_of_any_text_holds_a_space_or_query_syntax(text):
    for term in terms(text):
        assert term.split() == [term]
        assert all(character.isalnum() for character in term if character.isascii())


def test_every_form_of_an_everyday_word_is_everyday():
    assert [word for word in common_words.ENGLISH if not common_words.is_everyday(stem(word))] == []
    assert all(
        map(common_words.is_everyday, terms("Fixed the tests, updating files. 我们 para 42"))
    )
    assert not any(map(common_words.is_everyday, terms("ledger webhook 8443")))
