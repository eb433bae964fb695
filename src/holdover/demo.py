"""Playing the demo's sessions through the real hook, in a home of their own."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from holdover.hosts.claude_code.demo import LESSON, REMARK, DemoSession
from holdover.hosts.claude_code.host import HOST
from holdover.store.errors import HoldoverError

_PASSED_ON = ("PATH", "SYSTEMROOT", "PYTHONPATH", "TZ")


@dataclass(frozen=True)
class DemoOutput:
    """What the hook gave the agent in the last session."""

    opening: str
    restored: str


def play_demo(home: Path) -> DemoOutput:
    """Fill `home/.holdover` with three sessions of the project `home/shop`."""
    project = home.resolve() / "shop"
    project.mkdir()
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment |= {"HOME": str(home), "USERPROFILE": str(home)}

    def run(*arguments: str, stdin: str = "") -> str:
        return subprocess.run(
            [sys.executable, "-m", "holdover", *arguments], input=stdin, cwd=project,
            env=environment, capture_output=True, encoding="utf-8", check=False,
        ).stdout  # fmt: skip

    def fire(payload: str) -> str:
        return run("hook", "--host", HOST.name, stdin=payload)

    first, second, last = (DemoSession(number, project, fire) for number in (1, 2, 3))
    first.play_pitfall(REMARK)
    run("remember", LESSON, "--quote", REMARK)  # as an agent does when it is corrected
    second.play_pitfall("Do the tests pass after the upgrade?")
    output = DemoOutput(last.start(), last.play_compaction())
    if not (output.opening and output.restored):
        raise HoldoverError("The hook gave the agent nothing; run `holdover doctor`")
    return output
