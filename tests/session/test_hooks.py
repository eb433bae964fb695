from holdover.journal.threads import find_thread
from holdover.session.claim_grading import with_grades

REPORT = "- ✓ VERIFIED: a.py retries twice\n- ✓ VERIFIED: b.py never retries\nThat is all."


def test_a_subagents_false_mark_is_downgraded_and_its_parent_told_once(sandbox, workspace):
    parent = sandbox.session()
    parent.call("Read", {"file_path": "b.py"})
    parent.prompt("Look into the retries")
    child = parent.subagent("Find the retry logic")
    assert "✓ VERIFIED" in child.hook("SubagentStart").context
    child.call("Read", {"file_path": "a.py"})
    child.hook("SubagentStop", last_assistant_message=REPORT)
    graded = with_grades(find_thread(workspace.db, parent.id), REPORT)
    assert graded == "✓ a.py retries twice\n✗ b.py never retries\nThat is all."
    told = parent.prompt("And so?").context
    assert "b.py was never opened" in told and "a.py" not in told
    assert parent.prompt("I see").context == ""
