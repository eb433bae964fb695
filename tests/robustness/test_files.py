import json
from contextlib import suppress

import pytest
from hypothesis import given
from ruamel.yaml import YAML

from holdover import Holdover, HoldoverError
from holdover.constitution.load import private_path
from holdover.formats.errors import FormatError
from holdover.formats.front_matter import parse_front_matter
from holdover.hosts.claude_code.host import HOST
from holdover.maintenance.check import check_paths, grade_reports
from holdover.pipeline.doctor import examine
from holdover.store.workspace import Workspace
from tests.robustness.documents import CONFIG, FILES, LAW, PAGES
from tests.robustness.hooks import assert_no_crash, fire
from tests.robustness.mutations import CHANCES, examples, garbled, mutated


def spoiled(chance, name):
    text = FILES[name]
    if name.endswith(".md") or chance.randrange(2):
        return garbled(chance, text)
    data = {k: v for part in YAML(typ="base").load_all(text) for k, v in part.items()}
    return json.dumps(mutated(chance, data), indent=1)


def work(sandbox, session):
    """A session's hooks, none of which may crash. Returns whether the user's own law held."""
    fire(HOST, sandbox, "SessionStart", session, source="startup")
    fire(HOST, sandbox, "UserPromptSubmit", session, prompt="Continue: commit the tides export")
    edit = {"file_path": str(sandbox.project / "src" / "a.py"), "content": "print(1)"}
    fire(HOST, sandbox, "PreToolUse", session, tool_name="Write", tool_input=edit)
    shout = {"tool_name": "Bash", "tool_input": {"command": "shout"}}
    denial = fire(HOST, sandbox, "PreToolUse", session, **shout).denial
    fire(HOST, sandbox, "SessionStart", session, source="compact")
    assert_no_crash(sandbox)
    return "Never shout." in denial


@pytest.mark.parametrize("name", FILES)
@examples(6)
@given(chance=CHANCES)
def test_a_spoiled_file_gets_a_verdict_whose_faults_have_a_cause(sandbox, workspace, name, chance):
    path = sandbox.write(name, spoiled(chance, name))
    [verdict] = check_paths(workspace, [path])
    for fault in verdict.faults:
        assert fault.file == str(path) and fault.line >= 1 and fault.cause and fault.cure


@examples(3)
@given(chance=CHANCES)
def test_spoiled_files_fail_no_hook_and_lift_no_other_law(sandbox, chance):
    sandbox.write(private_path(Workspace()), LAW)
    paths = [sandbox.write(name, spoiled(chance, name)) for name in FILES]
    session = str(chance.random())
    assert work(sandbox, session)
    with Holdover() as memory, Workspace() as workspace:
        memory.index()
        assert "Never shout." in memory.assemble("commit the tides export").text
        assert len(grade_reports(workspace, paths[-1:], session)) == 1
        examine(workspace)


@examples(5)
@given(chance=CHANCES)
def test_a_spoiled_configuration_fails_no_hook_and_lifts_no_law(sandbox, chance):
    sandbox.write(private_path(Workspace()), LAW)
    sandbox.configure(garbled(chance, CONFIG))
    sandbox.write(".holdover/config.toml", garbled(chance, CONFIG))
    assert work(sandbox, str(chance.random()))
    with Holdover() as memory, suppress(HoldoverError):
        memory.index()


@examples(60)
@given(chance=CHANCES)
def test_spoiled_front_matter_gives_plain_data_and_keeps_the_body(chance):
    text = garbled(chance, chance.choice(PAGES))
    with suppress(FormatError):
        page = parse_front_matter(text, "page.md")
        assert json.dumps(page.header.data, ensure_ascii=False).encode().startswith(b"{")
        assert text.endswith(page.body)
