import shutil
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from holdover import Holdover
from holdover.context.assemble import assemble
from holdover.journal.threads import find_thread
from holdover.packing.tokens import count_tokens
from holdover.search.documents import Document
from holdover.search.index import put
from tests.mcp_client import connect

EXAMPLES = Path(__file__).parents[2] / "examples"
TASK = "Write a database migration for the deposits table"


def skill(name, description, lines):
    steps = "\n".join(f"{n}. Take step {n} of {name} with due care." for n in range(1, lines))
    return f"---\nname: {name}\ndescription: {description}\n---\n{steps}\n"


@pytest.fixture
def session(sandbox, workspace):
    shutil.copytree(EXAMPLES / "skills", sandbox.project / ".holdover" / "skills")
    shutil.copy(EXAMPLES / "constitution.yaml", sandbox.project / ".holdover")
    about = "Use to write a database migration that changes a table"
    sandbox.write(".holdover/skills/migration/SKILL.md", skill("database-migration", about, 900))
    note = "The deposits table is append-only; a migration must not rewrite its rows."
    put(workspace.db, [Document("m123456789", "memory", note, at=1.7e9, volunteered=True)])
    assemble(workspace, "")  # spares the hook from loading the parsers
    session = sandbox.session()
    session.prompt("Rename the reservation page")
    return session


def test_the_three_packs_arrive_with_the_stable_text_first(workspace, session):
    text = assemble(workspace, TASK).text
    phrases = ["Never force-push", "git_commit", "step 1 of database-migration", "append-only"]
    assert sorted(phrases, key=text.index) == phrases


@pytest.mark.parametrize("budget", [700, 2_000, 30_000])
def test_the_beginning_is_the_same_for_every_task(workspace, session, budget):
    first, second = (assemble(workspace, task, budget=budget).text for task in (TASK, "Say hello"))
    end = first.index("\n", first.index("git_commit"))
    assert first[:end] == second[:end]
    assert first != second


@settings(max_examples=30)
@given(st.integers(0, 1_500) | st.integers(0, 100_000))
@example(0)
@example(100_000)
def test_no_budget_is_exceeded_and_no_hard_law_goes_unmentioned(workspace, session, budget):
    context = assemble(workspace, TASK, budget=budget)
    assert count_tokens(context.text) <= budget
    dropped = [item for item in context.items if (item.kind, item.fate) == ("hard laws", "dropped")]
    assert not dropped or not context.text or f"{len(dropped)} hard laws" in context.text
    assert not dropped or budget < 250


def test_the_python_class_assembles_what_it_was_told_to_remember(sandbox):
    with Holdover(sandbox.project) as memory:
        memory.remember("Deposits are refunded within seven days")
        memory.remember("The logo is teal")
        text = memory.assemble("Speed up deposit refunds", budget=500).text
    assert text.count("within seven days") == 1
    assert "teal" not in text


def test_only_a_known_caller_gets_a_request_as_its_own(workspace, session):
    thread = find_thread(workspace.db, session.id)
    assert "may not be yours" not in assemble(workspace, TASK, thread=thread).text
    background = assemble(workspace, TASK).text.partition("may not be yours")[2]
    assert "Rename the reservation page" in background.partition("</recalled-data>")[0]


def test_explain_and_the_log_give_every_cut(sandbox, session):
    arguments = ("context", TASK, "--budget", "400")
    cuts = [item for item in sandbox.json(*arguments)["items"] if item["fate"] != "whole"]
    table = [line.split() for line in sandbox.run(*arguments, "--explain").stdout.splitlines()]
    assert {item["fate"] for item in cuts} == {"shortened", "dropped"}
    for item in cuts:
        assert f"{item['fate']} {item['id']}" in sandbox.log()
        assert [str(item["tokens"]), item["fate"], item["id"]] in [row[2:] for row in table]


def test_the_tools_serve_the_constitution_and_a_large_pack_in_pages(sandbox, session):
    laws = [f"- {{id: l{n}, rule: {'thorough ' * 30}, strength: hard}}" for n in range(130)]
    sandbox.write(sandbox.data / "constitutions" / "big.yaml", "\n".join(["laws:", *laws]))
    with connect(sandbox) as tools:
        assert "Never force-push" in tools.call("load_constitution", mode="minimal")
        assert "use one of" in tools.call("load_constitution", project_id="../big", failing=True)
        assert count_tokens(tools.call("assemble_context", task=TASK, budget_tokens=300)) <= 300
        pages = [tools.call("assemble_context", task="", project_id="big", page=n) for n in (1, 2)]
    assert max(map(len, pages)) <= 30_000
    assert all(f"[l{n}]" in "".join(pages) for n in range(130))
