"""Playing the demo session through the real hook, in a home of its own."""

import os
import subprocess
import sys
from pathlib import Path

from holdover.hosts.claude_code.demo import DemoSession
from holdover.hosts.claude_code.host import HOST
from holdover.store.errors import HoldoverError

_PASSED_ON = ("PATH", "SYSTEMROOT", "PYTHONPATH", "TZ")


def play_demo(home: Path) -> str:
    """Fill `home/.holdover` for the project `home/shop`, and return the text that was restored."""
    project = home.resolve() / "shop"
    project.mkdir()
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment |= {"HOME": str(home), "USERPROFILE": str(home)}

    def fire(payload: str) -> str:
        command = [sys.executable, "-m", "holdover", "hook", "--host", HOST.name]
        return subprocess.run(
            command, input=payload, env=environment, capture_output=True, encoding="utf-8",
            check=False,
        ).stdout  # fmt: skip

    if not (restored := DemoSession(project, home / "session.jsonl", fire).play()):
        raise HoldoverError("The hook restored nothing; run `holdover doctor`")
    return restored
