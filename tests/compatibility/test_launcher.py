import shlex
import sys
import sysconfig
from pathlib import Path

import pytest

import holdover
from tests.helper import mcp_server, warmth

LAW = "laws: [{id: keep, rule: Keep the ledger., strength: hard, check: {forbid_command: rm}}]"


@pytest.mark.parametrize("released", sorted(Path(__file__).parent.glob("*/launcher.sh")))
def test_a_released_launcher_answers_cold_and_warm(sandbox, released):
    paths = [str(Path(holdover.__file__).parents[1]), sysconfig.get_path("platlib")]
    text = released.read_text(encoding="utf-8").replace("@PATHS@", shlex.join(paths))
    text = text.replace("@HOME@", shlex.quote(str(sandbox.data)))
    text = text.replace("@PYTHON@", shlex.quote(sys.executable))
    session = sandbox.session()
    session.command = ["sh", sandbox.write("launcher", text), "hook", "--host", "claude-code"]
    sandbox.write(".holdover/constitution.yaml", LAW)
    assert session.gate("Bash", command="rm ledger").denial
    with mcp_server(sandbox):
        assert session.gate("Bash", command="rm ledger").denial
    assert warmth(sandbox) == [("tool", "cold"), ("tool", "warm")]
