"""What memories add to the hooks that read them, in an empty store and in a large one."""

import random
import sys
import time

from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from holdover.memory import model
from holdover.memory.table import write
from holdover.memory.validate import draft
from holdover.store.database import Transaction
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace
from tests.sandbox import Sandbox

MEMORIES = 20_000
RUNS = 15
_WORDS = [f"{start}{end}" for start in ("ca", "do", "mi", "pu", "re") for end in range(400)]


def main() -> bool:
    """A full store may make a start or a restore half as slow again as one with ten memories."""
    with installed_sandbox() as sandbox:
        _fill(sandbox, 10)
        few = _ratios(sandbox)
        _fill(sandbox, MEMORIES)
        many = _ratios(sandbox)
    holds = True
    for name, ratio in few.items():
        report(f"{name} hook, 10 memories", ratio, "x python")
        title = f"{name} hook, {MEMORIES:,} memories"
        holds &= report(title, many[name], "x python", at_most=round(1.5 * ratio, 1))
    return holds


def _fill(sandbox: Sandbox, count: int) -> None:
    chance = random.Random(count)
    with Workspace(sandbox.project, sandbox.data) as workspace, Transaction(workspace.db):
        for _ in range(count):
            by, kind = chance.choice((model.USER, model.AGENT)), chance.choice(model.TYPES)
            memory = draft(workspace, " ".join(chance.sample(_WORDS, 12)), by, type=kind)
            memory.id, memory.at = new_id(), time.time() - chance.random() * 3e7
            write(workspace, memory, "saved", by)
    sandbox.run("index")


def _ratios(sandbox: Sandbox) -> dict[str, float]:
    working = sandbox.session()
    working.user("Please look into " + " ".join(_WORDS[::97]))

    def start(_: int) -> str:
        return payload(sandbox.session(), "SessionStart", source="startup")

    def restore(_: int) -> str:
        return payload(working, "SessionStart", source="compact")

    return {
        "Start": hook_ratio(sandbox, start, RUNS),
        "Restore": hook_ratio(sandbox, restore, RUNS),
    }


if __name__ == "__main__":
    sys.exit(not main())
