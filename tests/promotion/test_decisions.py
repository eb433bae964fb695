"""What a decision remembers."""

import pytest

from holdover.maintenance.erase import erase
from holdover.memory.table import select
from holdover.pipeline.show import find_entry
from holdover.promotion import promote
from holdover.promotion.file_changes import Target


@pytest.mark.parametrize("decide", [promote.accept, promote.reject])
def test_the_users_wording_is_kept_until_its_source_is_erased(sandbox, workspace, past, decide):
    lesson = past().teaches("Docker is not available.", "no Docker in here").lesson
    decide(workspace, lesson.id, "user", wording="Use a quokka.", target=Target(hard=True))
    (decision,) = promote.decisions(workspace)
    assert (decision.wording, decision.hard) == ("Use a quokka.", True)
    erase(workspace, find_entry(workspace, lesson.id))
    assert b"quokka" not in sandbox.stored_bytes()


def test_a_law_that_was_edited_by_hand_is_shared_as_it_stands(sandbox, workspace, past):
    lesson = past().teaches("Docker is not available.", "no Docker in here").lesson
    done = promote.accept(workspace, lesson.id, "user", target=Target(hard=True))
    (private,) = sandbox.data.glob("constitutions/*.yaml")
    sandbox.write(private, private.read_text(encoding="utf-8").replace("Docker", "Podman"))
    sandbox.run("promote", "accept", done["id"], "--share", "--yes")
    shared = (sandbox.project / ".holdover/constitution.yaml").read_text(encoding="utf-8")
    assert "Podman is not" in shared and "strength: hard" in shared and "no Docker" not in shared
    assert not private.exists() or "Podman" not in private.read_text(encoding="utf-8")


def test_a_skill_in_an_instruction_file_is_undone(sandbox, workspace, past):
    past().user("Always first build the site, then upload it, then clear the cache.")
    (candidate,) = promote.review(workspace)
    assert candidate["kind"] == "skill"
    promote.accept(workspace, candidate["id"], "user", target=Target(file="AGENTS.md"))
    promote.undo(workspace, candidate["id"], "user")
    assert not (sandbox.project / "AGENTS.md").exists()


def test_words_that_were_edited_out_of_a_memory_are_not_promoted(sandbox, workspace, past):
    for _ in range(3):
        past().user("Always use pnpm because the intern broke npm.")
    (memory,) = select(workspace, "true")
    sandbox.run("remember", "--yes", "--supersedes", memory.id, "Always use pnpm.")
    (done,) = promote.promote(workspace, "user", target=Target(share=True))
    assert (done["text"], done["status"]) == ("Always use pnpm.", "promoted")
    shared = (sandbox.project / ".holdover/constitution.yaml").read_text(encoding="utf-8")
    assert "Always use pnpm." in shared and "intern" not in shared


@pytest.mark.parametrize(
    "command", [("lessons", "reject"), ("lessons", "reword"), ("forget",)], ids=" ".join
)
def test_changing_a_lesson_says_that_its_law_stays(sandbox, workspace, past, command):
    lesson = past().teaches("Docker is not available.", "no Docker in here").lesson
    name = promote.accept(workspace, lesson.id, "user")["id"][:7]
    wording = ["Docker works now."] * ("reword" in command)
    said = sandbox.run(*command, lesson.id, *wording, "--yes").stdout
    assert "The law that was made from it stays" in said and f"promote undo {name}" in said


def test_a_correction_and_its_forgetting_say_that_the_law_stays(sandbox, workspace, past):
    past().user("Always run the linter before a commit.")
    (memory,) = select(workspace, "true")
    promote.accept(workspace, promote.review(workspace)[0]["id"], "user")
    correction = ("--supersedes", memory.id, "Always run the linter before pushing.")
    assert "stays as it is" in sandbox.run("remember", "--yes", *correction).stdout
    (heir,) = select(workspace, "state = 'live'")
    assert "stays as it is" in sandbox.run("forget", "--yes", heir.id).stdout
