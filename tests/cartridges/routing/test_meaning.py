import pytest

from holdover.search.settings import MODEL
from tests.skill_files import TOPICS, add_skill

PARAPHRASE = "take recurring payments from customers by credit card"


def named(sandbox, prompt):
    matches = sandbox.json("skills", "match", prompt)
    return [match["name"] for match in matches if match["action"] != "none"]


def test_with_the_model_a_skill_is_found_without_a_shared_word(sandbox):
    for name in TOPICS:
        add_skill(sandbox, name)
    if sandbox.run("model", "download", check=False).returncode:
        pytest.skip(f"{MODEL.default} cannot be downloaded")
    assert named(sandbox, PARAPHRASE) == ["stripe-billing"]
    assert named(sandbox, "rename this variable to something clearer") == []
    assert "stripe-billing" not in sandbox.session().prompt(PARAPHRASE).context
