"""Any id that is shown can be forgotten, and brought back."""

import pytest

from holdover import Holdover, HoldoverError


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


def test_the_commands_tell_the_user_from_the_agent(sandbox):
    agents = sandbox.json("remember", "The shed is green", "--tag", "paint")
    users = sandbox.json("remember", "--yes", "The gate is blue")
    assert (agents["by"], users["by"], agents["tags"]) == ("agent", "user", ["paint"])
    assert "--undo" in sandbox.run("forget", agents["id"][:7]).stdout
    assert "not the agent's" in sandbox.run("forget", users["id"], check=False).stderr
    assert "The shed is green" in sandbox.run("forget", "--undo", agents["id"]).stdout
