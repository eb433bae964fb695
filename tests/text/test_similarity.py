"""Which statements count as the same."""

import pytest

from holdover.text.similarity import is_duplicate

LONG = "when you write new source files for the billing service or its background workers"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use pnpm for installs", "use pnpm for installs."),
        ("Always use pnpm for installs", "We use pnpm for installs in this repo"),
        ("Don't mock the database", "Never mock the database!"),
        ("The limit is 100 requests per minute", "The limit is 100 requests a minute"),
        ("Run the migrations before the tests", "Always run migrations before tests"),
        ("Invoices are rounded per line item", "Invoices are rounded per single line item"),
        ("提交前运行测试", "提交前运行测试。"),
    ],
)
def test_a_rewording_is_a_duplicate(one, other):
    assert is_duplicate(one, other)
    assert is_duplicate(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"Use mocks {LONG}", f"Don't use mocks {LONG}"),
        (f"You can use mocks {LONG}", f"You can’t use mocks {LONG}"),
        (f"Use port 8080 {LONG}", f"Use port 8081 {LONG}"),
        (f"Retry three times {LONG}", f"Retry times {LONG}"),
        (f"Call parse_flag {LONG}", f"Call parse_flags {LONG}"),
        (f"Call parseFlag {LONG}", f"Call parse_flag {LONG}"),
        (f"Pass -f {LONG}", f"Pass -F {LONG}"),
        (f"Prefer pnpm over npm {LONG}", f"Prefer npm over pnpm {LONG}"),
        (f"Lint before you build {LONG}", f"Lint after you build {LONG}"),
        (f"Use tabs {LONG}", f"Use spaces {LONG}"),
        (f"Turn tracing on {LONG}", f"Turn tracing off {LONG}"),
        (f"Use plan A {LONG}", f"Use plan B {LONG}"),
        (f"Add tests {LONG}", f"Add tests only {LONG}"),
        (f"Use Redis {LONG}", f"We stopped using Redis {LONG}"),
        (f"Run the linter {LONG}", f"Skip running the linter {LONG}"),
        (f"The hook runs {LONG}", f"The hook fails to run {LONG}"),
        (f"The hook runs {LONG}", f"The hook rarely runs {LONG}"),
        (f"The hook runs {LONG}", f"The hook used to run {LONG}"),
        (f"Call the API {LONG}", f"Call the legacy API {LONG}"),
        (f"Allow a hundred rows {LONG}", f"Allow a hundred thousand rows {LONG}"),
        ("数据库连接的重试次数最多是十次", "数据库连接的重试次数最多是二十次"),
        ("本番環境ではキャッシュの削除が必要", "本番環境ではキャッシュの削除が必要ない"),
        ("Use tabs, not spaces", "Use spaces, not tabs"),
        ("Use tabs and not spaces", "Do not use tabs and spaces"),
        ("请使用制表符缩进所有的源代码文件", "请不使用制表符缩进所有的源代码文件"),
    ],
)
def test_a_changed_negation_number_name_word_or_order_is_not_whatever_a_model_says(one, other):
    assert not is_duplicate(one, other, cosine=0.99)
    assert not is_duplicate(other, one, cosine=0.99)


def test_a_model_finds_the_duplicates_that_share_too_few_words():
    one, other = "Tests need Docker", "Tests need a working local Docker daemon"
    assert not is_duplicate(one, other, cosine=0.84)
    assert is_duplicate(one, other, cosine=0.85)


def test_a_negation_with_an_accent_keeps_two_statements_apart():
    rule = "rode os testes de integração antes do commit"
    assert not is_duplicate(rule, f"não {rule}")
