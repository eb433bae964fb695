"""What a restore says is being worked on, is running, and is failing."""

import pytest

from holdover.packing.packer import pack
from holdover.pipeline.preview import preview_restore
from holdover.session.render_work import work_items
from holdover.session.state import WorkingState
from tests.handoff_work import thread_of, todos
from tests.session.test_render import section

TASK = "Port the billing reports to the columnar engine."
ASIDE = "By the way, the staging database is the one that is called blue, not green."


@pytest.fixture
def session(sandbox):
    return sandbox.session()


@pytest.fixture
def restored(workspace, session):
    return lambda title: section(
        preview_restore(workspace, thread_of(workspace, session)).text, title
    )


def test_an_interruption_joins_the_task_also_once_it_is_answered(session, restored):
    session.user(TASK)
    session.edit("reports.py")
    session.user(ASIDE)
    assert TASK in restored("current request")
    assert ASIDE in restored("current request")
    session.assistant("Noted.")
    session.user("ok, carry on")
    assert TASK in restored("current request")
    session.assistant("All ported.")
    session.user("continue")
    assert TASK in restored("current request")
    session.assistant("Nothing is left.")
    session.user("Now write the release notes.")
    assert TASK not in restored("current request")


def test_a_question_stays_answered_when_a_worker_reports_back(session, restored):
    session.user("Which engine is it?")
    session.assistant("The columnar one.")
    session.user("<task-notification><result>Audit is clean</result></task-notification>")
    session.edit("reports.py")
    assert "Which engine" in restored("you had replied")


def test_words_between_two_steps_are_no_reply(session, restored):
    session.user(TASK)
    todos(session, Port="in_progress")
    session.assistant("Need one more import.")
    assert TASK in restored("current request")


def test_a_plan_that_is_handed_back_is_the_task_and_the_agents_words(session, restored):
    session.user("Implement the following plan:\n\n# Ring buffer\nUse one.")
    session.edit("buffer.py")
    session.user(ASIDE)
    assert "you wrote this and the user accepted it" in restored("Your current task")
    assert "Ring buffer" in restored("Your current task")
    assert ASIDE in restored("Your current task")


def test_a_pass_in_one_folder_says_nothing_of_a_failure_in_another(session, restored):
    session.user(TASK)
    session.shell("cd api && npm test", "(fail) rounds up", failed=True)
    session.edit("web/page.ts")
    session.shell("cd web && npm test", "4 passed")
    assert "(fail) rounds up" in restored("results")
    session.shell("cd api && npm test -- --bail", "9 passed")
    session.shell("cd web && npm test", "4 passed")
    assert "FAILED" not in restored("results")


def test_a_failure_that_was_overcome_in_another_way_is_dropped(session, restored):
    session.user(TASK)
    session.shell("node prepare.js && node seed.js", "Error: Cannot find module", failed=True)
    session.shell("node other.js")
    assert "Cannot find module" in restored("failures")
    session.shell("cd tools && node seed.js")
    assert "Cannot find module" not in restored("failures")


def test_what_was_started_is_listed_until_it_is_seen_to_end(session, restored):
    session.user(TASK)
    session.shell("python -m http.server 9000 > log 2>&1 &")
    session.call("Bash", {"command": "pytest"}, "Running", details={"backgroundTaskId": "b1"})
    assert "http.server" in restored("not seen to end")
    assert "pytest" in restored("not seen to end")
    session.shell("kill %1")
    task = {"task_id": "b1", "status": "failed", "exitCode": 1, "output": "FAILED a.py::test_rate"}
    session.call("TaskOutput", {"task_id": "b1"}, details={"task": task})
    assert not restored("not seen to end")
    assert "test_rate" in restored("results")


def test_what_an_unknown_program_created_is_done(session, restored):
    session.user(TASK)
    session.shell("tracker create 'Slow export'", "Created OPS-12")
    assert "tracker create: OPS-12" in restored("Already done")


def test_a_bare_opening_request_comes_with_the_file_that_was_read_for_it(session, restored):
    session.user("implement")
    session.call("Read", {"file_path": str(session.folder / "plan.md")})
    assert "You began by reading plan.md" in restored("current request")


def test_a_request_that_names_its_file_is_given_no_other(session, restored):
    session.user("@notes/plan.md")
    session.call("Read", {"file_path": str(session.folder / "README.md")})
    assert "README.md" not in restored("current request")


@pytest.mark.parametrize("opening", ["/review 7", "Implement the following plan:\n\n# Plan"])
def test_a_later_message_is_not_said_to_have_begun_the_session(session, restored, opening):
    for message in (opening, TASK, "Now describe the change in the release notes."):
        session.user(message)
        session.edit("reports.py")
        session.assistant("That is done.")
    assert TASK in restored("An early request")


def test_the_steps_of_a_script_to_write_are_no_instructions(workspace, session):
    session.user("Write a script that would:\n - edit a file\n - do not commit it\n\nNever push.")
    state = WorkingState(thread_of(workspace, session))
    assert [one.text for one in state.standing_instructions] == ["Never push."]


def test_a_logged_error_is_not_given_as_the_cause_of_a_filtered_run(session, restored):
    session.user(TASK)
    session.shell("npm test | tail -3", "error: queue is full\n1 failed, 9 passed")
    assert "FAILED; its filtered output has “error: queue is full”" in restored("Latest test")


def test_a_script_that_worked_from_another_folder_has_not_failed(session, restored):
    session.user(TASK)
    session.shell("cd tools && node bin/seed.js", "cd: no such directory", failed=True)
    session.shell("node tools/bin/seed.js")
    assert "no such directory" not in restored("failures")


def test_only_the_latest_error_of_a_step_is_open(session, restored):
    session.user(TASK)
    session.shell("vault read db", "Error: no address", failed=True)
    session.shell("vault read db 2>&1", "Error: token expired", failed=True)
    assert "token expired" in restored("failures")
    assert "no address" not in restored("failures")


def test_a_failed_edit_is_over_once_its_file_has_been_read(session, restored):
    session.user(TASK)
    session.call("Write", {"file_path": "/a.py", "content": "x"}, "Error: unread", failed=True)
    session.call("Read", {"file_path": "/b.py"}, "y")
    assert "unread" in restored("failures")
    session.call("Read", {"file_path": "/a.py"}, "y")
    assert "unread" not in restored("failures")


def test_a_subagents_log_is_not_its_report(session, restored):
    session.user(TASK)
    for result in ('{"type":"user","te\n{"type":"assistant"}', "Two reports use joins."):
        task = {"task_type": "local_agent", "status": "completed", "result": result}
        session.call("TaskOutput", {"task_id": "a1"}, details={"task": task})
    assert "Two reports use joins." in restored("earlier words")
    assert '"type"' not in restored("earlier words")


def test_a_go_ahead_comes_with_the_question_that_it_answers(session, restored):
    session.user(TASK)
    session.assistant("Ported.\n```\nShall I drop the old tables?\n```")
    session.user("proceed")
    assert "drop the old tables" in restored("current request")


def test_a_message_that_is_sent_again_with_more_keeps_what_it_answered(session, restored):
    session.user(TASK)
    session.assistant("I would back up, port the reports, then drop the old tables.")
    session.user("Skip the backup, do the rest")
    session.user(f"Skip the backup, do the rest. {ASIDE}")
    assert "drop the old tables" in restored("current request")


@pytest.mark.parametrize(
    ("answer", "is_decision"),
    [
        ("The export stalls if the root cause is the cache.", False),
        ("The log says that Levi chose the slow export path.", False),
        ('An entry might read "We chose the columnar engine for speed" there.', False),
        ("The root cause is the cache, even if the export stalls.", True),
    ],
)
def test_a_supposition_is_no_decision(session, restored, answer, is_decision):
    session.user(TASK)
    session.assistant(answer)
    assert ("Concluded" in restored("earlier words")) == is_decision


def test_a_failure_is_in_doubt_once_another_step_has_worked(session, restored):
    session.user(TASK)
    session.shell("rm old.csv", "Error: denied", failed=True)
    assert "got past it" not in restored("failures")
    session.shell("git rm old.csv")
    assert "denied”; later steps may have got past it" in restored("failures")


def test_an_error_is_quoted_and_not_the_hint_after_it(session, restored):
    session.user(TASK)
    session.shell("npm test", " ERROR  Wrong package manager\nSee the manual", failed=True)
    assert "Wrong package manager" in restored("results")


@pytest.mark.parametrize(
    ("command", "place"),
    [("npm test", " in web"), ("cd ../api && npm test", " from web"), ("cd /api && npm test", "")],
)
def test_a_check_that_leaves_a_folder_did_not_run_in_it(workspace, session, command, place):
    session.user(TASK)
    session.shell(command, "4 passed")
    state = WorkingState(thread_of(workspace, session))
    state.checks[0].data["cwd"] = "web"
    assert f"`{command}`{place} passed" in pack(work_items(state), 5000).text


def test_a_file_that_was_read_before_a_request_is_not_its_task(session, restored):
    session.call("Read", {"file_path": "/plan.md"}, "Port the reports.")
    session.assistant("Ported.")
    session.user("Commit it")
    assert "plan.md" not in restored("current request")


def test_words_that_the_user_cut_short_are_no_reply(session, restored):
    session.user(TASK)
    session.assistant("I will start with the monthly report.")
    session.user("[Request interrupted by user]")
    session.user(ASIDE)
    assert TASK in restored("current request")


def test_a_session_without_words_names_the_file_that_it_began_with(session, restored):
    session.call("Read", {"file_path": "/plan.md"}, "Port the reports.")
    assert "You began by reading /plan.md" in restored("No typed request")


def test_totals_before_a_cut_do_not_make_a_pass(session, restored):
    session.user(TASK)
    session.shell("npm test | head -2", "4 passed\nRunning the next package")
    assert "result not known" in restored("results")


def test_a_commit_that_a_hook_stopped_is_not_done(session, restored):
    session.user(TASK)
    session.shell("git commit -m Port | tail -1", "pre-commit hook failed (code 2)")
    assert not restored("Already done")


def test_a_harness_that_tidies_up_has_not_passed(session, restored):
    session.user(TASK)
    session.shell("./run-tests.sh all", "FAILED a.py::test_rate", failed=True)
    session.shell("./run-tests.sh teardown", "Removed")
    assert "test_rate" in restored("results")
    assert "passed" not in restored("results")


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("go test -run TestGetUser", "passed"),
        ("git stash && npm test && git stash pop", "result not known"),
        ("git stash pop && npm test", "passed"),
    ],
)
def test_a_result_is_that_of_the_code_as_it_stands(session, restored, command, result):
    session.user(TASK)
    session.shell(command, "4 passed")
    assert f"`{command}` {result}" in restored("results")


def test_a_missing_file_is_the_error_and_not_what_was_printed_after_it(session, restored):
    session.user(TASK)
    session.shell("pwd && ls bin", "ls: bin: No such file or directory\n/repo", failed=True)
    assert "No such file" in restored("failures")
