from datetime import UTC, datetime, timedelta

import pytest

from holdover import Holdover
from holdover.pipeline.index import index_all
from holdover.recall.render import describe_hits
from holdover.recall.search import recall

PROPOSAL = "I propose to store the card fingerprint in the orders table, for fraud checks."
VETO = "No, do not store the fingerprint: the privacy review forbids it."
QUESTION = "do we store the card fingerprint in the orders table?"


@pytest.fixture
def ask(workspace):
    def ask(question, **filters):
        index_all(workspace)
        return recall(workspace, question, episodes=True, **filters)

    return ask


def told(hit):
    return [(part.role, part.text) for part in hit.episode]


def earlier(sandbox, days):
    return sandbox.session(at=datetime.now(UTC) - timedelta(days=days))


def propose(sandbox):
    other = earlier(sandbox, 20)  # so that the question's ordinary words are common, as usual
    for name in ("users", "carts", "refunds", "coupons"):
        other.user(f"Where do we store the {name} of orders?")
        other.assistant(f"We store {name} in a table of their own.")
    session = earlier(sandbox, 9)
    session.user("How should we detect repeated fraud at the checkout?")
    session.assistant(PROPOSAL)
    return session


def test_a_hit_tells_what_was_asked_concluded_committed_and_replied(sandbox, ask):
    session = sandbox.session()
    session.user("The invoice export times out")
    session.assistant("Let me look at the export.")
    session.shell("git commit -m 'Page the export'", "[main 1a2b3c4] Page the export")
    session.assistant("The export read every invoice at once. It now reads pages of 500.")
    session.user("Good, the auditors needed that export")
    assert told(ask("why did the invoice export time out")[0]) == [
        ("asked", "The invoice export times out"),
        ("concluded", "The export read every invoice at once. It now reads pages of 500."),
        ("commit", "1a2b3c4 Page the export"),
        ("user then", "Good, the auditors needed that export"),
    ]


def test_a_veto_comes_before_the_proposal_which_says_that_it_was_overturned(sandbox, ask):
    session = propose(sandbox)
    session.user(VETO)
    session.assistant("Understood.")
    veto, proposal = ask(QUESTION)[:2]
    assert (veto.text, veto.overturned_by) == (VETO, "")
    assert (proposal.text, proposal.overturned_by) == (PROPOSAL, veto.id)
    assert f"(seems overturned by [{veto.id[:7]}])" in describe_hits([proposal])


@pytest.mark.parametrize(
    "reply",
    ["Good. Store the fingerprint.", "Do not touch the README", "Is the fingerprint not too long?"],
)
def test_agreement_a_question_and_an_objection_to_something_else_overturn_nothing(
    sandbox, ask, reply
):
    propose(sandbox).user(reply)
    assert [hit.overturned_by for hit in ask(QUESTION) if hit.overturned_by] == []


def test_a_later_session_overturns_an_earlier_one(sandbox, ask):
    propose(sandbox)
    later = earlier(sandbox, 2)
    later.user("Tidy the schema")
    later.assistant("The card fingerprint column was dropped from orders.")
    first, second = ask(QUESTION, types=["turn"])[:2]
    assert (first.session, second.overturned_by) == (later.id, first.id)


def test_a_later_session_that_shares_only_some_words_overturns_nothing(sandbox, ask):
    propose(sandbox)
    later = earlier(sandbox, 2)
    later.user("Tidy the logs")
    later.assistant("The log no longer prints the fingerprint of the graphics card.")
    assert [hit.overturned_by for hit in ask(QUESTION) if hit.overturned_by] == []


def test_a_memory_overturns_an_earlier_conversation(sandbox, ask):
    propose(sandbox)
    with Holdover(sandbox.project) as memory:
        rule = memory.remember("Never store a card fingerprint")
    first, second = ask(QUESTION)[:2]
    assert (first.id, second.overturned_by) == (rule.id, rule.id)


def test_a_revert_overturns_its_commit(sandbox, ask):
    sandbox.write("cache.py", "size = 1")
    sandbox.git("add", ".")
    sandbox.git(
        "commit", "-m", "Cache the tariffs\n\nThe tariff service is slow, so tariffs are kept."
    )
    sandbox.git("revert", "--no-edit", "HEAD")
    revert, original = ask("is the tariff service slow")
    assert revert.title.startswith("Revert")
    assert original.overturned_by == revert.id


def test_a_filter_is_kept_even_if_the_veto_lies_outside_it(sandbox, ask):
    propose(sandbox).user(VETO)
    hit, *others = ask(QUESTION, types=["agent"])
    assert (hit.text, {other.type for other in others}) == (PROPOSAL, {"agent"})
    assert told(hit)[-1][1].endswith(VETO)


def test_a_forgotten_message_is_in_no_episode(sandbox, ask):
    propose(sandbox).user(VETO)
    sandbox.run("forget", ask(QUESTION)[0].id, "--yes")
    assert "privacy review" not in describe_hits(ask(QUESTION))


def test_the_python_class_returns_turns_unless_asked_for_episodes(sandbox):
    with Holdover(sandbox.project) as memory:
        said = [("user", "Which port does staging use?"), ("assistant", "Staging uses port 8443.")]
        memory.record("s", [{"role": role, "content": text} for role, text in said])
        assert {hit.text for hit in memory.recall("staging port")} == {text for _, text in said}
        assert len(memory.recall("staging port", episodes=True)) == 1


def test_a_files_story_is_who_changed_it_and_why_newest_first(sandbox, ask):
    session = earlier(sandbox, 3)
    session.user("Round half cents to even")
    session.edit("pay/export.py")
    session.assistant("Half cents now round to even in export.py.")
    session.user("Tidy the README")
    session.edit("README.md")
    session.assistant("Tidied.")
    sandbox.write("pay/export.py", "x = 1")
    sandbox.git("add", ".")
    sandbox.git("commit", "-m", "Stream the export")
    commit, conversation = ask("", file="pay/export.py")
    assert commit.text == "Stream the export"
    assert told(conversation)[0] == ("asked", "Round half cents to even")


@pytest.mark.parametrize("day", ["yesterday", "on {:%B %d}", "on {:%b %d}", "on {:%Y-%m-%d}"])
def test_a_day_is_answered_from_its_digest(sandbox, ask, day):
    noon = datetime.now().astimezone().replace(hour=12) - timedelta(days=1)
    for when, task in ((noon, "Upgrade the invoice parser"), (noon - timedelta(40), "Draw a logo")):
        session = sandbox.session(at=when)
        session.user(task)
        session.edit("parser.py")
    (hit,) = ask(f"what did I do {day.format(noon)}?")
    assert told(hit) == [("session", "Upgrade the invoice parser Did: edited parser.py")]
    assert ask(f"invoice parser {day.format(noon)}")[0].kind != "digest"


@pytest.mark.parametrize(
    "day", ["yesterday", "on February 30", "on 0001-01-01", "on 9999-12-31", "on 2019-05-04"]
)
def test_a_day_without_work_is_not_answered_with_another_days(sandbox, ask, day):
    session = earlier(sandbox, 40)
    session.user("Yesterday's February run of 30 jobs failed on 01, 05 and 12")
    session.assistant("It runs again.")
    assert ask(f"what did I do {day}?") == []


def test_a_day_without_a_session_has_its_commits_and_what_names_it(sandbox, ask):
    sandbox.git("commit", "--allow-empty", "--date", "2025-05-04T12:00", "-m", "Round to even")
    sandbox.git("commit", "--allow-empty", "--date", "2025-05-06T12:00", "-m", "Draw a logo")
    with Holdover(sandbox.project) as memory:
        memory.remember("The audit is on 2025-05-04")
    texts = [hit.text for hit in ask("what happened on 2025-05-04?")]
    assert texts == ["Round to even", "The audit is on 2025-05-04"]


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("summarize May 4", [4]),
        ("what did I do between May 3 and May 5", [5, 4, 3]),
        ("what did I do from May 8 to May 20", [9, 8]),
        ("what did I do since May 7", [9, 8, 7]),
        ("what did I do in May", [9, 8, 7, 6, 5, 4, 3]),
    ],
)
def test_each_day_of_a_long_session_has_its_digest(sandbox, ask, question, days):
    session = sandbox.session()
    for day in range(1, 10):
        session.at = datetime(2025, 5, day, 12).astimezone()
        session.user(f"Upgrade invoice parser number {day}")
    hits = ask(question)
    assert [hit.time.astimezone().day for hit in hits] == days
    assert ("2025-05-02 and before" in describe_hits(hits)) == question.endswith("in May")
    assert len(ask("", types=["digest"], since="2025-05-08")) == 2


def test_a_question_in_ordinary_words_is_searched_even_if_it_says_today(sandbox, ask):
    session = earlier(sandbox, 9)
    session.user("The tests fail")
    session.assistant("The tests fail when the clock is past midnight.")
    sandbox.session().user("Upgrade the invoice parser")
    assert session.id in [hit.session for hit in ask("why do the tests fail today?")]


def test_moving_a_script_is_not_how_to_run_it(sandbox, ask):
    session = sandbox.session()
    session.user("Tidy up")
    session.shell("rm deploy.old && git add deploy.sh")
    session.shell("sh ops/deploy.sh --region west")
    assert told(ask("how do I deploy?")[0]) == [("worked", "`sh ops/deploy.sh --region west`")]


def test_the_command_that_worked_answers_how(sandbox, ask):
    session = sandbox.session()
    session.user("Is the backend up?")
    session.shell("uvicorn api:app", "No module named api", failed=True)
    session.assistant("Starting the API from its own folder.")
    session.shell(f"cd {sandbox.project}/server && uvicorn api:app --port 8001 2>&1 | tail -3")
    session.shell("grep -r api README.md && git add api/start.py")
    assert told(ask("how do I start the API?")[0]) == [
        ("worked", "`uvicorn api:app --port 8001` in server")
    ]
    assert "command" not in [hit.kind for hit in ask("why did we start the API?")]
    assert [hit.kind for hit in ask("uvicorn", types=["command"])] == ["command"]


def test_a_quoted_error_brings_its_cure(sandbox, ask):
    session = sandbox.session()
    session.user("Lint the site")
    session.shell("npm run lint", 'npm error Missing script: "lint"', failed=True)
    session.shell("npm run check")
    session.assistant("The script is called check here.")
    hit = ask('what fixed Missing script: "lint"')[0]
    assert told(hit)[0] == ("failed", '`npm run lint`: npm error Missing script: "lint"')
    assert ("concluded", "The script is called check here.") in told(hit)
    assert "command" not in [hit.kind for hit in ask("which script lints the site")]


def test_a_pasted_traceback_brings_the_failure_that_printed_it(sandbox, ask):
    def traceback(error, line):
        return (
            "Traceback (most recent call last):\n"
            f'  File "/srv/billing/invoices/exporter.py", line {line}, in write_ledger\n'
            f"    rows = tariffs.fetch(region, currency)\n{error}"
        )

    error = "KeyError: 'vat_rate'"
    session = sandbox.session()
    session.user("Export the ledger")
    session.shell("python export.py", traceback(error, 40), failed=True)
    session.shell("python other.py", traceback("OSError: disk full", 40), failed=True)
    hit = ask(f"I get this again:\n{traceback(error, 44)}")[0]
    assert told(hit)[0] == ("failed", f"`python export.py`: {error}")
    assert "command" not in [hit.kind for hit in ask(traceback("TypeError: no sum", 40))]


def test_two_errors_of_one_server_are_not_the_same_error(sandbox, ask):
    link = "https://packages.example.com/tariffs"
    session = sandbox.session()
    session.user("Is the name free?")
    session.shell("npm view tariffs", f"404 Not Found - GET {link}", failed=True)
    assert ask(f"404 Not Found - GET {link}")[0].kind == "command"
    assert "command" not in [hit.kind for hit in ask(f"403 Forbidden: {link}")]
