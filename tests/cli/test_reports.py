import sys


def faults(sandbox):
    report = sandbox.json("doctor", check=False)
    return {one["detail"]: one["cure"] for one in report["findings"] if one["cure"]}


def test_doctor_runs_the_installed_hook_and_gives_a_cure_for_each_fault(sandbox):
    assert "holdover install" in faults(sandbox)["not installed in any agent"]
    sandbox.run("install", "--host", "claude-code")
    assert "ran and recorded a prompt" in sandbox.run("doctor").stdout
    (sandbox.data / "bin" / "holdover").write_text("#!/bin/sh\n", encoding="utf-8")
    (sandbox.data / "memory.db").write_bytes(b"rubbish" * 999)
    found = faults(sandbox)
    assert "holdover install" in found["the installed hook does not run"]
    assert "--repair" in found["file is not a database"]


def test_status_shows_the_tokens_injected_and_the_hooks_times(sandbox):
    session = sandbox.session()
    session.prompt("Paint the shed.")
    session.compact()
    status = sandbox.json("status")
    assert status["injected"]["restore"] == {
        "times": 1,
        "tokens": sandbox.json("restore")["tokens"],
    }
    assert status["hook_times"]["prompt"]["runs"] == 1
    shown = sandbox.run("status").stdout
    assert "whole cost" in shown
    assert ["restore", "1", str(status["injected"]["restore"]["tokens"])] in map(
        str.split, shown.splitlines()
    )


def test_the_help_begins_with_setting_up(sandbox):
    shown = sandbox.run("--help").stdout
    groups = ["Set-up", "Continuity", "Memory", "Rules and skills", "Data"]
    assert sorted(groups, key=lambda group: shown.index(f" {group} ─")) == groups


def test_a_session_leaves_the_repository_untouched(sandbox):
    session = sandbox.session()
    session.start()
    session.prompt("Always paint sheds green.")
    session.edit("shed.py")
    session.stop()
    session.compact()
    session.end()
    assert sandbox.git("status", "--porcelain", "--ignored") == ""


def test_the_demo_teaches_and_restores_and_touches_no_home(sandbox):
    output = sandbox.run("demo").stdout
    opening = " ".join(output.partition("╭")[2].partition("╰")[0].replace("│", "").split())
    assert "Docker is not available on this machine." in opening
    assert "Worked: `uv run pytest -q`" in opening
    assert "made up, and shorter than a real one" in " ".join(output.split())
    rows = [line for line in output.splitlines() if "│ lost " in line]
    assert len(rows) == 8
    assert all("│ yes" in row for row in rows)
    assert not sandbox.data.exists()


def test_restoring_a_file_stores_nothing_and_a_wrong_file_is_named(sandbox):
    session = sandbox.session()
    session.user("Paint the shed.")
    assert "Paint the shed." in sandbox.run("restore", session.transcript).stdout
    assert b"Paint" not in sandbox.stored_bytes()
    done = sandbox.run("restore", sandbox.write("notes.txt", "hello"), check=False)
    assert "notes.txt is no transcript" in done.stderr


def test_show_works_with_a_read_only_home(sandbox):
    session = sandbox.session()
    session.prompt("Paint the shed.")
    message = session.compact().context.partition("[")[2][:7]
    for _ in ("with the hooks' write-ahead log", "and without"):
        with sandbox.read_only_home() as prefix:
            shown = sandbox.execute([*prefix, sys.executable, "-m", "holdover", "show", message])
        assert "Paint the shed." in shown.stdout
        sandbox.run("status")


def test_status_does_not_claim_to_record_while_disabled(sandbox):
    assert "disabled" in sandbox.json("status", env={"HOLDOVER_DISABLE": "1"})["recording"]


def test_restore_says_when_its_budget_could_not_be_read(sandbox):
    session = sandbox.session()
    session.user("Paint the shed.")
    sandbox.configure('budget.restore = "150"')
    assert "budget.restore" in sandbox.run("restore", session.transcript).stderr
