import pytest

from holdover.hosts.claude_code.tools import call_event
from holdover.journal.events import RESULT, Event
from holdover.journal.side_effects import side_effects_of
from holdover.journal.test_results import diagnostic_line, verdict
from holdover.journal.tool_calls import complete_call, prepare_call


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
        ("pnpm --filter web test", "check"),
        ("yarn workspace web jest", "check"),
        ("make -C api -j4", "check"),
        ("./gradlew :app:testDebugUnitTest", "check"),
        ("mvn clean install", "check"),
        ("cargo +nightly clippy", "check"),
        ("php artisan test", "check"),
        ("vault exec --env ci -- npm test", "check"),
        ("uv run --with httpx pytest", "check"),
        (".venv/bin/python3.12 -m pytest", "check"),
        ("docker compose exec -T web bundle exec rspec", "check"),
        ("bash -lc 'cd api; go test ./...'", "check"),
        ("cargo run -- check", "shell"),
        ("docker compose logs test", "shell"),
        ("git tag -n", "shell"),
        ("deployment-status", "shell"),
        ("# Don't wait for CI\ngit commit -m 'Fix'", "outward"),
        ("gh -R o/r pr merge 3", "outward"),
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
        (
            "pytest -s | tail",
            "Traceback (most recent call last):\n=== 9 passed in 1s ===",
            "ok",
            "passed",
        ),
        ("go test -v | tail", "    a_test.go:9: got 3 errors as expected\nPASS", "ok", "passed"),
        (
            "npx jest | tail",
            "✓ gives up after 3 failures\nTests: 8 passed, 8 total",
            "ok",
            "passed",
        ),
        ("npx jest | tail", "Tests:       1 failed, 7 passed, 8 total", "ok", "failed"),
        ("npx vitest | tail", " Tests  \x1b[31m2 failed\x1b[39m | 5 passed (7)", "ok", "failed"),
        ("npx mocha | tail", "12 passing (3s)\n1 failing", "ok", "failed"),
        ("node --test | tail", "# pass 4\n# fail 0", "ok", "passed"),
        ("node --test | tail", "# pass 4\n# fail 1", "ok", "failed"),
        ("bun test | tail", " 4 pass\n 0 fail", "ok", "passed"),
        ("rspec | tail", "31 examples, 0 failures, 2 pending", "ok", "passed"),
        (
            "rails test | tail",
            "5 runs, 9 assertions, 0 failures, 1 errors, 0 skips",
            "ok",
            "failed",
        ),
        (
            "mvn test | tail",
            "[INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 0",
            "ok",
            "passed",
        ),
        ("mvn test | tail", "[ERROR] Tests run: 5, Failures: 2, Errors: 0", "ok", "failed"),
        ("dotnet test | tail", "Passed! - Failed: 0, Passed: 12, Skipped: 0", "ok", "passed"),
        ("phpunit | tail", "OK (4 tests, 9 assertions)", "ok", "passed"),
        ("swift test | tail", "Executed 9 tests, with 1 failure (0 unexpected)", "ok", "failed"),
        ("eslint . | tail", "✖ 3 problems (0 errors, 3 warnings)", "ok", "passed"),
        ("mypy | tail", "Found 2 errors in 1 file (checked 9 source files)", "ok", "failed"),
        ("tsc | tail", "a.ts(3,1): error TS2304: Cannot find name", "ok", "failed"),
        ("make | tail", "a.c:3:9: warning: unused variable", "ok", "unknown"),
        ("go test ./... | head -2", "ok  \tshop/a\nok  \tshop/b", "ok", "unknown"),
        ("pytest", "Exit code 127\npytest: command not found", "failed", "unknown"),
        ("go test ./... | head -9", "ok  \tshop/a\nok  \tshop/b", "ok", "passed"),
        ("go build ./... 2>&1 | head", "", "ok", "passed"),
        ("pytest > log &", "", "ok", "unknown"),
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
        (("git commit -qm Fix; git log --oneline", "c0ffee1 Fix"), [("git commit", "c0ffee1")]),
        (("git commit", f"{NOISE}[HEAD détachée 1a2b3c4] A\n{NOISE}"), [("git commit", "1a2b3c4")]),
        (
            ("git pull && git push", "  1a..2b  main -> origin/main\n  2b..3c  fix -> fix"),
            [("git push", "fix")],
        ),
        (
            ("for n in 7 8; do gh api -H 'Accept: a/json' issues/$n/comments -f a=b; done",),
            [("gh api issues/ID/comments", "7"), ("gh api issues/ID/comments", "8")],
        ),
        (
            ("".join(f"gh api c/{n}/replies -f body='{'word ' * 99}'\n" for n in range(20)),),
            [("gh api c/ID/replies", str(n)) for n in range(20)],
        ),
        (
            (
                "xargs -n1 gh issue create -t",
                "".join(f"https://a.example/{n}\n" for n in range(99)),
            ),
            [("gh issue create", f"https://a.example/{n}") for n in range(99)],
        ),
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
    assert [(effect.name, effect.reference) for effect in side_effects_of(ran(*call))] == expected


@pytest.mark.parametrize("tool", ["mcp__jira__list_comments", "mcp__holdover__save_handoff"])
def test_reading_tools_and_our_own_are_not_outward(tool):
    assert ran({}, tool=tool).action == "mcp"


@pytest.mark.parametrize("banner", ["======= FAILURES =======", "FAIL", "FAILURES!", "FAILED"])
def test_a_failure_is_told_by_its_name_and_not_by_the_banner_above_it(banner):
    named = "FAILED test_prices.py::test_total - assert 1020 == 1200"
    output = f"F [100%]\n{banner}\n____ test_total ____\n{named}\n1 failed in 0.02s"
    assert diagnostic_line(ran("pytest -q", output, "failed")) == named
