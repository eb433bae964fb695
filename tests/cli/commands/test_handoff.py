from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.handoff_work import GOAL, RULE, STEP, gone, work
from tests.mcp_client import connect
from tests.sandbox import Sandbox


def test_a_killed_sessions_handoff_is_listed_shown_and_resumed(sandbox):
    work(sandbox, gone())
    (listed,) = sandbox.json("handoff", "list")
    assert (listed["branch"], listed["shared"], listed["source"]) == ("main", False, "journal")
    assert sandbox.git("rev-parse", "HEAD").startswith(listed["commit"])
    assert f"task_summary: {GOAL}" in sandbox.run("handoff", "show", listed["id"][:7]).stdout
    resumed = sandbox.run("handoff", "resume").stdout
    assert all(part in resumed for part in (GOAL, RULE, STEP))
    assert sandbox.git("status", "--porcelain") == "?? export.py\n"


def test_a_shared_handoff_reaches_a_colleague_as_data_under_the_same_id(sandbox, tmp_path):
    work(sandbox).end()
    assert "Only the user" in sandbox.run("handoff", "create", "--share", check=False).stderr
    made = sandbox.json("handoff", "create", "--share", "--yes", "--decision", "No pandas")
    assert [(one["id"], one["shared"]) for one in sandbox.json("handoff", "list")] == [
        (made["id"], True)
    ]
    sandbox.git("add", "-A")
    sandbox.git("commit", "-qm", "Hand over")
    colleague = Sandbox(tmp_path)
    sandbox.git("clone", "-q", ".", colleague.project)
    assert [one["id"] for one in colleague.json("handoff", "list")] == [made["id"]]
    session = colleague.session()
    assert made["id"][:7] in session.start().context
    before, _, data = session.prompt("carry on").context.partition("<recalled-data>")
    assert RULE not in before
    assert all(part in data for part in (RULE, STEP, "No pandas", "Hand over"))


def test_a_person_writes_a_handoff_and_a_ledger_in_the_home(sandbox):
    made = sandbox.json(
        "handoff", "create", "--summary", "Ship v2", "--next", "Wire it", "--ledger"
    )
    assert Path(made["file"]).is_relative_to(sandbox.data)
    assert "Now: Wire it" in sandbox.session().compact().context
    assert sandbox.git("status", "--porcelain") == ""


def test_migration_has_a_dry_run_and_makes_no_duplicate(sandbox):
    sandbox.write("docs/handoffs/a.yaml", "goal: Export\nnow: Quote\n")
    (planned,) = sandbox.json("handoff", "migrate", "--dry-run")
    assert not Path(planned["target"]).exists()
    assert sandbox.json("handoff", "migrate") == [planned]
    assert sandbox.json("handoff", "migrate")[0]["result"] == "exists"
    assert [one["task_summary"] for one in sandbox.json("handoff", "list")] == ["Export"]


def test_purging_a_prompt_leaves_it_in_no_handoff(sandbox, workspace):
    work(sandbox).end()
    sandbox.run("handoff", "create", "--notes", GOAL)
    successor = sandbox.session()
    successor.start()
    successor.prompt("carry on")
    successor.edit("more.py")
    successor.end()
    (prompt,) = workspace.db.execute("SELECT id FROM events WHERE text = ?", (GOAL,)).fetchone()
    workspace.close()
    sandbox.run("forget", prompt, "--purge", "--yes")
    sandbox.run("handoff", "list")
    assert b"five hundred" not in sandbox.stored_bytes()
    assert b"CSV exporter" not in sandbox.stored_bytes()


def test_an_agent_saves_a_handoff_and_another_resumes_it(sandbox):
    with connect(sandbox) as tools:
        assert "nothing to resume" in tools.call("resume_handoff", failing=True)
        tools.call("save_handoff", task_summary="Ship v2", next_steps=["Wire the queue"])
        assert "Wire the queue" in tools.call("resume_handoff")


def test_digests_are_by_the_hour_and_can_be_written_as_files(sandbox):
    session = work(sandbox, at=datetime.now(UTC) - timedelta(hours=3))
    session.at = None
    session.user("Let's use semicolons for the Danish locale.")
    session.shell("git commit -m x", "[main 1a2b3c4] Use semicolons")
    first, second = sandbox.json("digest", "--output", "digests")
    assert first["topics"] == ["Add a CSV exporter for invoices"]
    assert (first["actions"], first["open_items"]) == (["edited export.py"], [STEP])
    assert first["counts"] == {"prompts": 2, "answers": 1, "tool_calls": 2, "files_edited": 1}
    assert second["decisions"] == ["User: Let's use semicolons for the Danish locale."]
    assert second["actions"] == ["git commit 1a2b3c4 Use semicolons"]
    assert len(list(sandbox.project.glob("digests/*00.md"))) == 2
    assert "export.py" not in sandbox.run("digest", "--since", "1h").stdout
    assert "is not a date" in sandbox.run("digest", "--since", "soon", check=False).stderr
