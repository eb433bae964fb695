"""Which work "carry on" means, and what a handoff says of it."""

import pytest

from holdover.handoffs.read import read_handoff
from tests.handoff_work import GOAL, STEP, derived, work


def committed(sandbox, request=GOAL):
    session = sandbox.session()
    session.user(request)
    session.edit("export.py")
    session.shell("git commit -m 'Stream invoice rows'", "[main abc1234] Stream invoice rows")
    return session


def first_prompt(sandbox, text):
    session = sandbox.session()
    session.start()
    return session.prompt(text).context


def test_carry_on_takes_the_newest_unfinished_work_and_names_its_branch(sandbox):
    work(sandbox, goal="Rewrite the login form with passkeys.").end()
    sandbox.git("checkout", "-b", "invoices")
    work(sandbox).end()
    sandbox.git("checkout", "-")
    resumed = first_prompt(sandbox, "carry on")
    assert STEP in resumed
    assert "The branch was invoices" in resumed
    assert "passkeys" not in resumed


@pytest.mark.parametrize(
    "prompt", ["Add a CSV exporter for credit invoices", "Continue. Add passkeys to the login form"]
)
def test_a_new_task_does_not_resume_a_finished_one(sandbox, prompt):
    session = committed(sandbox)
    session.stop()
    session.end()
    assert "resumed" not in first_prompt(sandbox, prompt)


def test_a_commit_is_evidence_and_names_work_that_the_request_does_not(sandbox, workspace):
    session = committed(sandbox, "Work on it now")
    assert derived(workspace, session)["outcome"] == "PARTIAL_MINUS"
    session.assistant("Done.")
    fields = derived(workspace, session)
    assert (fields["topic"], fields["outcome"]) == ("Stream invoice rows", "SUCCEEDED")
    session.edit("export.py")
    session.assistant("One more change.")
    assert derived(workspace, session)["outcome"] == "PARTIAL_PLUS"


def test_a_merge_outranks_the_check_that_failed_before_it(sandbox, workspace):
    session = committed(sandbox)
    session.shell("pytest", "1 failed", failed=True)
    session.shell("gh pr merge 7 --squash")
    session.assistant("Merged.")
    assert derived(workspace, session)["outcome"] == "SUCCEEDED"


def test_a_session_that_began_with_a_plan_says_whose_it_is(sandbox, workspace):
    session = sandbox.session()
    session.user("Implement the following plan:\n\n# Ring buffer\nUse one.")
    session.edit("buffer.py")
    summary = derived(workspace, session)["task_summary"]
    assert summary == "The agent's plan, which the user accepted: Ring buffer"


@pytest.mark.parametrize(
    "text",
    [
        "objective: Port reports\ncurrent_state: {tests: green}\nnext_actions: [Audit]",
        "objective: Port reports\ncurrent_state: Half of them run\nremaining: [Audit]",
        "handoff:\n  task: {summary: Port reports}\n  progress: {pendingTasks: [Audit]}",
        "task_summary: {goal: Port reports}\nnext_steps: [{task: Audit}]",
    ],
)
def test_a_yaml_handoff_in_a_shape_of_its_own_is_read_for_what_it_has(text):
    handoff, faults, _ = read_handoff("handoff.yaml", text)
    assert (handoff.task_summary, handoff.next_steps, faults) == ("Port reports", ["Audit"], [])
