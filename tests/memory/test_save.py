"""Saving, merging, correcting and forgetting, through the Python class."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from holdover import Holdover, HoldoverError
from holdover.memory.edit import revise
from holdover.memory.table import find_memory, occurrences
from tests.sentence_model import use_model


@pytest.fixture
def memory(sandbox):
    with Holdover() as memory:
        yield memory


def recalled(memory, question):
    return [hit.text for hit in memory.recall(question)]


def test_a_memory_keeps_all_that_it_was_given(sandbox, memory):
    sandbox.write("src/retry.py", "BUDGET = 7")
    saved = memory.remember(
        "The retry budget in src/retry.py is 7",
        type="architectural decision",
        context="The gateway gives up after 8",
        tags=["Network", "network"],
    )
    shown = memory.show(saved.id[:7])
    assert (shown["type"], shown["by"]) == ("ARCHITECTURAL_DECISION", "user")
    assert (shown["tags"], shown["files"]) == (["network"], ["src/retry.py"])
    assert shown["marker"] == "✓ VERIFIED"
    assert shown["verification"]["evidence"][0]["type"] == "manual_check"
    assert recalled(memory, "gateway") == [saved.content]


def test_the_users_scope_is_found_from_every_project_and_a_projects_is_not(sandbox, memory):
    memory.remember("Sign commits with the hardware key", scope="user")
    memory.remember("Commits here name a ticket")
    with Holdover(sandbox.make_repository(sandbox.home / "other")) as other:
        assert recalled(other, "commits") == ["Sign commits with the hardware key"]
    assert len(recalled(memory, "commits")) == 2


def test_a_duplicate_merges_and_the_users_words_win(memory, workspace):
    guess = memory.remember("We use pnpm for installs", by_user=False, tags=["js"])
    assert guess.marker == "✗ UNCERTAIN"
    said = memory.remember("Always use pnpm for installs")
    again = memory.remember("use pnpm for installs", by_user=False)
    assert guess.id == said.id == again.id
    assert (again.content, again.by, again.tags) == ("Always use pnpm for installs", "user", ["js"])
    assert [one["by_user"] for one in occurrences(workspace, again)] == [False, True]


def test_a_contradiction_stands_beside_the_old_fact_newest_first(memory):
    memory.remember("The retry budget is 7")
    memory.remember("The retry budget is 5")
    assert recalled(memory, "retry budget") == ["The retry budget is 5", "The retry budget is 7"]


def test_a_correction_by_id_replaces_and_can_be_undone_by_either_id(memory):
    for undone_by in ("old", "new"):
        old = memory.remember("The retry budget is 7", type="ARCHITECTURAL_DECISION")
        new = memory.remember("The retry budget is 5", supersedes=old.id[:7])
        assert recalled(memory, "retry budget") == [new.content]
        assert new.type == old.type
        assert memory.show(old.id)["superseded_by"] == new.id
        memory.forget({"old": old, "new": new}[undone_by].id, undo=True)
        assert recalled(memory, "retry budget") == [old.content]


@pytest.mark.parametrize(
    ("first", "second", "replaces"),
    [
        ("The retry budget is 7", "Correction: the retry budget is 5", True),
        ("The retry budget is 7", "The retry budget is 5, not 7", True),
        ("The staging host is ash", "The staging host is now birch", True),
        ("Use npm for installs", "Use pnpm for installs instead of npm", True),
        ("The retry budget is 7", "Actually, the timeout is 5", False),
        ("The retry budget is 7", "Actually, the retry budget applies to uploads and mail", False),
        ("The staging port is 80", "The production port is now 81", False),
        ("The retry budget is 7", "The retry delay is 5, not 6", False),
    ],
)
def test_the_users_explicit_correction_replaces_only_what_it_is_about(
    memory, first, second, replaces
):
    old = memory.remember(first)
    memory.remember(second)
    assert memory.show(old.id)["state"] == ("superseded" if replaces else "live")


def test_an_agent_cannot_correct_forget_or_bring_back_the_users_word(memory):
    mine = memory.remember("The retry budget is 7")
    memory.remember("Correction: the retry budget is 9", by_user=False)
    with pytest.raises(HoldoverError, match="only the user can correct"):
        memory.remember("The retry budget is 5", supersedes=mine.id, by_user=False)
    with pytest.raises(HoldoverError, match="not the agent's to forget"):
        memory.forget(mine.id, by_user=False)
    assert memory.show(mine.id)["state"] == "live"
    memory.forget(mine.id)
    with pytest.raises(HoldoverError, match="The user made the last change"):
        memory.forget(mine.id, undo=True, by_user=False)
    with pytest.raises(HoldoverError, match="The user removed this"):
        memory.remember("The retry budget is 7", by_user=False)


def test_forgetting_and_an_edit_are_undone_and_stay_in_the_history(memory, workspace):
    saved = memory.remember("The cache is warmed at noon")
    revise(workspace, find_memory(workspace, saved.id), "user", content="The cache is cold")
    memory.forget(saved.id, undo=True)
    memory.forget(saved.id)
    assert recalled(memory, "cache") == []
    memory.forget(saved.id, undo=True)
    assert recalled(memory, "cache") == ["The cache is warmed at noon"]
    changes = [version["change"] for version in memory.show(saved.id)["history"]]
    assert changes == ["saved", "revised", "undone", "forgotten", "restored"]


def test_a_memory_is_possibly_stale_once_its_file_has_changed_or_gone(sandbox, memory):
    file = sandbox.write("retry.py", "BUDGET = 7\n")
    saved = memory.remember("The budget is 7", files=["retry.py"])
    sandbox.write("retry.py", "BUDGET = 7\r\n")
    assert memory.show(saved.id)["marker"] == "✓ VERIFIED"
    sandbox.write("retry.py", "BUDGET = 8\n")
    assert "possibly stale: retry.py changed" in memory.show(saved.id)["marker"]
    assert "possibly stale" in memory.recall("budget")[0].marker
    file.unlink()
    assert "possibly stale: retry.py is gone" in memory.show(saved.id)["marker"]


def test_secrets_never_reach_the_home(sandbox, memory):
    token, commit = "ghp_" + "a1B2" * 9, "4f2a9c1d" * 5
    saved = memory.remember(
        f"Deploy {commit} with {token} to postgres://app:s3cretPass9@db/app",
        context=f"token={token}",
        tags=[token],
    )
    assert commit in saved.content
    stored = sandbox.stored_bytes().lower()
    assert token.lower().encode() not in stored
    assert b"s3cretpass9" not in stored


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("  ", {}, "is empty"),
        ("x" * 10_001, {}, "limit of 10,000"),
        ("ghp_" + "a1B2" * 9, {}, "only a secret"),
        ("A fact", {"tags": map(str, range(21))}, "limit of 20"),
        ("A fact", {"type": "RUMOUR"}, "Unknown type 'RUMOUR'"),
        ("A fact", {"scope": "team"}, "Unknown scope 'team'"),
        ("A fact", {"supersedes": "zzzzzzz"}, "No memory has the id"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_refused_with_its_cause(memory, content, options, cause):
    with pytest.raises(HoldoverError, match=cause):
        memory.remember(content, **options)
    assert memory.recall("") == []


def test_processes_that_save_one_fact_at_once_make_one_memory(sandbox, memory):
    with ThreadPoolExecutor(4) as pool:
        saved = list(pool.map(lambda _: sandbox.json("remember", "Staging is read-only"), range(4)))
    assert len({one["id"] for one in saved}) == 1
    assert recalled(memory, "staging") == ["Staging is read-only"]


@pytest.mark.semantic
def test_the_real_model_merges_a_rewording_and_never_a_reversal(sandbox):
    pair = "Integration tests need Docker", "Integration tests need a running Docker daemon"
    for model, distinct in (("", 2), (use_model(sandbox), 1)):
        sandbox.configure(f"search.model = '{model}'")
        with Holdover(sandbox.make_repository(sandbox.home / f"project-{distinct}")) as memory:
            assert len({memory.remember(text).id for text in pair}) == distinct
            one = memory.remember("Prefer pnpm over npm")
            assert memory.remember("Prefer npm over pnpm").id != one.id
