import pytest

from holdover.handoffs.model import load_record
from holdover.handoffs.save import save
from holdover.handoffs.schema import Handoff
from holdover.handoffs.write import as_yaml
from holdover.packing.tokens import count_tokens
from holdover.store.errors import HoldoverError
from holdover.store.ids import handoff_id
from tests.handoff_work import GOAL, RULE, derived, thread_of, todos


@pytest.fixture
def session(sandbox):
    session = sandbox.session()
    session.user(GOAL)
    session.edit("export.py")
    return session


def test_a_handoff_holds_the_task_the_rules_the_deeds_and_what_is_left(workspace, session):
    session.user(RULE)
    session.assistant("I decided to stream with a generator, since invoices outgrow memory.")
    session.shell("git commit -m 'Begin'", "[main 1a2b3c4] Begin the exporter")
    session.assistant(
        "Committed.\n\n## Next steps\n1. Quote fields\n2. Add docs\n\nWhich encoding?"
    )
    handoff = Handoff(**derived(workspace, session))
    assert (handoff.id, handoff.session_id) == (handoff_id(session.id), session.id)
    assert (handoff.task_summary, handoff.instructions) == (GOAL, [RULE])
    assert handoff.next_steps == ["Quote fields", "Add docs"]
    assert handoff.open_questions == ["Which encoding?"]
    assert handoff.done == ["git commit 1a2b3c4 Begin the exporter"]
    assert "generator" in handoff.key_decisions[0]
    assert handoff.files == ["export.py"]


def test_talk_alone_leaves_no_handoff(sandbox, workspace):
    chat = sandbox.session()
    chat.user(GOAL)
    chat.call("mcp__holdover__recall", {"question": "csv"})
    chat.assistant("That would take a generator.")
    assert derived(workspace, chat) is None


@pytest.mark.parametrize(
    ("done", "left", "command", "fails", "state", "outcome"),
    [
        (0, 0, "", False, "implementing", "UNKNOWN"),
        (0, 0, "pytest", False, "testing", "SUCCEEDED"),
        (0, 0, "pytest", True, "testing", "FAILED"),
        (2, 0, "", False, "complete", "SUCCEEDED"),
        (2, 0, "pytest", True, "testing", "PARTIAL_MINUS"),
        (4, 1, "", False, "implementing", "PARTIAL_PLUS"),
        (1, 1, "pytest", False, "implementing", "PARTIAL_MINUS"),
        (0, 2, "pytest", True, "testing", "FAILED"),
        (0, 0, "psql -f seed.sql", True, "blocked", "UNKNOWN"),
    ],
)
def test_state_and_outcome_follow_the_evidence_and_not_the_agents_word(
    workspace, session, done, left, command, fails, state, outcome
):
    if done or left:
        statuses = ["completed"] * done + ["pending"] * left
        todos(session, **{f"step {number}": status for number, status in enumerate(statuses)})
    if command:
        session.shell(command, "Error: refused" if fails else "3 passed", failed=fails)
    session.assistant("All done, and the tests pass.")
    fields = derived(workspace, session)
    assert (fields["current_state"], fields["outcome"]) == (state, outcome)
    assert (fields["verification"]["status"] == "verified") == (command == "pytest" and not fails)


def test_a_linter_that_passes_does_not_hide_failing_tests(workspace, session):
    session.shell("pytest", "FAILED test_rows", failed=True)
    session.shell("ruff check .", "All checks passed!")
    session.assistant("Clean.")
    assert derived(workspace, session)["next_steps"] == ["Make this pass: pytest"]


def test_an_edit_after_the_tests_leaves_the_outcome_unknown(workspace, session):
    session.shell("pytest", "3 passed")
    session.edit("export.py")
    session.assistant("Done.")
    fields = derived(workspace, session)
    assert (fields["outcome"], fields["verification"]["status"]) == (
        "UNKNOWN",
        "partially_verified",
    )


def test_a_finished_list_does_not_finish_the_next_request(workspace, session):
    todos(session, export="completed")
    session.user("Now move the billing cron job to midnight")
    session.edit("cron.py")
    fields = derived(workspace, session)
    assert (fields["current_state"], fields["outcome"]) == ("implementing", "UNKNOWN")
    assert fields["last_request"] == "Now move the billing cron job to midnight"


def test_a_commit_finishes_the_work_unless_the_agent_says_that_more_is_left(workspace, session):
    session.shell("git commit -am x", "[main 1a2b3c4] Export")
    session.assistant("Committed; nothing left to do.")
    assert derived(workspace, session)["current_state"] == "complete"
    session.assistant("Half done: quoting is still to do.")
    assert derived(workspace, session)["next_steps"] == ["Half done: quoting is still to do."]


def test_a_withdrawn_instruction_is_in_no_field(sandbox, workspace):
    session = sandbox.session()
    session.user(f"{GOAL} Always use tabs.")
    session.edit("export.py")
    session.user("Forget what I said about tabs.")
    assert "Always use tabs" not in as_yaml(derived(workspace, session))


def test_a_long_session_still_fits_about_400_tokens(workspace, session):
    for number in range(40):
        session.user(f"Rework the ledger module number {number} " + "in every respect " * 40)
        session.edit(f"src/billing/module_{number}.py")
    todos(session, **{f"Review module {number} with care": "pending" for number in range(30)})
    session.assistant("Here is what I did. " * 300)
    assert count_tokens(as_yaml(derived(workspace, session))) <= 450


def test_what_the_agent_saves_wins_until_it_works_on(workspace, session):
    given = {
        "next_steps": ["Ask Finance"],
        "key_decisions": ["No pandas"],
        "current_state": "blocked",
    }
    saved = save(workspace, thread_of(workspace, session), given).fields
    assert saved == saved | given | {"task_summary": GOAL, "files": ["export.py"]}
    session.edit("more.py")
    later = derived(workspace, session)
    assert (later["current_state"], later["key_decisions"]) == ("implementing", ["No pandas"])
    assert later["next_steps"][-1] == "Noted before later work: Ask Finance"


def test_a_saved_handoff_is_validated_and_redacted(sandbox, workspace, session):
    thread, token = thread_of(workspace, session), "ghp_" + "a1B2" * 9
    with pytest.raises(HoldoverError, match="current_state"):
        save(workspace, thread, {"current_state": "tired"})
    save(workspace, thread, {"notes": f"Use {token}"})
    assert token.encode() not in sandbox.stored_bytes()


def test_a_rewind_takes_the_derived_text_away_at_once(workspace, session):
    derived(workspace, session)
    workspace.db.execute("UPDATE events SET state = 'rewound' WHERE kind = 'prompt'")
    assert load_record(workspace.db, handoff_id(session.id)) is None
    assert "invoices" not in str(derived(workspace, session))
