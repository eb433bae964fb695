"""A folder that moves to another project takes its pauses and purges along."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(params=["new", "existing"])
def link(request, sandbox):
    (other := sandbox.home / "other").mkdir()
    sandbox.session(folder=other).user("Oil the gate")
    sandbox.run("index", cwd=other)

    def move():
        said = sandbox.run(
            "project", "link", "--new" if request.param == "new" else "other-"
        ).stdout
        sandbox.run("index")
        assert "Oil the gate" in sandbox.run("recall", "gate", cwd=other).stdout
        return said

    return move


def recalled(sandbox):
    return sandbox.run("recall", "shed vault").stdout


@pytest.mark.parametrize("hooked", [False, True])
def test_purged_text_does_not_come_back_and_the_rest_does(sandbox, link, hooked):
    session = sandbox.session()
    for text in ("Paint the shed", "The vault opens with zyxw"):
        (session.prompt if hooked else session.user)(text)
    sandbox.git("commit", "--allow-empty", "-m", "Lock the vault with zyxw")
    sandbox.run("forget", "--purge", "--yes", "--text", "zyxw")
    link()
    assert "Paint the shed" in recalled(sandbox)
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_forgotten_message_stays_hidden(sandbox, link):
    sandbox.session().user("Paint the shed")
    sandbox.run("index")
    (hit,) = sandbox.json("recall", "shed")
    sandbox.run("forget", "--yes", hit["id"])
    link()
    assert "Paint the shed" not in recalled(sandbox)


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
    sandbox.run("index")
    assert "Paint the shed" in recalled(sandbox)
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_projects_purge_names_the_project_that_the_folder_has_left(sandbox, link):
    sandbox.session().user("The vault opens with zyxw")
    sandbox.run("index")
    before = next(one["id"] for one in sandbox.json("project", "list") if one["current"])
    link()
    purge = ("forget", "--purge", "--yes", "--project")
    assert f"holdover project link {before}" in sandbox.run(*purge).stdout
    sandbox.run("project", "link", before)
    assert "project link" not in sandbox.run(*purge).stdout
    assert b"zyxw" not in sandbox.stored_bytes()


def test_a_purged_clone_that_joins_a_project_takes_none_of_its_commits(sandbox):
    sandbox.git("commit", "--allow-empty", "-m", "Paint the shed blue")
    sandbox.run("index")
    (own,) = sandbox.json("project", "list")
    sandbox.git("clone", str(sandbox.project), str(clone := sandbox.home / "clone"))
    sandbox.run("project", "link", "--new", cwd=clone)
    sandbox.run("index", cwd=clone)
    sandbox.run("forget", "--purge", "--yes", "--project", cwd=clone)
    sandbox.run("project", "link", own["id"], cwd=clone)
    assert "Paint the shed blue" in recalled(sandbox)
