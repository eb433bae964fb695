"""Every test gets a throwaway home and an environment with nothing of the real one in it."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from holdover.store.workspace import Workspace
from tests.past import Past
from tests.sandbox import Sandbox

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _scrubbed_environment(_bare_sandbox, monkeypatch):
    for name in set(os.environ) - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in _bare_sandbox.env.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def _bare_sandbox(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("sandbox"))


@pytest.fixture(scope="session")
def _repository(tmp_path_factory):
    """Copying it is much quicker than starting git twice for each test."""
    template = Sandbox(tmp_path_factory.mktemp("template"))
    folder = template.make_repository(template.project)
    for sample in folder.glob(".git/hooks/*"):
        sample.unlink()
    return folder


@pytest.fixture
def sandbox(_bare_sandbox, _repository, monkeypatch):
    """A home with a git repository in it, which is also the working folder."""
    shutil.copytree(_repository, _bare_sandbox.project, copy_function=shutil.copy)
    monkeypatch.chdir(_bare_sandbox.project)
    return _bare_sandbox


@pytest.fixture
def workspace(sandbox):
    """The sandbox's project, opened in this process."""
    with Workspace(sandbox.project) as workspace:
        yield workspace


@pytest.fixture
def past(workspace):
    """Begins a session."""
    return lambda days_ago=0: Past(workspace, days_ago)
