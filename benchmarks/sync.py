"""A first sync of a large store, and a sync with nothing new in a small store and a large one."""

import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import hook_ratio, payload, report, seconds
from holdover.memory import model
from holdover.memory.table import write_rows
from holdover.store.database import Transaction
from holdover.store.ids import new_id
from tests.postgres import Postgres
from tests.team import Home, Team

MEMORIES = 100_000
RUNS = 15
_SYNC = [sys.executable, "-m", "holdover", "sync", "--yes"]
_WORDS = [f"{start}{end}" for start in ("ca", "do", "mi", "pu", "re") for end in range(400)]


def main() -> bool:
    """Each first sync has a minute, and an idle one may not grow with the store."""
    with (
        tempfile.TemporaryDirectory() as root,
        Postgres(durable=True) as postgres,
        Team(postgres, Path(root)) as small,
        Team(postgres, Path(root)) as large,
    ):
        few, sender, receiver = small.home("ada"), large.home("ada"), large.home("ben")
        _fill(few, 10)
        _fill(sender, MEMORIES)
        seconds(few, _SYNC)
        holds = True
        for name, home in (("sending", sender), ("receiving", receiver)):
            title = f"First sync, {name} {MEMORIES:,} memories"
            before = sum(os.times()[2:4])
            holds &= report(title, seconds(home, _SYNC), "s", at_most=60)
            report("  the client's processor time", sum(os.times()[2:4]) - before, "s")
        if receiver.live() != sender.live():
            raise SystemExit("The two homes differ")
        holds &= _idle(few, {"sender": sender, "receiver": receiver})
        _hooks(small)
    return holds


def _fill(home: Home, count: int) -> None:
    """In bulk, since saving them one by one would take longer than what is measured."""
    chance, memories, history = random.Random(count), [], []
    for _ in range(count):
        text = " ".join(chance.sample(_WORDS, 15))
        memory = model.Memory(text, chance.choice(model.TYPES), model.USER)
        memory.id, memory.version, memory.shared, memory.at = new_id(), new_id(), True, time.time()
        snapshot = {name: getattr(memory, name) for name in model.VERSIONED}
        memories.append(memory)
        history.append((memory.version, memory.id, memory.at, json.dumps(snapshot)))
    with Transaction(home.workspace.db) as db:
        write_rows(db, memories)
        db.executemany(
            "INSERT INTO memory_versions VALUES (NULL, ?, ?, '', 'saved', 'user', ?, ?)", history
        )
    home.workspace.close()


def _idle(few: Home, many: dict[str, Home]) -> bool:
    """In this process, or starting Python would hide any growth."""
    times: dict[Home, list[float]] = {home: [] for home in (few, *many.values())}
    for _ in range(RUNS):
        for home, taken in times.items():
            began = time.perf_counter()
            home.sync()
            taken.append(time.perf_counter() - began)
    least, holds = statistics.median(times[few]), True
    report("Nothing new, 10 memories", least * 1000, "ms")
    for name, home in many.items():
        ratio = statistics.median(times[home]) / least
        holds &= report(f"Nothing new, {MEMORIES:,} memories, {name}", ratio, "x", at_most=1.3)
    return holds


def _hooks(team: Team) -> None:
    for background in (False, True):
        home = team.home("ben", background=background)
        home.approve()
        home.run("install", "--host", "claude-code")

        def start(_: int, home: Home = home) -> str:
            time.sleep(1.5)  # lets the last background sync end
            return payload(home.session(), "SessionStart", source="startup")

        title = f"Start hook, background sync {'on' if background else 'off'}"
        report(title, hook_ratio(home, start, 7), "x python")
    time.sleep(5)


if __name__ == "__main__":
    sys.exit(not main())
