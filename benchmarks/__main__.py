"""Run every benchmark and yardstick: `python -m benchmarks DATA [NAME ...]`."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.sandbox import Sandbox

ROOT = Path(__file__).parents[1]


def runs(data: Path) -> dict[str, list[object]]:
    """Each run's arguments to Python."""
    transcripts = sorted(data.glob("transcripts/*.gz"))
    yardsticks = ROOT / "benchmarks" / "yardsticks"
    oracle = yardsticks / "oracle.py"
    timings = ("full_store", "hooks", "gate", "skills", "memories", "learning", "search")
    return {
        "continuity": [yardsticks / "continuity.py", *transcripts, "--at-least", 0.99],
        "decisions": [yardsticks / "decisions.py", data, "--at-least", 0.95, 0.60, 0.97],
        "recall": [yardsticks / "recall.py", data, "--at-least", 0.79],
        "recall_semantic": [yardsticks / "recall.py", data, "--at-least", 0.82],
        "routing": [yardsticks / "routing.py", data, "--at-least", 0.85, 0.95],
        "routing_mixed": ["-m", "benchmarks.routing_mixed", data],
        "history": [
            *(yardsticks / "history.py", *sorted(data.glob("histories/*")), "--check", "--settle"),
            f"holdover index && holdover learn --yes --command '{oracle} {{team}}'",
        ],
        "handoffs": ["-m", "benchmarks.handoffs", *transcripts],
        "loss_detection": ["-m", "benchmarks.loss_detection", data],
        **{name: ["-m", f"benchmarks.{name}"] for name in (*timings, "web", "sync", "stress")},
    }


def run(name: str, arguments: list[object]) -> bool:
    """Run one in a throwaway home, and return whether it met its limits."""
    print(f"\n== {name}", flush=True)
    with tempfile.TemporaryDirectory() as root:
        sandbox = Sandbox(root)
        sandbox.project.mkdir()
        sandbox.env["HF_HOME"] = os.path.join(root, "models")
        if name == "recall_semantic":
            sandbox.run("model", "download")
        command = [sys.executable, *map(str, arguments)]
        return subprocess.call(command, cwd=ROOT, env=sandbox.env) == 0


def main() -> None:
    """Exit with the names of those that missed a limit, if any."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the yardsticks' data; see docs/benchmarks.md")
    parser.add_argument("names", nargs="*", help=f"some of: {', '.join(runs(ROOT))}")
    options = parser.parse_args()
    known = runs(options.data.resolve())
    if unknown := set(options.names) - set(known):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    missed = [name for name in options.names or known if not run(name, known[name])]
    sys.exit(f"\nLimits were missed in: {', '.join(missed)}" if missed else 0)


main()
