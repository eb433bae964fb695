import sys

import pytest

from holdover.journal.pauses import exclusion_fault, is_excluded
from holdover.store.workspace import Workspace


@pytest.mark.parametrize(("platform", "expected"), [("darwin", True), ("linux", False)])
def test_an_excluded_folder_is_known_in_any_case_on_a_mac(sandbox, monkeypatch, platform, expected):
    sandbox.configure("journal.exclude = ['~/PROJECT']")
    with Workspace(sandbox.project) as workspace, monkeypatch.context() as patch:
        config = workspace.config
        patch.setattr(sys, "platform", platform)
        assert is_excluded(config, workspace.root) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        *((value, True) for value in ("'~/project'", "['$HOME/project']", "['${HOME}/project/']")),
        *((value, True) for value in ("['~/project/*']", "['~/project/**']", "['~/pro*']")),
        *((value, True) for value in ("['**/project']", "['project']", "['~/**/project']")),
        *((value, False) for value in ("['~/pro']", "['~/project/docs/*']", "['ject']", "''")),
    ],
)
def test_globs_variables_and_a_bare_string_exclude(sandbox, value, expected):
    sandbox.configure(f"journal.exclude = {value}")
    with Workspace(sandbox.project) as workspace:
        assert is_excluded(workspace.config, workspace.root) == expected


@pytest.mark.parametrize(
    ("entry", "is_fault"),
    [
        *((entry, True) for entry in ("~/$UNSET/a", "~/${UNSET}a", "~/%UNSET%/a", "$EMPTY/tmp")),
        *((entry, False) for entry in ("$HOME/a", "~/costs in $", "~/100%/a", "~/$archive")),
    ],
)
def test_a_variable_without_a_value_is_a_fault_wherever_it_stands(
    sandbox, monkeypatch, entry, is_fault
):
    monkeypatch.setenv("EMPTY", "")
    (sandbox.home / "$archive").mkdir()
    sandbox.configure(f"journal.exclude = '{entry}'")
    with Workspace(sandbox.project) as workspace:
        assert bool(exclusion_fault(workspace.config)) == is_fault


@pytest.mark.parametrize(
    "toml",
    ["[journal", "journal.exclude = 3", "exclude = ['~/a']", "journal.exclude = ['$UNSET/a']"],
)
def test_a_faulty_configuration_records_nothing_says_so_and_keeps_the_laws(sandbox, toml):
    law = "laws: [{id: keep, rule: Keep it., strength: hard, check: {forbid_command: rm}}]"
    sandbox.write(".holdover/constitution.yaml", law)
    sandbox.configure(toml)
    session = sandbox.session(faulty=True)
    assert "nothing is recorded" in session.prompt("My diagnosis is private.").notice
    assert session.gate("Bash", command="rm diagnosis").denial
    assert "nothing is recorded" in sandbox.run("index", check=False).stderr
    assert "nothing is recorded" in sandbox.run("doctor", check=False).stdout
    assert b"diagnosis" not in sandbox.stored_bytes()
    sandbox.configure("")
    assert "diagnosis" in session.compact().context
