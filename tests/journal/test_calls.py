import pytest

from holdover.hosts.claude_code.tools import call_event
from holdover.journal.calls import complete_call, prepare_call
from holdover.journal.checks import verdict
from holdover.journal.deeds import deeds_of
from holdover.journal.events import RESULT, Event


def ran(command, output="", status="ok", tool="Bash"):
    call = call_event(tool, command if isinstance(command, dict) else {"command": command}, "key")
    prepare_call(call)
    complete_call(call, Event(RESULT, output, status=status))
    return call


@pytest.mark.parametrize(
    ("command", "action"),
    [
        ("cd api && CI=1 uv run pytest -x", "check"),
        ("npm run test:unit", "check"),
        ("./gradlew build", "check"),
        ("timeout 60 python -m pytest", "check"),
        ("scripts/test", "check"),
        ("test -f a.txt", "shell"),
        ("npm install test", "shell"),
        ("grep -r 'git push' docs", "shell"),
        ("cat <<EOF > notes\ngit push\nEOF", "shell"),
        ("git push --dry-run", "shell"),
        ("gh pr view 3", "shell"),
        ("gh api repos/o/r/pulls -X GET -f state=open", "shell"),
        ("curl -d x=1 http://localhost:8000", "shell"),
        ("git -C api commit -m 'Fix; now'", "outward"),
        ("url=$(gh issue create -t Bug)", "outward"),
        ("kubectl apply -f app.yaml", "outward"),
        ("npm publish", "outward"),
    ],
)
def test_a_command_is_judged_by_what_it_runs(command, action):
    assert ran(command).action == action


@pytest.mark.parametrize(
    ("command", "output", "status", "expected"),
    [
        ("pytest", "test_error_handling PASSED\nERROR log line", "ok", "passed"),
        ("pytest", "Exit code 1", "failed", "failed"),
        ("pytest 2>&1 | tail -3", "1 failed, 9 passed", "ok", "failed"),
        ("cargo test | tail", "test result: ok. 4 passed; 0 failed", "ok", "passed"),
        ("go test ./... || true", "--- FAIL: TestX", "ok", "failed"),
        ("make test | head -1", "building", "ok", "unknown"),
        ("go test ./... | grep FAIL", "Exit code 1", "failed", "unknown"),
        ("pytest && git push", "9 passed\nfatal: no remote", "failed", "passed"),
    ],
)
def test_a_checks_verdict_survives_pipes(command, output, status, expected):
    assert verdict(ran(command, output, status)) == expected


NOISE = "hook output\n" * 900


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (("git commit -m A", f"{NOISE}[main 1a2b3c4] A\n{NOISE}"), [("git commit", "1a2b3c4")]),
        (("git commit -m A | tail", "nothing to commit"), []),
        (
            ("git commit -m A && git push", "[x 1a2b3c4] A\n ! [rejected] x -> x", "failed"),
            [("git commit", "1a2b3c4")],
        ),
        (("git push", " * [new branch]  fix -> fix"), [("git push", "fix")]),
        (("git push", "", "refused"), []),
        (
            ("gh pr create -t A", "https://example.com/o/r/pull/7"),
            [("gh pr create", "https://example.com/o/r/pull/7")],
        ),
        (
            ("gh api repos/o/r/issues/41/comments -f body=Hi", "{}"),
            [("gh api issues/ID/comments", "41")],
        ),
        (
            ({"title": "Bug"}, '{"id": "9", "key": "SHOP-4"}', "ok", "mcp__jira__createIssue"),
            [("jira createIssue", "SHOP-4")],
        ),
    ],
)
def test_deeds_carry_the_ids_that_prove_them(call, expected):
    assert [(deed.name, deed.reference) for deed in deeds_of(ran(*call))] == expected


@pytest.mark.parametrize("tool", ["mcp__jira__list_comments", "mcp__holdover__save_handoff"])
def test_reading_tools_and_our_own_are_not_outward(tool):
    assert ran({}, tool=tool).action == "mcp"
