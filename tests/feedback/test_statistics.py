from holdover.feedback.statistics import skill_statistics
from holdover.journal.events import SKILL
from holdover.skills import history
from holdover.skills.library import SkillLibrary
from tests.skill_files import add_skill


def test_a_use_counts_once_a_context_whether_or_not_a_hook_saw_it(sandbox, workspace, past):
    add_skill(sandbox, "i18n"), add_skill(sandbox, "dark-mode")
    past().user("/i18n the footer").call(SKILL, "i18n")
    past().user("/srv/dark-mode is full").call(SKILL, "dark-mode", failed=True)
    history.note(past().call(SKILL, "web:i18n").thread, history.LOADED, "i18n")
    with SkillLibrary(workspace) as library:
        statistics = skill_statistics(workspace, library.catalog.skills())
    assert (statistics["i18n"]["times_loaded"], statistics["i18n"]["times_used"]) == (2, 2)
    assert list(sandbox.json("skills", "stats", "--unused")) == ["dark-mode"]


def test_a_skill_that_was_loaded_through_mcp_counts_in_indexed_history(sandbox):
    add_skill(sandbox, "i18n"), add_skill(sandbox, "dark-mode")
    session = sandbox.session()
    session.user("Translate the footer")
    session.call("mcp__holdover__load_skill", {"name": "i18n"}, "Use the catalog.")
    session.call("mcp__holdover__load_skill", {"name": 7}, "No such skill.")
    session.call("mcp__another__load_skill", {"name": "dark-mode"}, "Use the theme.")
    sandbox.run("index")
    assert sandbox.json("skills", "stats")["i18n"]["times_used"] == 1
    assert list(sandbox.json("skills", "stats", "--unused")) == ["dark-mode"]
