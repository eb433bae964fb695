import pytest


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
