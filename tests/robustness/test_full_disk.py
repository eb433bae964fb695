"""A disk that is really full: a small one, mounted where only this test can see it."""

import contextlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mcp_client import connect
from tests.sandbox import Sandbox

UNSHARE = ["unshare", "--map-root-user", "--mount"]


def test_a_full_disk_refuses_writes_by_name_serves_reads_and_loses_nothing(sandbox):
    if not shutil.which("unshare") or sandbox.execute([*UNSHARE, "true"], check=False).returncode:
        pytest.skip("mount namespaces are not available")
    command = [*UNSHARE, sys.executable, "-m", __spec__.name, sandbox.root]
    sandbox.execute(command, cwd=Path(__file__).parents[2])


@contextlib.contextmanager
def filled(folder):
    with (folder / "ballast").open("wb", buffering=0) as file, contextlib.suppress(OSError):
        while True:
            file.write(bytes(4096))
    yield
    (folder / "ballast").unlink()


def work_on_a_small_disk(sandbox):
    sandbox.make_repository(sandbox.project)
    sandbox.data.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", sandbox.data], check=True)
    session = sandbox.session(faulty=True)
    session.prompt("Paint the shed.")
    with connect(sandbox) as tools:
        tools.call("remember", content="The retry budget is 7")
        with filled(sandbox.data):
            assert "disk is full" in session.prompt("Mend the gate.").notice
            assert "Mend the gate." in session.compact().context
            refused = sandbox.run("remember", "--scope", "user", "I like tabs", check=False)
            assert refused.returncode == 1 and "disk is full" in refused.stderr
            assert "disk is full" in tools.call("remember", content="Port 80 is ours", failing=True)
            assert "budget is 7" in tools.call("recall", query="retry budget")
        tools.call("remember", content="Port 80 is ours")
    restored = session.compact().context
    assert restored.count("Paint the shed.") == restored.count("Mend the gate.") == 1


if __name__ == "__main__":
    work_on_a_small_disk(Sandbox(sys.argv[1], home_name="small"))
