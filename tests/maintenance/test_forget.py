"""Any id that is shown can be forgotten, and brought back."""

import pytest

from holdover import Holdover, HoldoverError
from holdover.maintenance import forget, purge
from holdover.memory.table import select
from holdover.pipeline.show import find_entry
from holdover.search.index import withheld_as


def test_a_message_and_a_commit_stay_forgotten_until_undone(sandbox):
    sandbox.git("commit", "--allow-empty", "-m", "Paint the shed blue, to match the gate")
    session = sandbox.session()
    session.user("Paint the shed green")
    with Holdover() as memory:
        memory.index()
        hits = memory.recall("shed")
        assert {hit.kind for hit in hits} == {"turn", "commit"}
        for hit in hits:
            with pytest.raises(HoldoverError, match="not the agent's"):
                memory.forget(hit.id, by_user=False)
            memory.forget(hit.id)
        memory.index()
        assert memory.recall("shed") == []
        assert "green" not in session.compact().context
        for hit in hits:
            memory.forget(hit.id, undo=True)
        assert {hit.id for hit in memory.recall("shed")} == {hit.id for hit in hits}


def test_a_message_that_was_forgotten_and_then_purged_cannot_be_brought_back(workspace, past):
    (message,) = past().user("Paint the shed green").thread.first("prompt")
    forget.forget_entry(workspace, find_entry(workspace, message.id), "user")
    purge.purge(workspace, find_entry(workspace, message.id))
    assert withheld_as(workspace.db, message.id) == "purged"
    for marker in (1, 0):  # the second is what format 8 left
        workspace.db.execute("UPDATE withheld SET purged = ?", (marker,))
        assert forget.list_forgotten(workspace, 10) == []
        with pytest.raises(HoldoverError, match="was purged"):
            forget.undo(workspace, find_entry(workspace, message.id), "user")


def test_the_commands_tell_the_user_from_the_agent(sandbox):
    agents = sandbox.json("remember", "The shed is green", "--tag", "paint")
    users = sandbox.json("remember", "--yes", "The gate is blue")
    assert (agents["by"], users["by"], agents["tags"]) == ("agent", "user", ["paint"])
    assert "--undo" in sandbox.run("forget", agents["id"][:7]).stdout
    assert "not the agent's" in sandbox.run("forget", users["id"], check=False).stderr
    assert "The shed is green" in sandbox.run("forget", "--undo", agents["id"]).stdout


@pytest.mark.parametrize(
    ("said", "answer", "hidden"),
    [
        ("Please remember that the shed is green.", "Noted: the shed is green.", 2),
        ("Remember that the shed is green.", "Noted: the shed is green. The gate rusts.", 1),
        ("Remember that the shed is green. Oil the gate.", "Noted: the shed is green.", 0),
        ("Remember that the old garden shed is green and stores bicycles.", "Now the shed.", 1),
        ("Remember that the shed is green. Do it again.", "Noted: the shed is green.", 0),
        ("Remember that the shed is green.", "The shed is not green.", 1),
        ("Remember that the shed is green.", "The shed isn't green.", 1),
        ("Remember that the shed is not green.", "Noted: the shed isn't green.", 2),
    ],
)
def test_forgetting_names_what_it_hides_and_hides_nothing_that_says_more(
    workspace, past, said, answer, hidden
):
    past().user(said).agent(answer)
    (memory,) = select(workspace, "true")
    entry = find_entry(workspace, memory.id)
    assert forget.forget_entry(workspace, entry, "user").count("Hidden with it") == hidden
    texts = [one.text for one in forget.list_forgotten(workspace, 10)]
    assert texts == [said, answer][:hidden][::-1]
    forget.undo(workspace, entry, "user")
    assert forget.list_forgotten(workspace, 10) == []


def test_a_lesson_does_not_hide_a_quoted_message_that_says_more_than_the_lesson(workspace, past):
    lesson = past().teaches("Work on a branch.", "mend the login form, on a branch").lesson
    assert forget.hidden_with(workspace, find_entry(workspace, lesson.id)) == []


def test_a_ledger_that_a_search_finds_can_be_shown_and_forgotten(sandbox):
    sandbox.session().user("Paint the shed")
    sandbox.write("thoughts/ledgers/CONTINUITY_CLAUDE-a.md", "# Vault\n## Goal\nTry zyxw\n")
    with Holdover() as memory:
        memory.index()
        (hit,) = memory.recall("zyxw")
    assert "Try zyxw" in sandbox.run("show", hit.id).stdout
    assert "zyxw" in sandbox.run("restore").stdout
    sandbox.run("forget", "--yes", hit.id)
    assert "zyxw" not in sandbox.run("restore").stdout
