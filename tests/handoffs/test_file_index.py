import pytest

from holdover.handoffs.discovery import standard_files
from holdover.handoffs.file_index import doctor, refresh_files
from holdover.handoffs.model import latest_records
from holdover.recall.search import recall

HANDOFF = "goal: Tame the zeppelin\nnow: Moor it\noutcome: FAILED\n"


def found(workspace, question="zeppelin", **filters):
    refresh_files(workspace)
    return recall(workspace, question, **filters)


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("docs/handoffs/general/2026-01-01_10-00-00_a.md", "handoff"),
        ("thoughts/shared/handoffs/a [b]/c.yaml", "handoff"),
        ("docs/plans/2026-01-01-a.md", "plan"),
        ("thoughts/ledgers/CONTINUITY_CLAUDE-a.md", "ledger"),
        (".ring/ledgers/CONTINUITY-a.md", "ledger"),
        ("CONTINUITY.md", "ledger"),
        ("../.ring/ledgers/CONTINUITY-a.md", "ledger"),
        ("../.holdover/ledgers/CONTINUITY-a.md", "ledger"),
        ("MEMORY.md", "note"),
        ("memory/2026-01-01.md", "note"),
    ],
)
def test_a_file_is_found_where_its_tool_puts_it_and_followed(sandbox, workspace, path, kind):
    file = sandbox.write(path, HANDOFF)
    assert [hit.kind for hit in found(workspace)] == [kind]
    sandbox.write(path, HANDOFF.replace("zeppelin", "dirigible"))
    assert found(workspace) == [] and found(workspace, "dirigible")
    file.unlink()
    assert found(workspace, "dirigible") == []


def test_recall_filters_handoffs_by_outcome(sandbox, workspace):
    sandbox.write("docs/handoffs/a.yaml", HANDOFF)
    sandbox.write("docs/handoffs/b.yaml", HANDOFF.replace("FAILED", "SUCCESS"))
    assert len(found(workspace)) == 2
    assert len(found(workspace, outcome="succeeded")) == 1


def test_the_middle_of_a_long_ledger_is_found(sandbox, workspace):
    filler = "## Part\nNothing of note here.\n" * 1500
    sandbox.write("CONTINUITY.md", f"{filler}## Odd\nA zeppelin.\n{filler}")
    assert "zeppelin" in found(workspace)[0].text


def test_a_link_out_of_the_repository_is_reported_and_not_followed(sandbox, workspace):
    (sandbox.project / "MEMORY.md").symlink_to(sandbox.write("../private.md", "zeppelin"))
    assert found(workspace) == []
    assert "links out" in doctor(workspace)[0].detail


def test_secrets_in_files_are_not_stored(sandbox, workspace):
    token = "ghp_" + "a1B2" * 9
    sandbox.write("MEMORY.md", f"zeppelin {token}")
    sandbox.write("docs/handoffs/a.yaml", f"{HANDOFF}test: {token}")
    assert len(found(workspace)) == 2
    assert token.encode() not in sandbox.stored_bytes()


def test_a_hook_leaves_plans_and_old_handoffs_for_a_search(sandbox, workspace):
    for name in ("handoffs/new.yaml", "handoffs/2020-01-01_old.yaml", "plans/a.md"):
        sandbox.write(f"docs/{name}", HANDOFF)
    assert (refresh_files(workspace, urgent_only=True), refresh_files(workspace)) == (1, 2)


def test_a_file_that_there_was_no_time_for_is_read_later(sandbox, workspace):
    sandbox.write("docs/handoffs/a.yaml", HANDOFF)
    assert refresh_files(workspace, 0) == 0
    assert (refresh_files(workspace), refresh_files(workspace)) == (1, 0)
    assert len(latest_records(workspace.db)) == 1


@pytest.mark.parametrize(("name", "is_found"), [("memory.md", False), ("MEMORY.md", True)])
def test_a_manuals_page_on_memory_is_no_memory_file(sandbox, workspace, name, is_found):
    sandbox.write(f"docs/{name}", "# Memory")
    assert any(path.endswith(name) for path in standard_files(workspace)) == is_found
