"""What becomes a pitfall, with which cure, and what must not."""

import pytest

from holdover.pitfalls.detection import record_failures
from holdover.pitfalls.listing import list_pitfalls
from holdover.pitfalls.render import describe

EDIT = object()
NO_MODULE = "ModuleNotFoundError: No module named 'lxml'"
RED = "FAILED test_dates.py::test_leap - KeyError: 'day not found'\n1 failed"


@pytest.fixture
def told(workspace, past):
    """Plays the same steps in two sessions. A pair is a failure and its output."""

    def play(*steps):
        for session in (past(), past()):
            for step in steps:
                if step is EDIT:
                    session.call("edit", "dates.py", paths=["dates.py"])
                elif isinstance(step, tuple):
                    session.call("shell", *step, failed=True, tool="Bash")
                else:
                    session.shell(step)
                record_failures(workspace)
        return [describe(pitfall, 100) for pitfall in list_pitfalls(workspace.db)]

    return play


@pytest.mark.parametrize(
    ("steps", "cure"),
    [
        ([("kubectl get po --wide", "error: unknown flag: --wide"), "kubectl get po -o wide"],
         "Worked: `kubectl get po -o wide`"),
        ([("python a.py", "bash: line 1: python: command not found"), "ls", "python3 a.py"],
         "Worked: `python3 a.py`"),
        ([("pytest -q", "zsh: command not found: pytest"), "uv run pytest -q"],
         "Worked: `uv run pytest -q`"),
        ([("git status --terse", "error: unknown option `terse'"), "git status --short"],
         "Worked: `git status --short`"),
        ([("timeout 9 ./serve", "sh: 1: timeout: not found"), "./serve"], "Worked: `./serve`"),
        ([("pip install .[dev]", "zsh: no matches found: .[dev]"), "pip install '.[dev]'"],
         "Worked: `pip install '.[dev]'`"),
        ([("grep -r x --include=*.c", "zsh: no matches found: --include=*.c"),
          "grep -r x --include='*.c'"], "Worked: `grep -r x --include='*.c'`"),
        ([("docker-compose up -d", "bash: docker-compose: command not found"),
          "docker compose up -d"], "Worked: `docker compose up -d`"),
        ([("npm run tests", 'npm error Missing script: "tests"'), "npm run test"],
         "Worked: `npm run test`"),
        ([("pytest", NO_MODULE), "git status", "pip install lxml", "pytest 2>&1 | tail"],
         "Worked after `pip install lxml`"),
        ([("make", "make: *** No targets specified and no makefile found.  Stop."),
          "cd /srv/engine && make"], "Worked from the folder `/srv/engine`"),
        ([("tool pack web/a.js", "error: 'web/a.js' not found"),
          "cd /srv/engine && tool pack --all web/a.js lib/b.css"],
         "Worked from the folder `/srv/engine`"),
    ],
)  # fmt: skip
def test_a_failure_in_two_sessions_is_told_with_what_worked(told, steps, cure):
    (text,) = told(*steps)
    assert text.startswith(f"`{steps[0][0]}` failed: ")
    assert text.endswith(f"{cure}.")


@pytest.mark.parametrize(
    "steps",
    [
        [("pytest", RED), EDIT, "pytest"],
        [("pytest", RED), "make data", "pytest"],
        [("git commit -m x", RED), "git commit --no-verify -m x"],
        [("go build", "main.go:3:1: package x not found"), "go generate", "go build"],
        [("pytest", NO_MODULE), EDIT, "pytest"],
        [("pytest", NO_MODULE), "pytest"],
        [("pytest", NO_MODULE), "ls", "git status"],
        [("cat a.md", "cat: a.md: No such file or directory"), "touch a.md", "cat a.md"],
        [("git diff a.py", "fatal: ambiguous argument 'a.py': unknown path"), "git diff -- a.py"],
        [("tool ship", "502 Bad Gateway\nerror: could not ship"), "tool sync", "tool ship"],
        [("rm a", "Permission to use Bash was denied"), "chmod +w a", "rm a"],
    ],
)
def test_red_checks_flakes_misses_and_denials_are_no_pitfalls(told, steps):
    assert told(*steps) == []


@pytest.mark.parametrize(
    "way_round",
    [
        ["tool ship v1 --force"], ["tool ship -f v1"], ["tool ship -D v1"], ["sudo tool ship v1"],
        ["tool ship --no-verify v1"], ["SKIP=all tool ship v1"],
        ["sudo tool unlock", "tool ship v1"], ["git reset --hard", "tool ship v1"],
    ],
)  # fmt: skip
def test_an_override_is_never_the_cure_and_the_cause_is_named(told, way_round):
    error = "error: the target is locked (use --force to override)\nhint: or try sudo"
    assert told(("tool ship v1", error), *way_round) == [
        "`tool ship v1` failed: “error: the target is locked”."
        " Only an override got past it, so deal with that cause."
    ]


def test_a_retry_whose_pipe_hides_the_same_error_has_not_worked(workspace, past):
    for session in (past(), past()):
        session.shell("pytest", output=NO_MODULE, failed=True).shell("pip install xml")
        session.shell("pytest | tail", output=NO_MODULE).shell("pip install lxml", "pytest")
    record_failures(workspace)
    assert [one.example.cure for one in list_pitfalls(workspace.db)] == ["pip install lxml"]


def test_paths_and_numbers_may_differ_but_one_session_is_not_enough(workspace, past):
    def fail(session, number, flag="--fast"):
        error = f"error: unknown option {flag} in /tmp/{number}/job at line {number}"
        session.shell(f"tool run {number} {flag}", output=error, failed=True)
        session.shell(f"tool run {number}")
        record_failures(workspace)
        return list_pitfalls(workspace.db)

    first, second = past(), past()
    assert fail(first, 1) == fail(first, 2) == fail(second, 3, "--slow") == []
    (pitfall,) = fail(second, 4)
    sessions = [first.thread.session] * 2 + [second.thread.session]
    assert [one.session for one in pitfall.occurrences] == sessions


def test_the_change_is_kept_when_a_long_command_is_shortened(told):
    start = "tool report build " + " ".join(f"--column=figure{number}" for number in range(9))
    (text,) = told((f"{start} --csv", "unknown flag: --csv"), f"{start} --format=csv")
    assert "`tool report build … --format=csv`" in text
