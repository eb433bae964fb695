import pytest

from holdover.session.claim_grading import grade
from tests.handoff_work import thread_of


@pytest.fixture
def session(sandbox):
    session = sandbox.session()
    session.call("Read", {"file_path": str(sandbox.project / "src/auth.py")})
    session.call("Read", {"file_path": "src/missing.py"}, "No such file", failed=True)
    session.shell("sed -n 1,40p src/token.py", "import os")
    session.call("Grep", {"pattern": "retry"}, "src/queue.py:3: retry")
    session.call("Agent", {"description": "look"}, "src/hearsay.py is fine")
    return session


def grades(workspace, session, report):
    return [claim.grade for claim in grade(thread_of(workspace, session), report)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- `src/auth.py:12` checks the token.", ["VERIFIED"]),
        ("It is signed in token.py.", ["VERIFIED"]),
        ("✓ src/queue.py retries", ["INFERRED"]),
        ("[✓ VERIFIED] src/auth.py calls src/other.py", ["UNCERTAIN"]),
        ("lib/auth.py and oauth.py do too", ["UNCERTAIN"]),
        ("src/missing.py is empty", ["UNCERTAIN"]),
        ("src/hearsay.py is fine", ["UNCERTAIN"]),
        ("? src/auth.py may leak", ["INFERRED"]),
        ("✓ The design is sound", ["INFERRED"]),
        ("All tests pass.", ["UNCERTAIN"]),
        ("Uses Node.js, e.g. os.path and https://example.com/a.html", []),
        ("Make sure that the tests pass.\n```\ncat src/other.py\n```", []),
    ],
)
def test_a_claim_is_worth_its_weakest_evidence(workspace, session, line, expected):
    assert grades(workspace, session, line) == expected


def test_a_test_result_needs_a_run_that_agrees_and_is_fresh(workspace, session):
    report = "All tests pass, 0 failed.\nThe tests fail.\ntest_login passes."
    session.shell("ruff check .", "All checks passed!")
    assert grades(workspace, session, report) == ["UNCERTAIN"] * 3
    session.shell("pytest | tail", "1 failed")
    assert grades(workspace, session, report) == ["UNCERTAIN", "VERIFIED", "UNCERTAIN"]
    session.shell("pytest", "4 passed")
    assert grades(workspace, session, report) == ["VERIFIED", "UNCERTAIN", "INFERRED"]
    session.edit("src/auth.py")
    assert grades(workspace, session, report)[0] == "INFERRED"
