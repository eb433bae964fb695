from tests.mcp_client import connect
from tests.skill_files import add_skill


def test_load_skill_gives_each_mode_and_refuses_what_only_the_user_may_call(sandbox):
    add_skill(sandbox, "i18n", body="## Steps\n1. Extract.\n2. Translate.\n\n" + "word " * 9000)
    add_skill(sandbox, "dark-mode", keys="disable-model-invocation: true")
    with connect(sandbox) as tools:
        assert "Extract" not in tools.call("load_skill", name="i18n", mode="minimal")
        assert "- Extract." in tools.call("load_skill", name="i18n", mode="compact")
        assert "word word" in tools.call("load_skill", name="i18n", page=2)
        assert "the user must" in tools.call("load_skill", name="dark-mode", failing=True)
        assert "No skill" in tools.call("load_skill", name="../../etc/passwd", failing=True)
