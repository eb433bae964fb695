import pytest

from holdover.ingest.commits import index
from tests.hits import search


def commit(sandbox, message, *files):
    for name in files:
        sandbox.write(name, message)
    sandbox.git("add", "-A")
    sandbox.git("commit", "--allow-empty", "--allow-empty-message", "-m", message)


def test_commits_are_indexed_once_with_their_files_whatever_git_is_set_to_print(sandbox, workspace):
    for key, value in (
        ("log.showSignature", "true"),
        ("color.ui", "always"),
        ("log.decorate", "full"),
    ):
        sandbox.git("config", key, value)
    commit(
        sandbox, "Feed the giraffe\n\nIt was hungry.\n\nSigned-off-by: dev", "zoo/é ü.py", "HEAD"
    )
    commit(sandbox, "", "silent.txt")
    commit(sandbox, "Wash the walrus")
    assert index(workspace, print) == {"commits": 3}
    assert index(workspace, print) == {"commits": 0}
    (hit,) = search(workspace, "giraffe")
    assert (hit.text, hit.speaker) == ("Feed the giraffe\n\nIt was hungry.", "dev")
    assert hit.files == ("HEAD", "zoo/é ü.py")
    assert search(workspace, "walrus")[0].files == ()
    assert search(workspace, sandbox.git("rev-parse", "HEAD~2")[:7])[0].id == hit.id
    assert sandbox.json("show", hit.id[:7])["files"] == list(hit.files)


def test_a_rebased_commit_is_not_indexed_twice(sandbox, workspace):
    commit(sandbox, "Feed the giraffe")
    index(workspace, print)
    sandbox.write("more.txt", "more")
    sandbox.git("add", "-A")
    sandbox.git("commit", "--amend", "--no-edit")
    index(workspace, print)
    assert [hit.files for hit in search(workspace, "giraffe")] == [("more.txt",)]


@pytest.mark.parametrize(
    "rewrite",
    [
        ("commit", "--amend", "--allow-empty", "-m", "Feed the walrus"),
        ("reset", "--hard", "HEAD~"),
        ("rebase", "--onto", "HEAD~", "HEAD"),
    ],
)
def test_a_commit_that_was_rewritten_away_is_dropped_until_it_is_back(sandbox, workspace, rewrite):
    commit(sandbox, "Feed the giraffe")
    name = sandbox.git("rev-parse", "HEAD").strip()
    index(workspace, print)
    sandbox.git(*rewrite)
    sandbox.session().stop()
    assert search(workspace, "giraffe") == []
    sandbox.git("reset", "--hard", name)
    index(workspace, print)
    assert len(search(workspace, "giraffe")) == 1


def test_a_commit_stays_while_any_branch_holds_it_or_a_copy(sandbox, workspace):
    sandbox.git("switch", "-c", "zoo")
    commit(sandbox, "Feed the giraffe", "giraffe.txt")
    index(workspace, print)
    sandbox.git("switch", "main")
    commit(sandbox, "Wash the walrus")
    for command in (("status",), ("cherry-pick", "zoo"), ("branch", "-D", "zoo")):
        sandbox.git(*command)
        index(workspace, print)
        assert len(search(workspace, "giraffe")) == 1


def test_a_stop_hook_picks_up_each_new_commit(sandbox, workspace):
    session = sandbox.session()
    for animal in ("giraffe", "walrus"):
        commit(sandbox, f"Feed the {animal}")
        session.stop()
        assert [hit.kind for hit in search(workspace, animal)] == ["commit"]


def test_a_secret_in_a_message_is_not_stored(sandbox):
    commit(sandbox, "Use postgres://app:hunter2hunter2@db/main for the giraffe")
    sandbox.run("index")
    assert b"giraffe" in sandbox.stored_bytes()
    assert b"hunter2" not in sandbox.stored_bytes()


def test_the_switch_leaves_commits_out(sandbox, workspace):
    sandbox.configure("search.commits = false")
    assert index(workspace, print) == {"commits": 0}
