import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from tests.helper import processes_of, wait_for
from tests.mcp_client import connect

pytestmark = pytest.mark.slow

SAID = "There is no Docker in here, run it directly"
LESSON = "Docker is not available."
ANSWER = json.dumps(
    {"lessons": [{"statement": LESSON, "evidence": [{"quote": "no Docker in here"}]}]}
)


@pytest.fixture
def calls(sandbox):
    """The file to which `model` commands add their prompts. One session waits to be studied."""
    sandbox.session().user(SAID)
    return sandbox.root / "calls"


def model(calls, then=None):
    return f"cat >> {shlex.quote(str(calls))}; {then or 'echo ' + shlex.quote(ANSWER)}"


def lessons(sandbox):
    return [lesson["text"] for lesson in sandbox.json("lessons")]


def is_running(pid):
    return (
        subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout[:1] not in b"Z"
    )


def test_one_step_leads_from_transcripts_to_lessons_that_can_be_reviewed(sandbox, calls):
    dry = sandbox.json("learn", "--dry-run", "--command", model(calls), env={"TZ": "Asia/Tokyo"})
    assert not calls.exists() and "cat >>" in dry["model"]
    said = sandbox.run("learn", "--yes", "--command", model(calls)).stdout
    assert f"? {LESSON}" in said and "“no Docker in here”" in said
    assert [batch["prompt"] for batch in dry["batches"]] == [calls.read_text(encoding="utf-8")]
    assert "No message is waiting" in sandbox.run("learn", "--yes", "--command", "false").stdout
    assert sandbox.json("status")["learning"]["tokens"] > dry["batches"][0]["tokens"]
    assert not (sandbox.data / "config.toml").exists()
    name = sandbox.json("lessons")[0]["id"][:7]
    assert "Only the user" in sandbox.run("lessons", "confirm", name, check=False).stderr
    assert "✓ No Docker." in sandbox.run("lessons", "reword", name, "No Docker.", "--yes").stdout
    sandbox.run("lessons", "reject", name, "--yes")
    assert lessons(sandbox) == []


def test_without_the_users_consent_no_model_is_started(sandbox, calls):
    command = f"learn.command = {json.dumps(model(calls))}\n"
    sandbox.write(".holdover/config.toml", f"{command}learn.automatic = true\n")
    sandbox.configure(command)
    for flags, env in (([], {}), (["--yes"], {"CLAUDECODE": "1"}), (["--automatic"], {})):
        assert "Only the user" in sandbox.run("learn", *flags, env=env, check=False).stderr
    session = sandbox.session()
    session.prompt("Hello")
    session.end()
    sandbox.run("learn", "--background")
    assert not calls.exists()


@pytest.mark.parametrize(
    ("then", "cause"),
    [
        ("echo 'Not logged in' >&2; exit 3", "(exit 3): Not logged in"),
        ("echo 'I cannot help with that.'", "it said: I cannot help"),
        ("sleep 600 & echo $! > {pid}; wait", "in 1 s"),
    ],
    ids=["fails", "refuses", "hangs"],
)
def test_a_bad_answer_is_named_loses_nothing_and_is_not_retried_in_a_loop(
    sandbox, calls, then, cause
):
    pid = sandbox.root / "pid"
    command = json.dumps(model(calls, then.format(pid=pid)))
    sandbox.configure(f"[learn]\ntimeout = 1\nautomatic = true\ncommand = {command}")
    assert cause in sandbox.run("learn", "--yes", check=False).stderr
    wait_for(lambda: not pid.exists() or not is_running(pid.read_text().strip()))
    first = calls.read_text(encoding="utf-8")
    session = sandbox.session()
    session.user("Hello")
    session.end()
    sandbox.run("learn", "--background")
    assert calls.read_text(encoding="utf-8") == first
    assert "holdover learn" in sandbox.run("doctor", check=False).stdout
    sandbox.run("learn", "--yes", "--command", model(calls))
    assert lessons(sandbox) == [LESSON]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_in_mid_batch_keeps_the_finished_batches_and_one_run_goes_at_a_time(
    sandbox, calls, how
):
    sandbox.session().user("Paint the shed")
    sandbox.configure("learn.batch_tokens = 1")
    pid = sandbox.root / "pid"
    stalls = f"if grep -q Paint {calls}; then echo $$ > {pid}; exec sleep 600; fi"
    command = model(calls, f"{stalls}; echo {shlex.quote(ANSWER)}")
    words = [sys.executable, "-m", "holdover", "learn", "--yes", "--command", command]
    with subprocess.Popen(words, cwd=sandbox.project, env=sandbox.env) as learning:
        stalled = wait_for(lambda: pid.exists() and pid.read_text().strip())
        assert "is running" in sandbox.execute(words, check=False).stderr
        learning.send_signal(how)
    if how == signal.SIGKILL:
        os.kill(int(stalled), signal.SIGKILL)
    wait_for(lambda: not is_running(stalled))
    assert lessons(sandbox) == [LESSON]
    [batch] = sandbox.json("learn", "--dry-run")["batches"]
    assert "Paint the shed" in batch["prompt"] and SAID not in batch["prompt"]


def test_once_agreed_it_studies_idle_sessions_by_itself_within_a_daily_cap(sandbox, calls):
    sandbox.configure("# Mine\n[learn]\ndaily_tokens = 1300\n")
    sandbox.run("learn", "--automatic", "--yes", "--command", model(calls))
    assert "# Mine" in (sandbox.data / "config.toml").read_text(encoding="utf-8")
    sandbox.session().prompt("This session is still open")
    for words in (SAID, "This one is past the cap"):
        session = sandbox.session()
        session.user(words)
        session.end()
        wait_for(lambda: not processes_of(sandbox))
    sent = calls.read_text(encoding="utf-8")
    assert SAID in sent and "still open" not in sent and "past the cap" not in sent
    assert lessons(sandbox) == [LESSON]


def test_the_agent_of_any_mcp_client_can_be_the_model(sandbox, calls):
    with connect(sandbox) as tools:
        assert "No batch" in tools.call("learn", answer=ANSWER, failing=True)
        assert f"user: {SAID}" in tools.call("learn")
        sandbox.session().user("Keep the commits small, I review each one")
        sandbox.run("index")
        assert "no JSON" in tools.call("learn", answer="Nothing.", failing=True)
        said = tools.call("learn", answer=ANSWER)
        assert "1 new lesson," in said and "user: Keep the commits small" in said
        tools.call("remember", content="Push at once.", quote="push it at once", failing=True)
        tools.call("remember", content="Make small commits.", quote="Keep the commits small")
    assert lessons(sandbox) == ["Make small commits.", LESSON]
