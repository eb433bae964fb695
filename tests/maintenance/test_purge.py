"""A purge leaves no byte of the text in the home, and nothing brings it back."""

import re
import shutil

import pytest

from holdover import Holdover

pytestmark = pytest.mark.slow

PRIVATE = 'the merger with "Zyxwärt" closes in March'
KEPT = "Always sign commits"


def assert_gone(sandbox):
    stored = sandbox.stored_bytes().lower()
    assert b"zyxw" not in stored
    assert b"merger" not in stored


@pytest.fixture
def told(sandbox, workspace):
    """A session in which it was said, and a later one to which it was given."""
    first, second = sandbox.session(), sandbox.session()
    first.user(f"Remember that {PRIVATE}")
    first.call("mcp__holdover__remember", {"content": PRIVATE}, "Saved")
    first.user("The user spoke of a merger, with Zyxwärt.", isCompactSummary=True)
    first.assistant("Understood: March is when the Zyxwärt merger closes.")
    first.stop(f"Noted: {PRIVATE.upper()}.")
    with Holdover() as memory:
        memory.remember(KEPT)
        (hit,) = memory.recall("zyxwärt merger", type="memory")
    assert "Zyxw" in second.start().context
    second.user("Paint the shed in green")
    second.stop()
    sandbox.write(sandbox.data / "logs" / "holdover.log", f"note\t{PRIVATE}\nnote\tother\n")
    (sandbox.data / "backups").mkdir()
    shutil.copytree(workspace.project_folder, sandbox.data / "backups" / workspace.project_id)
    workspace.db.execute("SELECT 1 FROM events").fetchall()  # keeps the write-ahead log alive
    return first, hit


def reread_everything(workspace):
    workspace.db.execute("UPDATE threads SET cursor = '{}'")
    workspace.db.execute("DELETE FROM index_state WHERE name = 'lessons'")
    with Holdover() as memory:
        memory.index()
        return [hit.text for hit in memory.recall("", limit=50)]


@pytest.mark.parametrize("target", ["memory", "message", "session"])
def test_the_text_goes_from_everywhere_and_the_rest_stays(sandbox, workspace, told, target):
    session, hit = told
    source = workspace.db.execute("SELECT source FROM memories WHERE id = ?", (hit.id,)).fetchone()
    name = {"memory": hit.id[:7], "message": source[0], "session": session.id}[target]
    report = sandbox.json("forget", "--purge", "--yes", name)
    assert_gone(sandbox)
    assert str(session.transcript) in report["transcripts"]
    assert report["memories"] == 1
    fork = sandbox.session()
    fork.path.write_text(session.path.read_text("utf-8").replace(session.id, fork.id), "utf-8")
    assert {KEPT, "Paint the shed in green"} <= set(reread_everything(workspace))
    assert_gone(sandbox)
    assert "other" in sandbox.log()


def test_a_projects_purge_spares_what_holds_everywhere(sandbox, workspace, told):
    with Holdover() as memory:
        memory.remember("Answer in English", scope="user")
    sandbox.run("forget", "--purge", "--project", "--yes")
    assert [text for text in reread_everything(workspace) if "Start" not in text] == [
        "Answer in English"
    ]
    assert_gone(sandbox)
    assert b"shed" not in sandbox.stored_bytes()


def test_a_user_wide_memory_goes_from_every_project_that_was_given_it(sandbox):
    saved = sandbox.json("remember", "--yes", "--scope", "user", PRIVATE)
    other = sandbox.make_repository(sandbox.home / "other")
    assert "Zyxw" in sandbox.session(folder=other).start().context
    sandbox.run("forget", "--purge", "--yes", saved["id"])
    assert_gone(sandbox)
    refusal = sandbox.run("forget", "--undo", "--yes", saved["id"], check=False)
    assert "cannot be undone" in refusal.stderr


@pytest.mark.parametrize(("flags", "env"), [([], {}), (["--yes"], {"CLAUDECODE": "1"})])
def test_an_agent_cannot_purge(sandbox, flags, env):
    with Holdover() as memory:
        saved = memory.remember(PRIVATE, by_user=False)
        done = sandbox.run("forget", "--purge", saved.id, *flags, env=env, check=False)
        assert (done.returncode, memory.show(saved.id)["text"]) == (1, PRIVATE)
    assert "Only the user can confirm" in done.stderr


def test_a_short_message_goes_from_a_restore_and_from_handoffs(sandbox, workspace):
    session = sandbox.session()
    session.user("Open the vault")
    session.user("pin: zyxw")
    session.edit("vault.py")
    assert "zyxw" in session.compact().context
    session.end()
    sandbox.run("index")
    (name,) = workspace.db.execute("SELECT id FROM events WHERE text = 'pin: zyxw'").fetchone()
    sandbox.run("forget", "--purge", "--yes", name)
    assert "Open the vault" in reread_everything(workspace)
    assert_gone(sandbox)


def test_a_string_goes_from_every_project_and_backup(sandbox, workspace, told):
    other = sandbox.make_repository(sandbox.home / "other")
    sandbox.session(folder=other).prompt("Is ZYXWÄRT's office open?")
    sandbox.session().shell("ping host", "zyxwärt is up")  # no hook has read it
    sandbox.run("index", cwd=other)
    sandbox.run("forget", "--purge", "--yes", "--text", "-", stdin="Zyxwärt\n")
    assert {KEPT, "Paint the shed in green"} <= set(reread_everything(workspace))
    assert b"zyxw" not in sandbox.stored_bytes().lower()
    refusal = sandbox.run("forget", "--purge", "--yes", "--text", "a", check=False)
    assert "too much" in refusal.stderr


@pytest.mark.parametrize("by_text", [False, True])
def test_what_was_injected_of_a_promoted_law_goes_with_it(sandbox, by_text):
    for _ in range(3):
        session = sandbox.session()
        session.user("From now on always deploy through the Zyxwart bastion host.")
        session.stop("Will do.")
    sandbox.run("index")
    with Holdover() as memory:
        (hit,) = memory.recall("bastion", type="memory")
    candidate = re.search(r'"id": "(\w+)"', sandbox.run("promote", "--json").stdout)[1]
    sandbox.run("promote", "accept", candidate, "--yes")
    assert "Zyxwart" in sandbox.session().start().context
    sandbox.run("forget", "--purge", "--yes", *(["--text", "zyxwart"] if by_text else [hit.id]))
    assert_gone(sandbox)


def test_a_string_does_not_come_back_from_a_commit_or_a_file_that_was_unread(sandbox):
    sandbox.git("commit", "--allow-empty", "-m", "Open the vault with zyxw")
    sandbox.write("thoughts/ledgers/CONTINUITY_CLAUDE-a.md", "# Vault\n## Goal\nTry zyxw\n")
    sandbox.run("forget", "--purge", "--yes", "--text", "zyxw")
    sandbox.run("index")
    assert b"zyxw" not in sandbox.stored_bytes()


@pytest.mark.parametrize("target", ["text", "session", "project"])
def test_the_name_of_a_branch_goes_too(sandbox, target):
    sandbox.git("checkout", "-b", "zyxw-merger")
    session = sandbox.session()
    session.user("Paint the shed", gitBranch="zyxw-merger")
    session.edit("shed.py")
    session.stop()
    assert "zyxw" in sandbox.run("handoff", "list").stdout
    named = {"text": ["--text", "zyxw"], "session": [session.id], "project": ["--project"]}
    sandbox.run("forget", "--purge", "--yes", *named[target])
    assert "zyxw" not in sandbox.run("handoff", "list").stdout
    assert_gone(sandbox)


def test_erasing_a_correction_names_the_versions_that_stay(sandbox):
    names = [sandbox.json("remember", "--yes", "The door opens with walrus")["id"]]
    for text in ("The door has a password", "Ask at the desk to be let in"):
        names.append(sandbox.json("remember", "--yes", "--supersedes", names[-1], text)["id"])
    report = sandbox.run("forget", "--purge", "--yes", names.pop()).stdout
    assert all(f"`holdover forget --purge {name[:7]}" in report for name in names)
