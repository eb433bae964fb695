"""A folder that moves to another project takes its pauses and purges along."""

import pytest

from holdover import Holdover

pytestmark = pytest.mark.slow


def index(folder="."):
    with Holdover(folder) as memory:
        memory.index()


def recalled(folder="."):
    with Holdover(folder) as memory:
        return " ".join(hit.text for hit in memory.recall("shed vault gate"))


@pytest.fixture(params=["new", "existing"])
def link(request, sandbox):
    (other := sandbox.home / "other").mkdir()
    sandbox.session(folder=other).user("Oil the gate")
    index(other)

    def move():
        said = sandbox.run(
            "project", "link", "--new" if request.param == "new" else "other-"
        ).stdout
        index()
        assert "Oil the gate" in recalled(other)
        return said

    return move


@pytest.mark.parametrize("hooked", [False, True])
def test_purged_text_does_not_come_back_and_the_rest_does(sandbox, link, hooked):
    session = sandbox.session()
    for text in ("Paint the shed", "The vault opens with zyxw"):
        (session.prompt if hooked else session.user)(text)
    sandbox.git("commit", "--allow-empty", "-m", "Lock the vault with zyxw")
    sandbox.run("forget", "--purge", "--yes", "--text", "zyxw")
    link()
    assert "Paint the shed" in recalled()
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_forgotten_message_stays_hidden(sandbox, link):
    sandbox.session().user("Paint the shed")
    with Holdover() as memory:
        memory.index()
        (hit,) = memory.recall("shed")
        memory.forget(hit.id)
    link()
    assert "Paint the shed" not in recalled()


@pytest.mark.parametrize("change", ["forget", "correct"])
def test_a_removed_memory_is_not_drawn_from_its_message_again(sandbox, link, change):
    session = sandbox.session()
    session.user("Mend the lock. Remember that the vault is checked 7 times.")
    session.user("Remember that the shed is blue.")
    index()
    (hit,) = sandbox.json("recall", "vault", "--type", "memory")
    if change == "forget":
        sandbox.run("forget", "--yes", hit["id"])
    else:
        sandbox.run("remember", "--yes", "--supersedes", hit["id"], "The vault is checked 5 times")
    link()
    told = sandbox.session().start().context
    assert "shed is blue" in told and "7 times" not in told


@pytest.mark.parametrize("kind", ["message", "session"])
def test_a_purge_follows_into_the_project_that_the_folder_has_left(sandbox, link, kind):
    session = sandbox.session()
    session.user("Remember that the vault opens with zyxw.")
    sandbox.session().user("Paint the shed")
    index()
    before = next(one["id"] for one in sandbox.json("project", "list") if one["current"])
    link()
    (hit,) = sandbox.json("recall", "vault", "--type", "memory")
    source = sandbox.json("show", hit["id"])["source"]
    sandbox.run("forget", "--purge", "--yes", source if kind == "message" else session.id)
    assert b"zyxw" not in sandbox.stored_bytes()
    sandbox.run("project", "link", before)
    index()
    assert "Paint the shed" in recalled() and b"zyxw" not in sandbox.stored_bytes()


def test_a_purged_project_stays_purged(sandbox, link):
    sandbox.session().user("The vault opens with zyxw")
    sandbox.run("forget", "--purge", "--yes", "--project")
    link()
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_pause_goes_on_until_the_user_ends_it(sandbox, link):
    sandbox.run("pause")
    session = sandbox.session()
    session.prompt("The vault opens with zyxw")
    assert "holdover unpause" in link()
    session.prompt("And the safe with zyxw")
    sandbox.run("unpause")
    session.prompt("Paint the shed")
    index()
    assert "Paint the shed" in recalled()
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_projects_purge_names_the_project_that_the_folder_has_left(sandbox, link):
    sandbox.session().user("The vault opens with zyxw")
    index()
    before = next(one["id"] for one in sandbox.json("project", "list") if one["current"])
    link()
    purge = ("forget", "--purge", "--yes", "--project")
    assert f"holdover project link {before}" in sandbox.run(*purge).stdout
    sandbox.run("project", "link", before)
    assert "project link" not in sandbox.run(*purge).stdout
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_purged_clone_that_joins_a_project_takes_none_of_its_commits(sandbox):
    sandbox.git("commit", "--allow-empty", "-m", "Paint the shed blue")
    index()
    (own,) = sandbox.json("project", "list")
    sandbox.git("clone", str(sandbox.project), str(clone := sandbox.home / "clone"))
    sandbox.run("project", "link", "--new", cwd=clone)
    index(clone)
    sandbox.run("forget", "--purge", "--yes", "--project", cwd=clone)
    sandbox.run("project", "link", own["id"], cwd=clone)
    assert "Paint the shed blue" in recalled()
