import sys

import pytest

from holdover.journal.pauses import is_excluded
from holdover.store.workspace import Workspace


@pytest.mark.parametrize(("platform", "expected"), [("darwin", True), ("linux", False)])
def test_an_excluded_folder_is_known_in_any_case_on_a_mac(sandbox, monkeypatch, platform, expected):
    sandbox.configure("journal.exclude = ['~/PROJECT']")
    with Workspace(sandbox.project) as workspace, monkeypatch.context() as patch:
        config = workspace.config
        patch.setattr(sys, "platform", platform)
        assert is_excluded(config, workspace.root) == expected
