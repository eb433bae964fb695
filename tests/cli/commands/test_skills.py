import shutil
from pathlib import Path

import pytest

from tests.skill_files import add_skill

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def examples(sandbox):
    shutil.copytree(EXAMPLES / "skills", sandbox.data / "skills")
    shutil.copy(EXAMPLES / "skill-rules.json", sandbox.data)


def test_a_skill_is_shown_in_all_three_modes(sandbox, examples):
    modes = ("minimal", "compact", "full")
    shown = [sandbox.json("skills", "show", "git-commit", "--mode", mode) for mode in modes]
    assert len(shown[0]["text"]) < len(shown[1]["text"]) < len(shown[2]["text"])
    assert shown[0]["core"]


def test_match_says_why(sandbox, examples):
    printed = sandbox.run("skills", "match", "add a nickname column to users").stdout
    assert printed.startswith("safe-migrations  0.9")
    assert "intent pattern `(add|drop|rename).*?(column|table|index)`" in printed


def test_compile_leaves_a_hosts_skills_alone_and_list_marks_the_stale(sandbox):
    own = add_skill(sandbox, "i18n")
    hosts = add_skill(sandbox, "dark-mode", folder=sandbox.home / ".claude" / "skills")
    sandbox.run("skills", "compile")
    assert "source_hash" not in hosts.read_text("utf-8")
    sandbox.write(own, own.read_text("utf-8") + "One more line.\n")
    stale = {row["name"]: row["stale"] for row in sandbox.json("skills", "list")}
    assert stale == {"dark-mode": False, "i18n": True}


def test_an_unknown_name_and_a_manual_skill_are_refused_with_the_cure(sandbox):
    add_skill(sandbox, "dark-mode", keys="disable-model-invocation: true")
    assert "did you mean dark-mode?" in sandbox.run("skills", "show", "darkmod", check=False).stderr
    refused = sandbox.run("skills", "show", "dark-mode", env={"CLAUDECODE": "1"}, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "the user must call it" in refused.stderr
