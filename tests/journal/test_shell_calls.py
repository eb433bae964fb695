import pytest

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.tool_calls import complete_call, prepare_call


def completed(script):
    call = Event(kinds.CALL)
    call.action, call.text = kinds.SHELL, script
    prepare_call(call)
    complete_call(call, Event(kinds.RESULT))
    return call


@pytest.mark.parametrize(
    "script", ["for f in $(ls); do pytest $f; done", "if [ -d tests ]; then pytest; fi"]
)
def test_the_status_of_a_loop_or_branch_does_not_pass_its_check(script):
    assert completed(script).data["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("script", "entry"),
    [
        ("git -C a commit -m \"$(cat <<'E'\nFix it\n\nWhy\nE\n)\"", ["git commit", "", "Fix it"]),
        ("git push origin main 2>&1", ["git push", "", "origin main"]),
        ('gh pr comment 7 --body "$(cat <<E\nText\nE\n)"', ["gh pr comment", "7 --body", ""]),
    ],
)
def test_a_side_effect_is_described_without_shell_syntax(script, entry):
    assert completed(script).data["deeds"] == [entry]


@pytest.mark.parametrize(
    "script", ["tee .env <<< K=hush", "a $(echo hush) > .env", "sh -c 'echo hush > .env'"]
)
def test_text_written_to_a_secret_file_is_not_kept(script):
    text = completed(script).text
    assert ".env" in text
    assert "hush" not in text
