import time

import pytest

from holdover.journal import pauses
from holdover.journal.pauses import EVERYWHERE, Span, add_span


@pytest.mark.parametrize("scope", [[], ["--everywhere"], ["--session", "this"]])
def test_what_happens_in_a_pause_is_never_stored(sandbox, scope):
    session = sandbox.session()
    shell = {"CLAUDE_CODE_SESSION_ID": session.id}
    session.prompt("Paint the shed.")
    sandbox.run("pause", *scope, env=shell)
    session.prompt("My diagnosis is private.")
    session.shell("cat diagnosis", "diagnosis")
    assert session.start("compact").raw == {}
    sandbox.run("unpause", *scope, env=shell)
    session.prompt("Mend the gate.")
    restored = session.compact(summary="They spoke of a diagnosis.").context
    sandbox.run("index")
    assert "Paint the shed." in restored
    assert "Mend the gate." in restored
    assert b"diagnosis" not in sandbox.stored_bytes()


def test_a_paused_session_leaves_the_others_alone(sandbox):
    paused, other = sandbox.session(), sandbox.session()
    paused.start()
    sandbox.run("pause", "--session", paused.id[:8])
    other.prompt("Paint the shed.")
    assert "Paint the shed." in other.compact().context


@pytest.mark.parametrize("how", ["variable", "excluded folder"])
def test_a_disabled_session_is_not_brought_back_later(sandbox, how):
    session = sandbox.session(env={"HOLDOVER_DISABLE": "1"} if how == "variable" else {})
    sandbox.configure("" if how == "variable" else "journal.exclude = ['~/project']")
    session.start()
    session.prompt("My diagnosis is private.")
    sandbox.configure("")
    sandbox.run("index")
    session.env.pop("HOLDOVER_DISABLE", None)
    session.prompt("Paint the shed.")
    assert "Paint the shed." in session.compact().context
    assert b"diagnosis" not in sandbox.stored_bytes()


def two_hours_ahead(monkeypatch, change, *arguments):
    later = time.time() + 7200
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        change(*arguments)


def test_a_clock_that_is_set_back_lifts_no_pause(sandbox, monkeypatch):
    two_hours_ahead(monkeypatch, pauses.pause, str(sandbox.data), pauses.EVERYWHERE)
    sandbox.session().prompt("My diagnosis is private.")
    sandbox.run("unpause", "--everywhere")
    sandbox.run("index")
    sandbox.session().prompt("Paint the shed.")
    assert b"diagnosis" not in sandbox.stored_bytes()
    assert b"Paint the shed." in sandbox.stored_bytes()


def test_after_a_purge_by_a_fast_clock_new_sessions_are_recorded(sandbox, monkeypatch):
    old = sandbox.session(faulty=True)
    old.user("My diagnosis is private.")
    two_hours_ahead(monkeypatch, pauses.block_past, str(sandbox.data), pauses.EVERYWHERE)
    assert "clock was set back" in old.prompt("And the diagnosis is bad.").notice
    new = sandbox.session()
    new.prompt("Paint the shed.")
    assert "Paint the shed." in new.compact().context
    assert b"diagnosis" not in sandbox.stored_bytes()


def test_a_damaged_file_lifts_no_pause(sandbox):
    sandbox.write(sandbox.data / "pauses" / pauses.EVERYWHERE, "")
    sandbox.session().prompt("My diagnosis is private.")
    assert b"diagnosis" not in sandbox.stored_bytes()
    sandbox.run("unpause", "--everywhere")
    assert not pauses.is_paused(str(sandbox.data), pauses.EVERYWHERE)


def test_a_disabled_session_is_marked_on_a_full_disk(sandbox):
    sandbox.session().prompt("Paint the shed.")
    session = sandbox.session(env={"HOLDOVER_DISABLE": "1"})
    session.command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *session.command]
    session.prompt("My diagnosis is private.")
    sandbox.run("index")
    assert b"diagnosis" not in sandbox.stored_bytes()


def test_a_commit_in_the_first_second_of_a_pause_is_not_read(sandbox):
    sandbox.git("commit", "--allow-empty", "-m", "Hide the zyxw merger")
    made = float(sandbox.git("log", "-1", "--format=%at"))
    add_span(str(sandbox.data), EVERYWHERE, Span(made + 0.5, made + 0.9, "pause"))
    sandbox.run("index")
    assert b"zyxw" not in sandbox.stored_bytes()
