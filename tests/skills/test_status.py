from holdover.skills.status import doctor, index
from tests.skill_files import add_rules, add_skill


def test_index_compiles_the_skills_and_forgets_a_deleted_one(sandbox, workspace):
    add_skill(sandbox, "i18n")
    gone = add_skill(sandbox, "dark-mode", body="Ephemeral words. " * 2000)
    assert index(workspace, print) == {"skills": 2}
    compiled = next(sandbox.data.glob("compiled/skills-*.db"))
    size = compiled.stat().st_size
    gone.unlink()
    assert index(workspace, print) == {"skills": 1}
    assert compiled.stat().st_size < size


def test_doctor_finds_an_unusable_skill_and_a_block_that_cannot_work(sandbox, workspace):
    add_skill(sandbox, "i18n")
    assert [finding.cure for finding in doctor(workspace)] == [""]
    sandbox.write(sandbox.data / "skills" / "empty" / "SKILL.md", "")
    add_rules(sandbox, {"ghost": {"enforcement": "block"}})
    unusable, idle = doctor(workspace)
    assert "empty/SKILL.md:1" in unusable.detail
    assert "blocks nothing for ghost" in idle.detail
