import pytest

from holdover.skills.library import SkillLibrary
from holdover.skills.matches import in_sequence
from tests.skill_files import TOPICS, add_rules, add_skill

PARAPHRASES = {
    "one of our tests fails intermittently on CI, maybe a race": "flaky-tests",
    "this Postgres query is really slow, would an index help?": "slow-queries",
    "make thumbnails of the uploaded images": "image-resize",
    "the certificate expires on Friday and needs renewing": "tls-renewal",
    "roll back the Helm deployment": "k8s-rollouts",
    "how do I unlock the terrafrom state?": "terraform-state",
}
UNRELATED = [
    "rename this variable to something clearer",
    "ok, that works. Commit it and push please",
    "can you add a test for the empty case?",
    "make a rapid prototype of the settings page",
    "why is the sidebar overlapping the footer?",
    "",
    '" AND -x 用户',
]


@pytest.fixture
def matches(sandbox, workspace):
    sandbox.configure("search.model = ''")

    def match(prompt):
        with SkillLibrary(workspace) as library:
            return library.match(prompt)

    return match


@pytest.fixture
def named(matches):
    return lambda prompt: {m.name: m.action for m in matches(prompt) if m.action != "none"}


@pytest.mark.parametrize("count", [2, 5, 25])
def test_a_paraphrase_names_its_skill_and_other_prompts_none(sandbox, named, count):
    installed = list(dict.fromkeys([*PARAPHRASES.values(), *TOPICS]))[:count]
    for name in installed:
        add_skill(sandbox, name)
    for prompt, wanted in PARAPHRASES.items():
        assert list(named(prompt)) == [wanted] * (wanted in installed), prompt
    assert [prompt for prompt in UNRELATED if named(prompt)] == []


def test_a_skill_is_found_by_its_body_but_not_by_what_it_is_not_for(sandbox, named):
    body = "Use qpdf to linearize. Run qpdf twice. A linearized file streams."
    add_skill(sandbox, "pdf-forms", "Work on a PDF. Do not use for scanned invoices.", body=body)
    assert "pdf-forms" in named("linearize this PDF with qpdf")
    assert not named("sort the scanned invoices")


def test_words_that_all_skills_share_count_for_less(sandbox, matches):
    add_skill(sandbox, "routes", "Routes in Laravel with Eloquent, Blade and Artisan.")
    prompt = "we use Laravel with Eloquent, Blade and Artisan"
    [alone] = matches(prompt)
    for name in ("queues", "mail", "caching", "sessions", "seeding", "policies", "events"):
        add_skill(sandbox, name, f"{name} in Laravel with Eloquent, Blade and Artisan.")
    assert alone.action == "suggest"
    assert all(match.action == "none" for match in matches(prompt))
    assert [m.name for m in matches(f"{prompt}; fix the queues") if m.action != "none"] == [
        "queues"
    ]


def test_one_everyday_word_does_not_meet_a_trigger(sandbox, named):
    add_skill(sandbox, "i18n", keys="trigger: Writing new documentation")
    add_skill(sandbox, "dark-mode", keys="trigger: Writing content")
    assert named("move the content up") == {}
    assert named("write the new documentation") == {"i18n": "suggest"}


def test_the_grammar_of_another_language_names_no_skill(sandbox, named):
    add_skill(sandbox, "rechnungen", "Wie man eine Rechnung mit der Steuer und dem Rabatt schreibt")
    assert not named("wie ist das mit der Farbe und dem Logo")
    assert "rechnungen" in named("eine Rechnung mit Rabatt")


def test_a_verb_with_its_noun_loads_and_a_noun_alone_suggests(sandbox, named):
    add_skill(sandbox, "geo-search")
    triggers = {"keywords": ["API"], "intentPatterns": ["(add|create).*?endpoint"]}
    add_rules(sandbox, {"geo-search": {"promptTriggers": triggers}})
    assert named("create an endpoint for it") == {"geo-search": "load"}
    assert named("the API is down") == {"geo-search": "suggest"}
    assert named("a rapid fix") == {}


def test_negative_patterns_and_skip_when_rule_a_skill_out_and_say_so(sandbox, matches):
    add_skill(sandbox, "pdf-forms", keys="skip_when: Scanned paper → use OCR")
    add_rules(sandbox, {"pdf-forms": {"promptTriggers": {"negativePatterns": ["by hand"]}}})
    verdicts = [
        (match.action, match.veto)
        for ending in ("", ", it is scanned paper", " by hand")
        for match in matches(f"fill in and flatten the PDF form{ending}")
    ]
    assert verdicts == [
        ("load", ""),
        ("none", 'skip_when "Scanned paper"'),
        ("none", "negative pattern `by hand`"),
    ]


def test_a_skills_own_triggers_match_but_one_everyday_keyword_is_not_enough(sandbox, named):
    triggers = "triggers:\n  hard: {intents: [save my work]}\n  soft: {keywords: [done, stash]}"
    sandbox.write(sandbox.home / ".agent/skills/a.yaml", f"name: keep\ncontent: Keep.\n{triggers}")
    add_skill(sandbox, "memory-leaks", keys="trigger: |\n  - Process grows overnight")
    assert named("please save all my work") == {"keep": "load"}
    assert named("stash it") == {"keep": "suggest"}
    assert named("are you done?") == {}
    assert "memory-leaks" in named("overnight the process keeps growing")


def test_at_most_three_are_named_by_priority_and_put_in_sequence(sandbox, matches):
    priorities = {"i18n": "low", "dark-mode": "medium", "rust-ffi": "high", "kafka-lag": "critical"}
    for name in priorities:
        add_skill(sandbox, name, keys="sequence: {after: [dark-mode]}" * (name == "kafka-lag"))
    keyword = {"promptTriggers": {"keywords": ["zebra"]}}
    add_rules(sandbox, {name: keyword | {"priority": value} for name, value in priorities.items()})
    chosen = [match for match in matches("zebra") if match.action != "none"]
    assert [match.name for match in chosen] == ["kafka-lag", "rust-ffi", "dark-mode"]
    assert [match.name for match in in_sequence(chosen)] == ["rust-ffi", "dark-mode", "kafka-lag"]


def test_utility_orders_close_matches_and_creates_none(sandbox, workspace, named):
    for name in ("dark-mode", "i18n"):
        add_skill(sandbox, name)
    rule = {"promptTriggers": {"keywords": ["zebra"]}}
    add_rules(sandbox, {"dark-mode": rule, "i18n": rule})
    workspace.db.execute("INSERT INTO skill_standing VALUES ('i18n', 1, 'full')")
    assert list(named("zebra")) == ["i18n", "dark-mode"]
    assert named("giraffe") == {}


def test_a_projects_rule_replaces_the_users(sandbox, named):
    add_skill(sandbox, "i18n")
    add_rules(sandbox, {"i18n": {"promptTriggers": {"keywords": ["zebra"]}}})
    theirs = {"i18n": {"promptTriggers": {"keywords": ["giraffe"]}}}
    add_rules(sandbox, theirs, folder=sandbox.project / ".claude" / "skills")
    assert (named("zebra"), named("giraffe")) == ({}, {"i18n": "suggest"})


def test_a_rule_for_a_missing_skill_names_nothing(sandbox, matches):
    add_rules(sandbox, {"ghost": {"promptTriggers": {"keywords": ["zebra"]}}})
    assert [(m.action, m.veto) for m in matches("zebra")] == [
        ("none", "no such skill is installed")
    ]
