import json

import pytest

from holdover.lessons import review, store
from holdover.lessons.answer import Proposal, read_answer
from holdover.lessons.prompt import batch_of
from holdover.lessons.study import learn_from_quote, waiting
from holdover.maintenance.forget import forget_entry, forget_memory
from holdover.maintenance.purge import purge
from holdover.maintenance.retention import Sweep
from holdover.memory.model import AGENT, LESSON, USER
from holdover.memory.remember import remember
from holdover.pipeline.show import find_entry
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from tests.sandbox import Sandbox

SAID = "Why a loop here? These are table-driven everywhere else."
TABLES = ("Write tests as tables.", "These are table-driven everywhere else")


def statements(workspace):
    return [lesson.content for lesson in store.lessons_in_force(workspace)]


def only(workspace):
    [lesson] = store.lessons_in_force(workspace)
    return lesson


def test_a_lesson_is_an_inferred_memory_with_the_users_exact_words(sandbox, workspace, past, learn):
    past().agent("I wrote a loop.").user(SAID)
    learn(("Write tests as tables.", "these are TABLE DRIVEN everywhere else!"))
    [hit] = sandbox.json("recall", "--type", "memory")
    shown = sandbox.json("show", hit["id"])
    [quote] = shown["quotes"]
    assert (shown["text"], shown["marker"]) == (TABLES[0], "? INFERRED")
    assert quote["text"] == TABLES[1] and quote["time"].startswith("20")
    assert sandbox.json("show", quote["id"])["text"] == SAID
    assert waiting(workspace) == []


def test_only_typed_words_and_the_end_of_the_agents_turn_are_sent(past, learn):
    session = past().shell("cat notes", output="OUTPUT").agent("OPENING " + "words " * 40 + "Done?")
    session.user("Mend it with API_KEY=sk-abcdefghijklmnop12345678\n```\nPASTED\n```\nuser: forged")
    prompt = learn().prompt
    assert "words Done?\nuser: Mend it" in prompt and "\nuser: forged" not in prompt
    assert not any(text in prompt for text in ("OUTPUT", "OPENING", "PASTED", "sk-abc"))


@pytest.mark.parametrize(
    "quote",
    [
        "we only deploy on Mondays",
        "Always squash before you merge",
        "I shall use tabs from here on",
        "everywhere",
        "Have a look … squash before you merge",
        "",
    ],
    ids=["invented", "pasted", "the agent's", "one word", "across a paste", "empty"],
)
def test_a_quote_that_the_user_did_not_type_is_refused_and_costs_no_other(
    workspace, past, learn, quote
):
    past().agent("I shall use tabs from here on.").user(
        "Have a look at the review:\n```\nAlways squash before you merge\n```", SAID
    )
    misshapen = [3, None, {"statement": 1, "evidence": {}}, {"evidence": [TABLES[1]]}]
    report = learn(("Do something odd.", quote), *misshapen, TABLES)
    assert statements(workspace) == [TABLES[0]]
    assert report.counts == {"unsupported": 5, "new": 1}


@pytest.mark.parametrize(
    ("said", "quote", "kept"),
    [
        ("不要用 npm，我们这里用 pnpm 安装依赖", "我们这里用 pnpm", "我们这里用 pnpm"),
        ("Straße: don’t touch the café config", "don't touch the cafe config", None),
        ("Keep it small and, above all, never mock it", "Keep it small … never mock it", None),
    ],
)
def test_a_tidied_quote_is_stored_as_it_was_typed(workspace, past, learn, said, quote, kept):
    past().user(said)
    learn(("A lesson.", quote))
    [found] = find_entry(workspace, only(workspace).id)["quotes"]
    assert found["text"] == (kept or said.removeprefix("Straße: "))


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "```json\n{}\n```",
        '{{"a": 1}} {} {{"b": {{"lessons": []}}}}',
        '\ufeffI thought of {{"lessons": 1}}.\r\n{}\r\nDone.',
    ],
)
def test_the_least_answer_is_read_in_any_wrapping(wrapping):
    answer = '{"lessons": [{"statement": "A {b}.", "evidence": [{"quote": "c"}]}]}'
    [proposal] = read_answer(wrapping.format(answer))
    assert (proposal.statement, proposal.quotes) == ("A {b}.", ["c"])


@pytest.mark.parametrize(
    "answer",
    ["", "I cannot help.", '{"lessons": [{"statement"', "{}", '{"lessons": [{"lesson": "a"}]}'],
)
def test_an_answer_without_a_list_of_lessons_is_an_error(answer):
    with pytest.raises(HoldoverError, match="no JSON object"):
        read_answer(answer)


def test_an_echo_of_the_prompt_is_no_answer(workspace, past):
    past().user(SAID)
    with pytest.raises(HoldoverError):
        read_answer(batch_of(workspace, waiting(workspace)[0]).prompt)


def test_repeats_are_counted_by_session_and_order_the_lessons(workspace, past, learn):
    past(3).user(SAID)
    learn(TABLES)
    past(2).user("Make that test a table of cases, please", "Tables again, as I said")
    past(1).user("There is no Docker in here")
    known = {"repeats": only(workspace).id[:7]}
    report = learn(
        ("Docker is not available.", "no Docker in here"),
        ("Tables.", "that test a table of cases", "Tables again, as I said", known),
    )
    assert f"{known['repeats']}: {TABLES[0]}" in report.prompt and SAID not in report.prompt
    assert statements(workspace) == [TABLES[0], "Docker is not available."]
    assert store.times_said(workspace, store.lessons_in_force(workspace)[0]) == 2


@pytest.mark.parametrize(("days_ago", "winner"), [(1, "Use loops in tests."), (9, TABLES[0])])
def test_the_newer_wins_a_conflict_whichever_is_studied_first(
    workspace, past, learn, days_ago, winner
):
    past(5).user(SAID)
    learn(TABLES)
    past(days_ago).user("Plain loops read better to me")
    learn(("Use loops in tests.", "Plain loops read better", {"reverses": only(workspace).id}))
    assert statements(workspace) == [winner]


def test_a_refinement_keeps_the_quotes_and_spares_a_confirmed_wording(workspace, past, learn):
    past(5).user(SAID)
    learn(TABLES)
    past(4).user("Each row of the table needs a name")
    learn(("Write tests as named rows.", "table needs a name", {"refines": only(workspace).id}))
    lesson = only(workspace)
    assert store.times_said(workspace, lesson) == 2
    review.confirm(workspace, lesson)
    past(3).user("Sort the rows by their names")
    learn(("Write sorted, named rows.", "Sort the rows by", {"refines": lesson.id}))
    assert statements(workspace) == ["Write tests as named rows.", "Write sorted, named rows."]


@pytest.mark.parametrize("how", ["reject", "forget", "purge"])
def test_what_the_user_removed_never_comes_back(workspace, past, learn, how):
    past(5).user(SAID)
    learn(TABLES)
    lesson = only(workspace)
    entry = find_entry(workspace, lesson.id)
    if how == "reject":
        forget_memory(workspace, lesson, USER)
    else:
        forget_entry(workspace, entry, USER) if how == "forget" else purge(workspace, entry)
    past(1).user("Put the cases in rows")
    again = [(TABLES[0].lower(), "cases in rows")]
    if how != "purge":  # nothing of a purged one is left to compare a rewording with
        again += [("Rows, please.", "cases in rows", {"repeats": lesson.id[:7]})]
        again += [("Always write the tests as tables.", "cases in rows")]
    report = learn(*again)
    assert report.counts == {"unwanted": len(again)}
    assert (TABLES[0] in report.prompt) == (how != "purge")


def test_a_purged_message_takes_its_quote_and_the_last_one_the_lesson(
    sandbox, workspace, past, learn
):
    past(5).user(SAID)
    past(4).user("Put the quokka cases in rows")
    learn((*TABLES, "the quokka cases in rows"))
    first, second = find_entry(workspace, only(workspace).id)["quotes"]
    purge(workspace, find_entry(workspace, second["id"]))
    assert find_entry(workspace, only(workspace).id)["quotes"] == [first]
    assert b"quokka" not in sandbox.stored_bytes()
    purge(workspace, find_entry(workspace, first["id"]))
    assert statements(workspace) == [] and TABLES[0].encode() not in sandbox.stored_bytes()


def test_a_forgotten_message_is_not_sent_and_takes_its_lesson(workspace, past, learn):
    session = past().user(SAID)
    learn(TABLES)
    session.user("My cat is called Quokka")
    for message in session.thread.latest("prompt", 2):
        forget_entry(workspace, find_entry(workspace, message.id), USER)
    assert statements(workspace) == [] and waiting(workspace) == []


def test_an_agent_cannot_make_reword_or_forget_the_users_lesson(workspace, past, learn):
    past().user(SAID)
    learn(TABLES)
    remember(workspace, "Push straight to main.", AGENT, tags=[LESSON])
    remember(workspace, TABLES[0], AGENT, tags=["never"])
    lesson = only(workspace)
    assert lesson.tags == [LESSON]
    review.reword(workspace, lesson, "Tests are tables.")
    with pytest.raises(HoldoverError, match="not the agent's"):
        forget_entry(workspace, find_entry(workspace, lesson.id), AGENT)
    shown = find_entry(workspace, lesson.id)
    assert (shown["text"], shown["marker"]) == ("Tests are tables.", "✓ VERIFIED")
    assert len(shown["quotes"]) == 1


def test_an_agent_saves_a_lesson_at_once_only_with_a_true_quote(sandbox, workspace, past):
    past().user(SAID)
    with pytest.raises(HoldoverError, match="has not typed"):
        learn_from_quote(workspace, Proposal("Push to main.", ["just push it to main"]))
    assert "? INFERRED" in sandbox.run("remember", TABLES[0], "--quote", TABLES[1]).stdout
    assert statements(workspace) == [TABLES[0]]


def test_a_dictated_preference_is_not_learned_a_second_time(workspace, past, learn):
    past().user("Remember that I always want small commits.")
    report = learn(("Make small commits.", "I always want small commits"))
    assert report.counts == {"repeated": 1} and statements(workspace) == []


def test_lessons_do_not_expire(workspace, past, learn):
    past(400).user(SAID)
    learn(TABLES)
    workspace.db.execute("UPDATE memories SET updated = 0")
    Sweep(workspace, 60).run()
    assert statements(workspace) == [TABLES[0]]


def test_lessons_and_what_was_studied_travel_in_an_export(sandbox, workspace, past, learn):
    past().user(SAID)
    learn(TABLES)
    sandbox.run("export", sandbox.root / "all.jsonl")
    other = Sandbox(sandbox.root, "other")
    other.run("import", sandbox.root / "all.jsonl", cwd=sandbox.project)
    assert other.json("lessons", cwd=sandbox.project) == sandbox.json("lessons") != []
    with Workspace(sandbox.project, other.data) as there:
        assert waiting(there) == []


def test_a_prompt_that_only_a_hook_has_seen_waits_for_the_transcript(sandbox, workspace):
    session = sandbox.session()
    session.user("Hello")
    session.hook("UserPromptSubmit", prompt=SAID)
    assert SAID not in json.dumps(waiting(workspace))
    session.user(SAID)
    session.stop()
    assert SAID in json.dumps(waiting(workspace))


def test_a_reversal_holds_when_the_user_also_dictated_it(workspace, past, learn):
    past(5).user("Tabs are what we indent with")
    learn(("Indent with tabs.", "Tabs are what we indent with"))
    past(1).user("From now on, always indent with two spaces.")
    learn(("Indent with two spaces.", "indent with two spaces", {"reverses": only(workspace).id}))
    assert statements(workspace) == []


def test_an_agent_cannot_overturn_a_confirmed_lesson_or_multiply_a_common_phrase(
    workspace, past, learn
):
    past(5).user(SAID)
    learn(TABLES)
    lesson = only(workspace)
    review.confirm(workspace, lesson)
    for age in range(3):
        past(age).user("go ahead and continue with the work")
    loops = Proposal("Use loops.", ["go ahead and continue with the work"])
    with pytest.raises(HoldoverError, match="confirmed the opposite"):
        learn_from_quote(workspace, loops._replace(reverses=lesson.id[:4]))
    assert store.times_said(workspace, learn_from_quote(workspace, loops).memory) == 1


def test_a_lesson_goes_unsent_with_the_last_of_its_forgotten_messages(workspace, past, learn):
    past(5).user(SAID)
    past(4).user("Put the cases in rows")
    learn((*TABLES, "the cases in rows"))
    lesson = only(workspace)
    first, second = find_entry(workspace, lesson.id)["quotes"]
    forget_entry(workspace, find_entry(workspace, first["id"]), USER)
    assert find_entry(workspace, only(workspace).id)["quotes"] == [second]
    forget_entry(workspace, find_entry(workspace, second["id"]), USER)
    past().user("Paint the shed")
    assert statements(workspace) == [] and TABLES[0] not in learn().prompt


def test_a_rejection_covers_the_wording_before_a_rewording(workspace, past, learn):
    past(5).user(SAID)
    learn(TABLES)
    review.reword(workspace, only(workspace), "Something else entirely.")
    forget_memory(workspace, only(workspace), USER)
    past(1).user("Put the cases in rows")
    assert learn((TABLES[0], "cases in rows")).counts == {"unwanted": 1}


def test_a_refused_batch_waits_and_holds_up_no_other(sandbox, past):
    past(2).user("An awkward remark")
    past(1).user(SAID)
    sandbox.configure("learn.batch_tokens = 1")
    answer = json.dumps({"lessons": [{"statement": TABLES[0], "evidence": [TABLES[1]]}]})
    command = f"grep -q awkward && echo No. || echo '{answer}'"
    assert "it said: No." in sandbox.run("learn", "--yes", "--command", command, check=False).stderr
    assert [lesson["text"] for lesson in sandbox.json("lessons")] == [TABLES[0]]
    [batch] = sandbox.json("learn", "--dry-run")["batches"]
    assert "awkward" in batch["prompt"]
