import pytest

from holdover.skills.library import SkillLibrary
from tests.sentence_model import use_model
from tests.skill_files import TOPICS, add_skill

PARAPHRASE = "take recurring payments from customers by credit card"


@pytest.mark.semantic
def test_with_the_model_a_skill_is_found_without_a_shared_word(sandbox, workspace):
    use_model(sandbox)
    for name in TOPICS:
        add_skill(sandbox, name)
    with SkillLibrary(workspace) as library:
        found = map(library.match, (PARAPHRASE, "rename this variable to something clearer"))
        named = [[match.name for match in one if match.action != "none"] for one in found]
    assert named == [["stripe-billing"], []]
    assert "stripe-billing" not in sandbox.session().prompt(PARAPHRASE).context
