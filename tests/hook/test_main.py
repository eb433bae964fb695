import pytest


@pytest.mark.parametrize(
    ("stdin", "cause"),
    [
        ("", "empty"),
        ("{not json", "Expecting property name"),
        ("[1]", "not a JSON object"),
        ("{}", "no hook_event_name"),
        ("[" * 100_000, "nested too deeply"),
        ('{"prompt": "' + "x" * 32_000_000 + '"}', "32 MB"),
    ],
    ids=["empty", "invalid", "list", "fieldless", "deep", "oversized"],
)
def test_bad_input_exits_zero_and_is_logged(sandbox, stdin, cause):
    done = sandbox.run("hook", "--host", "claude-code", stdin=stdin)
    assert cause in sandbox.log()
    assert "holdover doctor" in done.stdout


@pytest.mark.parametrize("arguments", [[], ["--host"], ["--host", "nope"], ["--bogus", "1"]])
def test_a_bad_argument_exits_zero_with_a_warning(sandbox, arguments):
    assert "systemMessage" in sandbox.run("hook", *arguments, stdin="{}").stdout


def test_an_unknown_event_is_passed_over_in_silence(sandbox):
    assert sandbox.session().hook("SomethingNew").raw == {}
    assert sandbox.log() == ""


def test_a_turn_is_recorded_once_from_payload_and_transcript(sandbox, workspace):
    session = sandbox.session()
    session.start()
    for _ in range(2):
        session.prompt("go on")
        session.shell("pytest -q", "3 passed")
        session.stop("All good.")
    rows = workspace.db.execute(
        "SELECT kind, action, text, output FROM events WHERE kind != 'injection' ORDER BY position"
    )
    assert [tuple(row) for row in rows] == 2 * [
        ("prompt", "", "go on", ""),
        ("call", "check", "pytest -q", "3 passed"),
        ("answer", "", "All good.", ""),
    ]
