import shutil

from holdover.store.workspace import Workspace


def project(folder):
    return Workspace(folder).project_id


def test_subdirectories_and_worktrees_share_a_project_and_a_submodule_has_its_own(sandbox):
    library = sandbox.make_repository(sandbox.home / "library")
    sandbox.git("worktree", "add", "-q", str(sandbox.home / "feature"))
    sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "lib")
    own = project(sandbox.project)
    assert project(sandbox.write("src/deep/file", "").parent) == own
    assert project(sandbox.home / "feature") == own
    assert project(sandbox.project / "lib") != own


def test_two_repositories_with_one_name_are_two_projects(sandbox):
    one, other = (sandbox.make_repository(sandbox.home / name / "app") for name in "ab")
    assert project(one) != project(other)


def test_a_new_repository_in_an_old_ones_folder_is_a_new_project(sandbox):
    folder = sandbox.make_repository(sandbox.home / "app")
    old = project(folder)
    shutil.rmtree(folder)
    assert project(sandbox.make_repository(folder)) != old


def test_a_moved_repository_keeps_its_project_and_a_copy_does_not_take_it(sandbox):
    folder = sandbox.make_repository(sandbox.home / "app")
    own = project(folder)
    assert project(shutil.copytree(folder, sandbox.home / "started-from-it")) != own
    assert project(folder.rename(sandbox.home / "moved")) == own


def test_clones_share_a_project_whatever_the_form_of_their_origin(sandbox):
    sandbox.git("remote", "add", "origin", "git@Example.com:Team/shop.git")
    own = project(sandbox.project)
    sandbox.git("clone", "-q", str(sandbox.project), str(sandbox.home / "local"))
    assert project(sandbox.home / "local") == own
    other = sandbox.make_repository(sandbox.home / "elsewhere")
    sandbox.git("remote", "add", "origin", "https://dev:hunter2@example.com/team/shop/", cwd=other)
    assert project(other) == own
    assert b"hunter2" not in sandbox.stored_bytes()


def test_a_plain_folder_keeps_its_project_when_it_gains_git_and_an_origin(sandbox):
    folder = sandbox.home / "notes"
    folder.mkdir()
    own = project(folder)
    sandbox.git("init", "-q", cwd=folder)
    sandbox.git("commit", "-q", "--allow-empty", "-m", "Start", cwd=folder)
    sandbox.git("remote", "add", "origin", "https://example.com/notes", cwd=folder)
    assert project(folder) == own


def test_a_session_stays_in_its_project_whatever_the_agents_folder(sandbox):
    session = sandbox.session(env={"CLAUDE_PROJECT_DIR": ""})
    session.hook("UserPromptSubmit", prompt="Paint the shed.")
    session.folder = sandbox.make_repository(sandbox.home / "other")
    restored = session.start("compact").context
    message = restored.partition("[")[2][:7]
    assert sandbox.json("show", message, cwd=session.folder)["text"] == "Paint the shed."


def test_link_mends_a_mistake_either_way(sandbox):
    own, other = project(sandbox.project), sandbox.make_repository(sandbox.home / "other")
    sandbox.run("project", "link", own[:9], cwd=other)
    assert project(other) == own
    sandbox.run("project", "link", "--new", cwd=other)
    listed = {one["id"]: one["folders"] for one in sandbox.json("project", "list")}
    assert listed[own] == [str(sandbox.project)]
    assert listed[project(other)] == [str(other)]
