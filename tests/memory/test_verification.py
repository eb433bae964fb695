"""An agent's memory is marked by what its session shows."""

import pytest

from holdover.hosts.registry import load_host
from holdover.ingest.transcripts import read_transcript
from holdover.memory.remember import remember

FACT = "Retries are capped in retry.py"
STEPS = {
    "read": lambda s: s.call("Read", {"file_path": str(s.folder / "retry.py")}, "BUDGET = 7"),
    "cat": lambda s: s.shell("sed -n 1,20p retry.py", "BUDGET = 7"),
    "grep": lambda s: s.call("Grep", {"pattern": "BUDGET"}, "retry.py:1:BUDGET = 7"),
    "edit": lambda s: s.edit("retry.py"),
    "pass": lambda s: s.shell("pytest", "3 passed"),
    "fail": lambda s: s.shell("pytest | tail", "1 failed, 2 passed"),
    "claim": lambda s: s.assistant("I read retry.py, and all tests pass. This is verified."),
    "fetch": lambda s: s.call("WebFetch", {"url": "https://example.com"}, FACT),
    "say": lambda s: s.user(f"{FACT}."),
    "ask": lambda s: s.user(f"{FACT}?"),
}


def saved_after(sandbox, workspace, steps, content, **options):
    sandbox.write("retry.py", "BUDGET = 7")
    session, host = sandbox.session(), load_host("claude-code")
    session.user("Look into the uploads")
    for step in steps.split():
        STEPS[step](session)
    thread = read_transcript(workspace, host, host.describe(str(session.path)))
    return remember(workspace, content, "agent", thread=thread, **options).memory


@pytest.mark.parametrize(
    ("steps", "kind", "status"),
    [
        ("read", "CODEBASE_PATTERN", "verified"),
        ("cat", "CODEBASE_PATTERN", "verified"),
        ("grep", "CODEBASE_PATTERN", "partially_verified"),
        ("claim", "CODEBASE_PATTERN", "unverified"),
        ("pass", "CODEBASE_PATTERN", "unverified"),
        ("say", "CODEBASE_PATTERN", "verified"),
        ("ask", "CODEBASE_PATTERN", "unverified"),
        ("read fetch", "USER_PREFERENCE", "unverified"),
        ("edit pass", "ERROR_FIX", "verified"),
        ("pass edit claim", "ERROR_FIX", "partially_verified"),
        ("edit fail claim", "ERROR_FIX", "needs_review"),
    ],
)
def test_the_status_follows_the_journal(sandbox, workspace, steps, kind, status):
    memory = saved_after(sandbox, workspace, steps, FACT, type=kind)
    assert memory.verification["status"] == status
    assert memory.verification["factors"]["tests_pass"] == (steps == "edit pass")
    assert not memory.is_users_word


def test_a_claim_that_tests_pass_needs_a_test_run(sandbox, workspace):
    memory = saved_after(sandbox, workspace, "read claim", "All tests pass with retry.py as it is")
    assert memory.marker == "? INFERRED"


def test_a_memory_about_a_file_that_does_not_exist_needs_review(sandbox, workspace):
    memory = saved_after(sandbox, workspace, "read", FACT, files=["backoff.py"])
    assert (memory.verification["status"], memory.marker) == ("needs_review", "✗ UNCERTAIN")
