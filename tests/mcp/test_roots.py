"""Which project an MCP call is for, where no hook has told."""

import pytest
from mcp.types import INVALID_REQUEST, ErrorData, ListRootsResult, Root

from holdover import Holdover
from holdover.mcp.roots import project_folder
from tests.mcp_client import connect

FACT = "Invoices are rounded down"


def roots(*folders):
    return ListRootsResult(roots=[Root(uri=folder.as_uri()) for folder in folders])


def answering(*answers):
    waiting = iter(answers)

    async def list_roots(_):
        return next(waiting)

    return list_roots


def is_known_in(folder):
    with Holdover(project=folder) as memory:
        return FACT in [hit.text for hit in memory.recall(FACT)]


@pytest.fixture
def other(sandbox):
    sandbox.make_repository(sandbox.home / "50% élan")
    return sandbox.home / "50% élan"


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_each_call_goes_to_the_root_that_the_client_names_then(sandbox, other, mode):
    callback = answering(roots(other), roots(sandbox.project))
    with connect(sandbox, sandbox.home, list_roots_callback=callback, mode=mode) as tools:
        tools.call("remember", content=FACT)
        assert FACT not in tools.call("recall", query="invoices")
        assert "roots" not in tools.listed()["recall"].input_schema["properties"]
    assert is_known_in(other)


def test_a_client_that_refuses_to_name_its_roots_gets_the_servers_folder(sandbox):
    callback = answering(ErrorData(code=INVALID_REQUEST, message="No"))
    with connect(sandbox, list_roots_callback=callback, mode="legacy") as tools:
        tools.call("remember", content=FACT)
    assert is_known_in(sandbox.project)


def test_a_project_on_the_command_line_prevails(sandbox, other):
    callback = answering(roots(other))
    with connect(sandbox, arguments=["--project", "."], list_roots_callback=callback) as tools:
        tools.call("remember", content=FACT)
    assert is_known_in(sandbox.project)


def test_of_several_roots_the_servers_own_is_taken_and_else_the_first_that_exists(sandbox, other):
    gone = sandbox.home / "gone"
    assert project_folder(roots(other, sandbox.project)) == str(sandbox.project)
    assert project_folder(roots(gone, other)) == str(other)
    assert project_folder(roots(gone)) == project_folder(roots()) == str(sandbox.project)
