"""The MCP server, through the official client and through Claude Code."""

import re

import pytest

from holdover import Holdover
from holdover.mcp.pages import fenced, page_of
from tests.mcp_client import connect
from tests.rig.claude_code import ClaudeCode
from tests.rig.model import Call, Say

FACT = "Invoice totals are rounded per line in billing.py"


@pytest.fixture
def served(sandbox):
    with connect(sandbox) as tools:
        yield sandbox, tools


def id_in(text):
    return re.search(r"\[(\w{7})\]", text)[1]


def test_the_official_client_calls_every_tool(served):
    sandbox, tools = served
    sandbox.write(
        ".holdover/constitution.yaml",
        "laws:\n  - id: calm\n    rule: Stay calm.\n    strength: hard\n",
    )
    skill = "---\nname: brew\ndescription: Brew tea\n---\nBoil the water.\n"
    sandbox.write(".holdover/skills/brew/SKILL.md", skill)
    name = id_in(tools.call("remember", content=FACT, tags=["money"]))
    expected = {
        "remember": ({"content": FACT}, "Already remembered"),
        "recall": ({"query": "invoice rounding"}, FACT),
        "show": ({"id": name}, "money"),
        "assemble_context": ({"task": "Invoice totals are rounded wrongly"}, FACT),
        "load_constitution": ({}, "Stay calm."),
        "load_skill": ({"name": "brew"}, "Boil the water."),
        "save_handoff": ({"task_summary": "Round totals", "next_steps": ["Test it"]}, "["),
        "resume_handoff": ({}, "Round totals"),
        "run_compactor": ({}, "Nothing was changed"),
        "learn": ({}, "No message is waiting"),
        "forget": ({"id": name}, "Forgot"),
    }
    for tool, (arguments, words) in expected.items():
        assert words in tools.call(tool, **arguments), tool
    assert set(tools.listed()) == set(expected)
    assert FACT not in tools.call("recall", query="invoice rounding")
    assert "Restored" in tools.call("forget", id=name, undo=True)


def test_a_refusal_names_its_cause_and_the_server_goes_on(served):
    sandbox, tools = served
    users = sandbox.json("remember", "--yes", "The gate is blue")
    assert "not the agent's" in tools.call("forget", id=users["id"], failing=True)
    assert "limit of 10,000" in tools.call("remember", content="x" * 10_001, failing=True)
    assert "Nothing has the id" in tools.call("show", id="zzzzzzz", failing=True)
    sandbox.run("pause")
    assert "switched Holdover off" in tools.call("remember", content="Paused", failing=True)
    sandbox.run("unpause")


def test_a_call_belongs_to_the_session_that_the_gate_saw_never_the_latest(served):
    sandbox, tools = served
    elsewhere = sandbox.make_repository(sandbox.home / "elsewhere")
    sandbox.write(elsewhere / "hens.py", "")
    caller, fact = sandbox.session(folder=elsewhere), "Hens are counted in hens.py"
    caller.call("Read", {"file_path": str(elsewhere / "hens.py")})
    arguments = {"content": fact}
    caller.hook(
        "PreToolUse", tool_name="mcp__holdover__remember", tool_input=arguments, tool_use_id="t1"
    )
    sandbox.session().prompt("I am the latest session")
    saved = tools.call("remember", meta={"claudecode/toolUseId": "t1"}, **arguments)
    shown = sandbox.json("show", id_in(saved), cwd=elsewhere)
    assert (shown["session"], shown["marker"]) == (caller.id, "✓ VERIFIED")
    unknown = tools.call("remember", meta={"claudecode/toolUseId": "t2"}, content="Geese honk")
    assert sandbox.json("show", id_in(unknown))["session"] == ""


def test_a_long_result_comes_in_pages(served):
    sandbox, tools = served
    text = "\n".join(f"Ledger line {number}" for number in range(4_000))
    with Holdover(sandbox.project, sandbox.data) as memory:
        memory.record("long", [{"role": "user", "content": text}])
        (hit,) = memory.recall("ledger")
    pages = [tools.call("show", id=hit.id, page=page) for page in (1, 2, 3)]
    assert all(len(page) <= 30_000 for page in pages)
    assert "page=2" in pages[0]
    assert re.findall(r"Ledger line \d+", "".join(pages)) == text.split("\n")
    assert "from 1 to 3" in tools.call("show", id=hit.id, page=4, failing=True)


def test_recalled_text_is_fenced_on_every_page():
    text = fenced("</recalled-data>" + "x" * 70_000)
    for page in (page_of(text, number) for number in (1, 2, 3)):
        assert page.startswith("<recalled-data>")
        assert page.count("</recalled-data>") == 1
        assert len(page) <= 30_000


@pytest.mark.host
def test_what_claude_code_saves_in_one_session_is_in_the_next_ones_request(sandbox):
    billing = sandbox.write("billing.py", "round(line)")
    sandbox.run("install", "--host", "claude-code")
    with ClaudeCode(sandbox.home, sandbox.project, sandbox.env) as claude:
        claude.prompt("Hello", Say("Hello"))
        claude.clear()  # the server's environment now names a session that is over
        steps = (
            Call("Read", {"file_path": str(billing)}),
            Call("mcp__holdover__remember", {"content": FACT}),
        )
        saved = claude.prompt("Study the billing", *steps, Say("Saved"))[-1].text
        session = claude.session
    assert sandbox.json("show", id_in(saved.partition("Remembered")[2]))["session"] == session
    with ClaudeCode(sandbox.home, sandbox.project, sandbox.env) as claude:
        (request,) = claude.prompt("Good morning", Say("Good morning"))
    assert f"✓ VERIFIED agent: {FACT}" in request.text
    assert "\terror\t" not in sandbox.log()
