import pytest

from holdover.hosts.claude_code.host import HOST
from holdover.ingest.transcripts import catch_up
from holdover.journal.events import CALL, PROMPT
from holdover.journal.threads import open_thread


@pytest.fixture
def session(sandbox):
    return sandbox.session()


@pytest.fixture
def thread(workspace, session):
    thread = open_thread(workspace.db, HOST.name, session.id)
    thread.update(transcript=str(session.transcript))
    return thread


@pytest.fixture
def read(workspace, thread):
    def read(*seconds):
        catch_up(workspace, HOST, thread, *seconds)
        return [event.text for event in thread.latest(PROMPT, 1000)]

    return read


def test_a_half_written_line_waits_for_its_end(session, read):
    session.user("One.")
    session.user("Two.")
    whole = session.transcript.read_bytes()
    session.transcript.write_bytes(whole[:-20])
    assert read() == ["One."]
    session.transcript.write_bytes(whole)
    assert read() == ["One.", "Two."]


def test_a_truncated_or_replaced_file_loses_and_repeats_nothing(session, read):
    session.user("One.")
    session.user("Two.")
    read()
    second = session.transcript.read_bytes().splitlines(keepends=True)[1]
    session.transcript.write_bytes(second)
    assert read() == ["One.", "Two."]
    session.transcript.unlink()
    session.user("Three, in a file that is longer than the old one. " * 9 + "End")
    assert [text[:4] for text in read()] == ["One.", "Two.", "Thre"]


def test_a_line_over_the_limit_is_skipped_and_logged(sandbox, session, read):
    session.user("x" * 32_000_001)
    session.user("After.")
    assert read() == ["After."]
    assert "32 MB" in sandbox.log()


def test_a_backlog_is_read_newest_first_and_in_the_end_whole(session, thread, read):
    for number in range(80):
        session.user(f"Step {number}.")
        session.shell(f"echo {number}", "line\n" * 8_000)
    expected = [f"Step {number}." for number in range(80)]
    first = read(0)
    assert first
    assert "Step 0." not in first
    for _ in range(4):
        seen = read(0)
    assert seen == expected
    assert len(thread.latest(CALL, 100)) < 80
    assert read() == expected
    calls = thread.latest(CALL, 100)
    assert [(c.text, c.status) for c in calls] == [(f"echo {n}", "ok") for n in range(80)]
    assert max(len(call.output.encode()) for call in calls) <= 2_000


def test_a_result_far_from_its_call_is_found_in_a_backlog(session, thread, read):
    use = {"type": "tool_use", "id": "slow", "name": "Bash", "input": {"command": "git push"}}
    session.record("assistant", message={"content": [use]})
    for _ in range(24):
        session.record("progress", data="x" * 100_000)
    session.user([{"type": "tool_result", "tool_use_id": "slow", "content": "Pushed"}])
    read(0)
    read()
    assert [call.output for call in thread.latest(CALL)] == ["Pushed"]


def test_without_a_transcript_the_payloads_are_enough(session):
    session.hook("UserPromptSubmit", prompt="Paint the shed.")
    session.hook("Stop", last_assistant_message="Green or red?")
    session.hook("UserPromptSubmit", prompt="red")
    restored = session.start("compact").context
    assert "> red\nYour words just before it" in restored
    assert "Paint the shed." in restored


def test_restored_text_that_comes_back_is_not_recorded_again(session, read):
    session.user("Always squash commits.")
    restored = session.compact().context
    attachment = {"type": "hook_additional_context", "content": [restored]}
    session.record("attachment", attachment=attachment)
    assert read() == ["Always squash commits."]
