import signal
import subprocess
import sys
import time

import pytest

from holdover.pipeline.index import index_all
from holdover.search.filters import Filters
from tests.hits import search
from tests.sandbox import allow_interrupt


def said(workspace):
    return sorted(hit.text for hit in search(workspace, "", Filters(types=("turn",)), 100_000))


def test_only_this_projects_transcripts_are_read(sandbox, workspace):
    worktree = sandbox.home / "worktree"
    sandbox.git("worktree", "add", "-q", worktree)
    folders = {
        "root": sandbox.project,
        "deleted subfolder": sandbox.project / "gone",
        "worktree": worktree,
        "excluded": sandbox.project / "private",
        "namesake": sandbox.make_repository(sandbox.home / "other" / "project"),
        "nested repository": sandbox.make_repository(sandbox.project / "vendor"),
    }
    sandbox.configure(f"journal.exclude = ['{folders['excluded']}']")
    for name, folder in folders.items():
        sandbox.session(folder=folder).user(name)
    index_all(workspace)
    assert said(workspace) == ["deleted subfolder", "root", "worktree"]


def test_a_second_run_reads_only_what_is_new(sandbox):
    session = sandbox.session()
    session.user("First words")
    session.subagent("Look around").assistant("Found a giraffe")
    assert sandbox.json("index").items() >= {"transcripts": 2, "turns": 2}.items()
    assert sandbox.run("index").stdout == "The index is up to date.\n"
    session.assistant("Later words")
    assert sandbox.json("index").items() >= {"transcripts": 1, "turns": 1}.items()


def test_an_excluded_project_is_refused(sandbox):
    sandbox.configure(f"journal.exclude = ['{sandbox.project}']")
    done = sandbox.run("index", check=False)
    assert (done.returncode, "is excluded" in done.stderr) == (1, True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_resumed_with_nothing_lost_or_doubled(sandbox, workspace, stop):
    session, expected = sandbox.session(), [f"{n:04} {'words ' * 200}end" for n in range(2_000)]
    for text in expected:
        session.assistant(text)
    command = [sys.executable, "-m", "holdover", "index"]
    with subprocess.Popen(
        command, env=sandbox.env, stderr=subprocess.PIPE, preexec_fn=allow_interrupt
    ) as process:
        while (
            process.poll() is None and not workspace.db.execute("SELECT 1 FROM events").fetchall()
        ):
            time.sleep(0.002)
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    index_all(workspace)
    assert said(workspace) == expected
