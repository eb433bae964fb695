import json

from holdover.pipeline.preview import preview_prompt
from holdover.store.workspace import Workspace
from tests.web import project

PROMPT = f"{project.REPORT} Write a schema migration."


def test_a_tried_prompt_gets_the_very_text_that_the_hooks_then_give(sandbox, workspace):
    project.write_cartridges(sandbox)
    project.decide(sandbox).stop()
    project.remember(sandbox, "I prefer small commits")
    rehearsal = preview_prompt(workspace, PROMPT)
    session = sandbox.session()
    assert rehearsal.start.text == session.start().context
    assert rehearsal.prompt.text == session.prompt(PROMPT).context
    assert project.DECISION in rehearsal.prompt.text and "small commits" in rehearsal.start.text


def test_trying_a_prompt_leaves_no_row_or_log_line_and_uses_up_no_warning(sandbox, workspace):
    project.write_cartridges(sandbox)
    project.decide(sandbox).stop()
    rule = {"enforcement": "warn", "promptTriggers": {"keywords": ["schema migration"]}}
    sandbox.write(sandbox.data / "skill-rules.json", json.dumps({"skills": {"migrations": rule}}))
    law = "{id: a, rule: b, strength: hard, rationael: c}"
    sandbox.write(".holdover/constitution.yaml", f"name: shop\nlaws:\n  - {law}\n")
    observer = "PRAGMA data_version"
    with Workspace(sandbox.project) as other:
        before = other.db.execute(observer).fetchone()[0], sandbox.log()
        assert preview_prompt(workspace, PROMPT).matches[0].action == "log"
        assert (other.db.execute(observer).fetchone()[0], sandbox.log()) == before
    assert not workspace.db.in_transaction
    notice = sandbox.session().start().notice
    assert "warning" in notice and "rationael" in notice
