import time

import pytest

from holdover.handoffs.resume import resume_on_request
from holdover.journal.threads import open_thread
from holdover.store.errors import HoldoverError
from tests.handoff_work import GOAL, RULE, RUNNING, STEP, gone, todos, work

QUIET = "[inject]\nbrief = false\nrecollections = false\n"


@pytest.fixture(autouse=True)
def _without_recollection(sandbox):
    sandbox.configure(QUIET)


def after_clear(sandbox, earlier):
    earlier.end("clear")
    session = sandbox.session(env=earlier.env)
    return session, session.start("clear").context


def is_whole(text):
    return all(text.count(part) == 1 for part in (GOAL, RULE, STEP))


def test_a_clear_gives_three_lines_and_a_new_topic_nothing_more(sandbox):
    session, background = after_clear(sandbox, work(sandbox, RUNNING))
    assert len(background.partition("Earlier work")[2].splitlines()) == 3
    assert "CSV exporter" in background and STEP not in background and RULE not in background
    assert session.prompt("Why is the login page slow in Safari?").context == ""
    assert session.prompt("carry on").context == ""


@pytest.mark.parametrize("prompts", [["hi", "Продолжай"], ["Make export.py escape semicolons"]])
def test_a_first_prompt_that_takes_the_work_up_gets_all_of_it(sandbox, prompts):
    session, _ = after_clear(sandbox, work(sandbox, RUNNING))
    assert is_whole([session.prompt(prompt).context for prompt in prompts][-1])


def test_instructions_outlive_a_compaction_and_a_second_clear(sandbox):
    second, _ = after_clear(sandbox, work(sandbox, RUNNING))
    second.prompt("carry on")
    second.edit("quoting.py")
    second.stop("Partly there.")
    restored = second.compact().context
    assert RULE in restored and STEP in restored
    third, _ = after_clear(sandbox, second)
    assert is_whole(third.prompt("carry on").context)


def test_a_clear_never_takes_a_parallel_sessions_work(sandbox):
    mine = work(sandbox, gone())
    work(sandbox, RUNNING, goal="Rewrite the webhook dispatcher").end("clear")
    session, background = after_clear(sandbox, mine)
    assert "webhook" not in background + session.prompt("carry on").context
    assert "CSV exporter" in background


def test_two_clears_at_once_without_a_process_say_nothing(sandbox):
    work(sandbox, goal="Rewrite the webhook dispatcher").end("clear")
    assert after_clear(sandbox, work(sandbox))[1] == ""


def test_a_killed_host_is_resumed_with_what_no_hook_saw_and_what_changed_since(sandbox):
    work(sandbox, gone()).edit("unseen.py")
    sandbox.git("commit", "-q", "--allow-empty", "-m", "Placeholder")
    session = sandbox.session()
    assert "CSV exporter" in session.start().context
    sandbox.write("tax.py", "rate = 1\n")
    sandbox.git("add", "tax.py")
    sandbox.git("commit", "-q", "-m", "Add the tax rate")
    sandbox.git("switch", "-q", "-c", "other")
    resumed = session.prompt("continue").context
    assert is_whole(resumed) and "unseen.py" in resumed
    changes = resumed.partition("Changed since")[2]
    assert all(part in changes for part in ("is now other", "Add the tax rate", "tax.py"))


def test_a_fresh_session_on_the_same_subject_resumes_only_if_it_points_back(sandbox):
    work(sandbox).end()
    for opening, resumes in (("Document", False), ("Back to", True)):
        session = sandbox.session()
        session.start()
        assert (STEP in session.prompt(f"{opening} this: {GOAL}").context) == resumes


def test_a_session_that_is_still_open_is_not_offered(sandbox):
    work(sandbox, RUNNING)
    assert sandbox.session().start().context == ""
    sandbox.configure(QUIET + "digests = true")
    session = sandbox.session()
    brief = session.start().context
    assert "Earlier work" not in brief and "another session" in brief
    assert STEP not in brief + session.prompt("carry on").context


def test_a_fresh_start_offers_neither_finished_work_nor_another_branchs(sandbox):
    work(sandbox).end()
    sandbox.git("switch", "-q", "-c", "other")
    finished = work(sandbox, goal="Rewrite the webhook dispatcher")
    todos(finished, dispatch="completed")
    finished.stop()
    finished.end()
    assert "Earlier work" not in sandbox.session().start().context


def test_sessions_that_ran_side_by_side_are_told_apart_only_by_the_prompt(sandbox):
    first, second = work(sandbox), work(sandbox, goal="Rewrite the webhook dispatcher")
    first.edit("later.py")
    first.end()
    second.end()
    vague, plain = sandbox.session(), sandbox.session()
    assert "Earlier work" not in vague.start().context
    assert STEP not in vague.prompt("carry on").context
    plain.start()
    assert STEP in plain.prompt("Back to the webhook dispatcher").context


def test_a_resumed_session_hears_only_of_changes(sandbox):
    session = work(sandbox)
    session.end()
    assert session.start("resume").context == ""
    time.sleep(0.02)  # a file's time is coarser than the clock
    sandbox.write("export.py", "rows = [1]\n")
    told = session.start("resume").context
    assert "Files that differ: export.py" in told and GOAL not in told


def test_if_the_user_wants_it_the_agent_is_reminded_once_when_its_todos_are_done(sandbox):
    sandbox.configure(QUIET + "handoff_reminder = true")
    session = work(sandbox)
    assert "save_handoff" not in session.prompt("And the rest?").context
    todos(session, export="completed")
    sandbox.configure(QUIET)
    assert "save_handoff" not in session.prompt("Well?").context
    sandbox.configure(QUIET + "handoff_reminder = true")
    assert "save_handoff" in session.prompt("Good.").context
    session.compact()
    assert "save_handoff" not in session.prompt("Thanks.").context


def test_offers_can_be_switched_off(sandbox):
    sandbox.configure(QUIET + "handoffs = false")
    session, background = after_clear(sandbox, work(sandbox, RUNNING))
    assert background + session.prompt("carry on").context == ""


def test_a_session_left_open_in_another_host_is_resumed_on_request(sandbox, workspace):
    work(sandbox, RUNNING)
    sandbox.run("index")
    with pytest.raises(HoldoverError, match="No closed session"):
        resume_on_request(workspace, "", open_thread(workspace.db, "claude-code", "beside"))
    assert STEP in resume_on_request(workspace, "", open_thread(workspace.db, "codex", "after"))[1]
