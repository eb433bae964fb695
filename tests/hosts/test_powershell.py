"""The command lines for Windows, under a real PowerShell.

A batch file cannot run here, so the shell script stands in its place.
"""

import json
import os
import shutil

import pytest

from holdover.hosts.install import load_installer
from holdover.hosts.json_settings import is_ours
from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import load_host
from holdover.maintenance.doctor import round_trip
from tests.hosts.test_real_hosts import LAW
from tests.rig import install

pytestmark = pytest.mark.host

PROMPT = "Check the café's export"
QUIET = {
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}
LINES = {
    "codex": lambda hooks: hooks["Stop"][0]["hooks"][0]["commandWindows"],
    "gemini": lambda hooks: hooks["AfterAgent"][0]["hooks"][0]["command"],
    "copilot": lambda hooks: hooks["Stop"][0]["powershell"],
    "cursor": lambda hooks: hooks["sessionEnd"][0]["command"],
}


@pytest.mark.parametrize("name", LINES)
def test_the_line_answers_and_cannot_deny_a_tool_when_holdover_is_gone(sandbox, said, name):
    sandbox.write(".holdover/constitution.yaml", LAW)
    sandbox.data = sandbox.home / "O'Neil\u2019s $data"
    launcher, installer = Launcher(str(sandbox.data), windows=True), load_installer(name)
    launcher.write()
    shutil.copy(launcher.script, launcher.program)
    line = LINES[name](json.loads(installer.install(launcher, allow_tools=False)[0].after)["hooks"])
    assert is_ours({"command": line})
    assert "||" not in line  # which PowerShell 5.1 lacks
    payload = json.dumps(
        installer.sample_prompt("one", str(sandbox.project), PROMPT), ensure_ascii=False
    )
    if name == "cursor":
        line, payload = f"@'\n{payload}\n'@ | & {line}", ""
    command = [install.powershell(), "-NoProfile", "-NonInteractive", "-Command", line]

    done = sandbox.execute(command, stdin=payload, env=QUIET)

    assert "Leave the ledger alone." in str(json.loads(done.stdout))
    assert said("prompt") == [PROMPT]
    launcher.program.unlink()
    gone = sandbox.execute(command, stdin=payload, env=QUIET, check=False)
    assert (gone.returncode, gone.stdout) == (1 if name == "cursor" else 0, "")  # it denies at 2


def test_doctor_tries_the_batch_file_in_powershell_except_for_claude_code(sandbox, monkeypatch):
    def works(name):
        return not round_trip(launcher, load_host(name), load_installer(name)).cure

    monkeypatch.setenv("PATH", os.path.dirname(install.powershell()), prepend=os.pathsep)
    for name, value in QUIET.items():
        monkeypatch.setenv(name, value)
    launcher = Launcher(str(sandbox.data), windows=True)
    launcher.write()
    launcher.program.unlink()
    assert (works("codex"), works("claude-code")) == (False, True)

    launcher.script.rename(launcher.program)
    assert (works("codex"), works("claude-code")) == (True, False)
