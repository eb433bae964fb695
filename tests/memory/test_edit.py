"""Taking changes back."""

import pytest

from holdover.memory.edit import revise, undo
from holdover.memory.remember import remember
from holdover.memory.table import find_memory, select
from holdover.store.errors import HoldoverError


def in_force(workspace):
    return sorted(memory.content for memory in select(workspace, "state = 'live'"))


def test_whichever_version_is_brought_back_is_the_only_one_in_force(workspace):
    ids, last = {}, ""
    for port in "123":
        last = ids[port] = remember(workspace, f"Port {port}", "user", supersedes=last).memory.id
    for port in "1313":
        undo(workspace, find_memory(workspace, ids[port]), "user")
        assert in_force(workspace) == [f"Port {port}"]


def test_bringing_back_a_merged_memory_leaves_the_one_that_it_was_merged_into(workspace):
    kept = remember(workspace, "The gate is blue", "user").memory
    old = remember(workspace, "The shed is green", "user").memory
    remember(workspace, "The gate is blue", "user", supersedes=old.id, tags=["paint"])
    undo(workspace, find_memory(workspace, old.id), "user")
    assert in_force(workspace) == ["The gate is blue", "The shed is green"]
    assert find_memory(workspace, kept.id).tags == []
    with pytest.raises(HoldoverError, match="no change to undo"):
        undo(workspace, find_memory(workspace, kept.id), "user")


def test_an_agent_undoes_its_own_steps_and_stops_at_the_users(workspace):
    memory = remember(workspace, "The shed is green", "agent").memory
    revise(workspace, memory, "user", tags=["paint"])
    revise(workspace, memory, "agent", context="Seen today")
    assert undo(workspace, memory, "agent").context == ""
    with pytest.raises(HoldoverError, match="The user made"):
        undo(workspace, memory, "agent")
