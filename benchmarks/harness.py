"""Timing installed hooks as whole processes, against `python -c pass` in the same run."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tests.helper import mcp_server, warmth
from tests.sandbox import Sandbox, Session

RUNS = 41
_SERVER_START = 2  # seconds for which the MCP server is busy importing


@contextmanager
def installed_sandbox() -> Iterator[Sandbox]:
    """A throwaway home and project with the Claude Code hooks installed."""
    with tempfile.TemporaryDirectory() as root:
        sandbox = Sandbox(root)
        sandbox.make_repository(sandbox.project)
        sandbox.run("install", "--host", "claude-code")
        yield sandbox


def hook_command(sandbox: Sandbox) -> str:
    """The command line that the host would hand to its shell."""
    return str(sandbox.installed_hook())


def payload(session: Session, event: str, **fields: object) -> str:
    """A hook's input."""
    common = {"session_id": session.id, "transcript_path": str(session.transcript)}
    return json.dumps(common | {"cwd": str(session.folder), "hook_event_name": event, **fields})


def hook_ratio(sandbox: Sandbox, prepare: Callable[[int], str], runs: int = RUNS) -> float:
    """`cold_ratio` with an MCP server running, whose helper must answer every call."""
    with mcp_server(sandbox):
        time.sleep(_SERVER_START)
        ratio = cold_ratio(sandbox, prepare, runs)
    if any(how != "warm" for _, how in warmth(sandbox)[-runs:]):
        raise SystemExit("The helper did not answer every call")
    return ratio


def cold_ratio(sandbox: Sandbox, prepare: Callable[[int], str], runs: int = RUNS) -> float:
    """A hook's median time over that of `python -c pass`. `prepare(run)` gives each payload."""
    command, hooks, baselines = hook_command(sandbox), [], []
    for run in range(runs):
        stdin = prepare(run)
        baselines.append(seconds(sandbox, [sys.executable, "-c", "pass"]))
        hooks.append(seconds(sandbox, command, stdin))
    if "\terror\t" in sandbox.log():
        raise SystemExit(f"A hook failed:\n{sandbox.log()}")
    return statistics.median(hooks) / statistics.median(baselines)


def seconds(sandbox: Sandbox, command: str | list[str], stdin: str = "") -> float:
    """How long a process takes. No time-out, since waiting with one polls."""
    began = time.perf_counter()
    subprocess.run(
        command, shell=isinstance(command, str), input=stdin.encode(), cwd=sandbox.project,
        env=sandbox.env, capture_output=True, check=True,
    )  # fmt: skip
    return time.perf_counter() - began


def report(name: str, value: float, unit: str, *, at_most: float | None = None) -> bool:
    """Print one figure, and return whether it is within its limit."""
    holds = at_most is None or value <= at_most
    limit = "" if at_most is None else f" (at most {at_most:g}{'' if holds else ': MISSED'})"
    print(f"{name:58}{value:9.2f} {unit}{limit}", flush=True)
    return holds
