from holdover.store.settings import BUDGET_RESTORE, INJECT_RESTORE, JOURNAL_EXCLUDE, ignored_keys
from holdover.store.workspace import Workspace


def test_a_bom_crlf_and_capitals_are_read_and_an_edit_takes_effect(sandbox):
    sandbox.configure("\ufeff[Budget]\r\nRestore = 900\r\n")
    assert BUDGET_RESTORE.of(Workspace().config) == 900
    sandbox.configure("budget.restore = 800")
    assert BUDGET_RESTORE.of(Workspace().config) == 800


def test_a_repository_sets_only_allowed_keys_and_never_over_the_user(sandbox):
    sandbox.write(".holdover/config.toml", "budget.restore = 700\ninject.restore = false")
    config = Workspace().config
    assert (BUDGET_RESTORE.of(config), INJECT_RESTORE.of(config)) == (700, True)
    assert "may not set inject.restore" in ignored_keys(config)[0]
    sandbox.configure("budget.restore = 900")
    assert BUDGET_RESTORE.of(Workspace().config) == 900


def test_a_repositorys_file_may_not_link_out_of_it(sandbox):
    (sandbox.project / ".holdover").symlink_to(sandbox.home)
    sandbox.write(sandbox.home / "config.toml", "budget.restore = 700")
    assert BUDGET_RESTORE.of(Workspace().config) == 2000


def test_a_typo_keeps_the_last_good_values_and_names_its_line(sandbox):
    sandbox.configure("journal.exclude = ['~/private']")
    assert not Workspace().config.faults
    sandbox.configure("journal.exclude = ['~/private']\noops")
    config = Workspace().config
    assert JOURNAL_EXCLUDE.of(config) == ["~/private"]
    assert "line 2" in config.faults[0] or "end of document" in config.faults[0]


def test_a_value_of_the_wrong_type_gives_the_default_and_is_named(sandbox):
    sandbox.configure("budget.restore = 'lots'\nbudget.restoer = 5")
    config = Workspace().config
    assert BUDGET_RESTORE.of(config) == 2000
    assert [line.partition(": ")[2] for line in ignored_keys(config)] == [
        "budget.restore must be a whole number, 0 or more",
        "budget.restoer is not a known key",
    ]
