"""How many losses `guard` detects, and how often it cries wolf, on real transcripts.

Usage: python -m benchmarks.loss_detection FOLDER

Each transcript is replayed with its real compactions, and again with simulated losses and with
harmless changes mixed in. `guard` is never told of a loss. One counts as detected if the very
next request opens a new context window and holds exactly one restored message. The model's
admissions were written along with the patterns, so they test the mechanism, not its coverage.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

from benchmarks.admissions import ADMISSIONS
from benchmarks.harness import report
from benchmarks.message_lists import COMPACTION, STYLES, as_messages, conversations, is_result
from holdover import Holdover
from holdover.hosts.loop.messages import OPENING
from holdover.journal.threads import find_thread
from holdover.store.workspace import Workspace

SYSTEM = {"role": "system", "content": "You are a coding agent."}
LOSSES = (
    "real compaction",
    "truncation",
    "middle cut",
    "bare summary",
    "window",
    "reset",
    "admission",
)
HARMLESS = ("ordinary", "edit", "regeneration", "cleared results")
RATE = 0.04  # of the requests, for a loss and again for a harmless change, which each prompt gets
WINDOW, WINDOW_REQUESTS = 12, 6


class Replay:
    """One conversation, played through `guard` by a caller that loses history."""

    def __init__(self, folder: str, seed: int, *, simulate: bool) -> None:
        self.memory = Holdover(folder, f"{folder}/home")
        self.workspace = Workspace(folder, f"{folder}/home")
        self.random, self.simulate = random.Random(seed), simulate
        self.keeps_returned_list = seed // 2 % 2 == 0
        self.history: list[dict] = []
        self.windows = self.sliding = 0
        self.asked, self.alarms, self.seconds = Counter(), Counter(), []

    def play(self, messages: list[dict]) -> None:
        """Make a request wherever the real model was asked."""
        case = "ordinary"
        for message, following in zip(messages, [*messages[1:], COMPACTION], strict=True):
            if message is COMPACTION:
                case = "real compaction" if self.windows or self.asked else case
                self.history = []
                continue
            self.history.append(message)
            if message["role"] != "assistant" and following["role"] == "assistant":
                self._request(self._lose() if case == "ordinary" and self.simulate else case)
                if self.simulate and (self.random.random() < RATE or not is_result(message)):
                    self._change_harmlessly()
                case = "ordinary"
        self.memory.close()
        self.workspace.close()

    def _lose(self) -> str:
        spoken = [message for message in self.history if not _is_restored(message)]
        if len(spoken) <= WINDOW + 4 and not self.sliding:
            return "ordinary"
        case = "window" if self.sliding else ""
        if not case and self.random.random() < RATE:
            case = self.random.choice(LOSSES[1:])
            self.sliding = WINDOW_REQUESTS * (case == "window")
        tail = _last(self.history, self.random.randint(2, WINDOW))
        if case == "admission":
            return self._admit()
        if case == "window":
            self.sliding -= 1
            self.history = _last(self.history, WINDOW)
        elif case == "reset":
            self.history = [{"role": "user", "content": "Where were we?"}]
        elif case:
            recap = {"role": "user", "content": f"We did {len(spoken)} things to the code."}
            head = {"truncation": [], "middle cut": spoken[:1], "bare summary": [recap]}[case]
            self.history = head + tail
        shrank = sum(not _is_restored(message) for message in self.history) < len(spoken)
        return case if shrank else "ordinary"

    def _admit(self) -> str:
        """A server has cut what the caller's list still holds, and only the model shows it."""
        self._request("ordinary")
        self.history.append({"role": "assistant", "content": self.random.choice(ADMISSIONS)})
        self.history.append({"role": "user", "content": "Try again."})
        return "admission"

    def _change_harmlessly(self) -> None:
        last, case = self.history[-1], self.random.choice(HARMLESS[1:])
        if case == "cleared results":
            self.history = [_cleared(m) if is_result(m) else m for m in self.history]
        elif case == "edit" and not is_result(last):
            self.history[-1] = {"role": "user", "content": "Scratch that, list the open files."}
        else:
            case = "regeneration"
            self.history.append({"role": "assistant", "content": "A reply that gets discarded."})
            self._request("ordinary")
            self.history.pop()
        self._request(case)

    def _request(self, case: str) -> None:
        began = time.process_time()
        request = self.memory.guard("session", [SYSTEM, *self.history])
        self.seconds.append(time.process_time() - began)
        copies = sum(map(_is_restored, request))
        split = any(is_result(b) and _is_restored(a) for a, b in pairwise(request))
        if copies > 1 or split:
            raise SystemExit(f"After a {case}: {copies} restored messages; a call split: {split}")
        windows = find_thread(self.workspace.db, "session").context_window
        self.asked[case] += 1
        self.alarms[case] += windows > self.windows and (copies == 1 or case in HARMLESS)
        self.windows = windows
        if self.keeps_returned_list:
            self.history = request[1:]


def _is_restored(message: dict) -> bool:
    return isinstance(message["content"], str) and message["content"].startswith(OPENING)


def _last(history: list[dict], count: int) -> list[dict]:
    start = max(0, len(history) - count)
    return history[start - is_result(history[start]) :]


def _cleared(result: dict) -> dict:
    if result["role"] == "tool":
        return result | {"content": "[cleared]"}
    return result | {"content": [block | {"content": "[cleared]"} for block in result["content"]]}


def main(data: Path) -> bool:
    """Print the rates, and return whether they are within their limits."""
    asked, alarms, seconds = Counter(), Counter(), []
    for number, events in enumerate(conversations(data)):
        for simulate in (False, True):
            with tempfile.TemporaryDirectory() as folder:
                replay = Replay(folder, number, simulate=simulate)
                replay.play(as_messages(events, list(STYLES)[(number + simulate) % 2]))
            asked, alarms = asked + replay.asked, alarms + replay.alarms
            seconds += replay.seconds
    if not asked:
        raise SystemExit(f"{data} holds no transcript")
    for case in LOSSES + HARMLESS:
        print(f"{case:20}{alarms[case]:6} alarms in {asked[case]:6} requests")
    rate = {
        cases: 100 * sum(alarms[c] for c in cases) / max(1, sum(asked[c] for c in cases))
        for cases in (LOSSES, HARMLESS)
    }
    report("Guard: median processor time", statistics.median(seconds) * 1000, "ms")
    misses = report("Guard: losses missed", 100 - rate[LOSSES], "%", at_most=1)
    return report("Guard: false alarms", rate[HARMLESS], "%", at_most=0.5) and misses


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
