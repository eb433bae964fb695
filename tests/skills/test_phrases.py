import pytest

from holdover.formats.regex import PatternRunner
from holdover.skills.phrases import compile_phrase, compile_vetoes, find_phrase, holds
from holdover.skills.prompt import Prompt
from holdover.skills.rules_compile import compile_intent
from holdover.skills.triggers import first_match
from holdover.text.common_words import specificity


@pytest.mark.parametrize(
    ("keyword", "prompt", "how"),
    [
        ("API", "document the api, please", "exact"),
        ("API", "a rapid prototype", None),
        ("API", "list our APIs", "word form"),
        ("ui", "build it", None),
        ("C++", "port it to c++17", "exact"),
        ("C++", "plan c is fine", None),
        ("/commit", "then commit", None),
        ("pull request", "open a pull\nrequest", "exact"),
        ("create skill", "creating a new skill", "word form"),
        ("create skill", "create a table of each worker's main skill", None),
        ("not working", "it is working", None),
        ("kubernetes", "deploy to kuberentes", "typo"),
        ("migration", "write the migraton", "typo"),
        ("migration", "write the migratoins", "typo"),
        ("database schema", "the databse schema", "typo"),
        ("schema", "a colour scheme", None),
        ("contract", "more contrast", None),
        ("数据库", "请迁移数据库表", "exact"),
        ("API", "请写API文档", "exact"),
        ("café", "le CAFÉ", "exact"),
    ],
)
def test_keywords_match_whole_words_in_any_form_and_despite_typos(keyword, prompt, how):
    assert find_phrase(compile_phrase(keyword), Prompt(prompt)) == how


@pytest.mark.parametrize(
    ("pattern", "prompt", "matches"),
    [
        ("(add|create).*?(form|UI)", "Add a login form", True),
        ("(add|create).*?(form|UI)", "adding two forms", True),
        ("(add|create).*?(form|UI)", "address the form", False),
        ("(add|create).*?(form|UI)", "add a platform build", False),
        ("(add|create).*?(form|UI)", "add a format", False),
        ("API", "rapid", False),
        ("optimi[sz].*quer", "optimize the query", True),
        ("fix.*bug|crash", "it crashed", True),
        (r"(?i)edit.*\.tsx?$", "edit app.ts", True),
        (r"(\w+) and.*\1", "again and yet again", True),
        ("don't commit", "don’t\u00a0commit", True),
        ("don’t commit", "don't commit", True),
        ("a[.*]b", "a*b", True),
        ("(?#any .*)deploy", "deploy it", True),
        ("v[[:digit:].*]", "ship v2", True),
        ("创建.*表", "请创建用户表吧", True),
    ],
)
def test_intent_patterns_match_on_word_boundaries(pattern, prompt, matches):
    text = Prompt(prompt).text
    assert bool(first_match([compile_intent(pattern)], text, PatternRunner())) is matches


@pytest.mark.parametrize(
    ("line", "prompt", "is_vetoed"),
    [
        ("Root cause is obvious → just fix it", "the root cause is obvious, trace it", True),
        ("Root cause is obvious → just fix it", "the root cause isn't obvious", False),
        ("Root cause is obvious → just fix it", "find the root cause", False),
        ("No plan exists → use writing-plans", "no plan exists yet", True),
        ("No plan exists → use writing-plans", "a plan exists, don't rewrite it", False),
        ("Throwaway prototype or generated code", "it is a throwaway prototype", True),
        ("Simple task", "a simple task: trace the crash", False),
    ],
)
def test_a_condition_needs_most_of_its_words_and_the_same_polarity(line, prompt, is_vetoed):
    vetoes = compile_vetoes(line, specificity)
    assert any(holds(veto, Prompt(prompt)) for veto in vetoes) is is_vetoed
