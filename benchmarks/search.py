"""The prompt hook and `recall` in large stores, and `index` on a large history."""

import itertools
import os
import random
import signal
import statistics
import subprocess
import sys
import time

from benchmarks.harness import hook_command, hook_ratio, installed_sandbox, payload, report
from benchmarks.sessions import Writer
from holdover.journal.threads import open_thread
from holdover.recall.search import recall
from holdover.store.database import Transaction
from holdover.store.files import size_of
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace
from tests.sandbox import Sandbox, allow_interrupt

_TURNS_IN_A_SESSION = 100
# Lines of tool output. Time goes by the record, and recorded sessions have about 5 KB in each.
_USUAL, _DENSE = 120, 40  # 4.4 KB and 1.8 KB a record
_LONG_PROMPT = 200  # words
_QUESTION = "Which rounding does the ledger export use for half cents?"
_DECISION = "The ledger export must round half cents to even, since the bank reconciles that way."
_REPORT = "The ledger export rounds half cents the wrong way, and the bank cannot reconcile it."


class Language:
    """Made-up words with the frequencies of real ones: a few very common, most of them rare."""

    def __init__(self) -> None:
        self.random = random.Random(7)
        syllables = [a + b for a in "bdfgklmnprstvz" for b in "aiou"]
        self.words = ["".join(self.random.choices(syllables, k=4)) for _ in range(100_000)]
        # Zipf's law, less the commonest hundred, which are stop words.
        self.weights = list(itertools.accumulate(1 / (100 + n) ** 1.2 for n in range(100_000)))

    def prose(self, words: int) -> str:
        """Words of no meaning."""
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=words))


def main() -> bool:
    """Print the figures, and return whether all are within their limits."""
    results, language = [], Language()
    with installed_sandbox() as sandbox:
        decided = sandbox.session()
        decided.user(_QUESTION)
        decided.stop(_DECISION)
        for entries, limit in ((0, 4), (100_000, 4), (1_000_000, 6)):
            grow(sandbox, language, entries)
            results += _searches(sandbox, language, entries, limit)
            _footprint(sandbox, language)
    with installed_sandbox() as sandbox:
        results += _indexing(sandbox)
    with installed_sandbox() as sandbox:
        megabytes, _ = _write_history(sandbox, 20, _DENSE)
        seconds, _ = _run_index(sandbox, "dense")
        report("Index, for each 10 MB of unusually small records", 10 * seconds / megabytes, "s")
    return all(results)


def grow(sandbox: Sandbox, language: Language, entries: int) -> None:
    """Bring the project up to this many indexed turns."""
    with Workspace(sandbox.project, sandbox.data) as workspace, Transaction(workspace.db) as db:
        db.execute("DELETE FROM threads WHERE transcript != '' AND id > 1")  # the timed prompts
        for _ in range(db.execute("SELECT count(*) FROM documents").fetchone()[0], entries, 100):
            thread = open_thread(db, "claude-code", new_id())
            turns = itertools.cycle((("prompt", 10), ("answer", 40)))
            db.executemany(
                "INSERT INTO events (id, key, thread, position, kind, action, at, text)"
                " VALUES (?1, ?1, ?2, ?3, ?4, '', ?5, ?6)",
                [
                    (new_id(), thread.id, place, kind, time.time(), language.prose(words))
                    for place, (kind, words) in zip(range(_TURNS_IN_A_SESSION), turns, strict=False)
                ],
            )
    subprocess.run(_index_command(), cwd=sandbox.project, env=_lexical(sandbox), check=True)


def _searches(sandbox: Sandbox, language: Language, entries: int, limit: int) -> list[bool]:
    def unrelated(_: int) -> str:
        return payload(sandbox.session(), "UserPromptSubmit", prompt=language.prose(_LONG_PROMPT))

    def related(_: int) -> str:
        prompt = f"{_REPORT} {language.prose(_LONG_PROMPT)}"
        return payload(sandbox.session(), "UserPromptSubmit", prompt=prompt)

    def reply(stdin: str) -> str:
        return sandbox.execute(hook_command(sandbox), stdin=stdin).stdout

    missed = sum(_DECISION not in reply(related(run)) for run in range(10))
    strays = sum(bool(reply(unrelated(run))) for run in range(20))
    with Workspace(sandbox.project, sandbox.data) as workspace:
        waits = [_time(recall, workspace, language.prose(6)) for _ in range(11)]
    name = f"Long prompt, {entries:,} entries"
    return [
        report(name, hook_ratio(sandbox, unrelated, runs=21), "x", at_most=limit),
        report("  that recalls a decision", hook_ratio(sandbox, related, 21), "x", at_most=limit),
        report("  times in 10 that the decision was missed", missed, "", at_most=0),
        report("  times in 20 that an unrelated prompt got text", strays, "", at_most=1),
        report("  a search of six words, by words alone", 1000 * statistics.median(waits), "ms"),
    ]


def _footprint(sandbox: Sandbox, language: Language) -> None:
    stdin = payload(sandbox.session(), "UserPromptSubmit", prompt=language.prose(_LONG_PROMPT))
    # A process begins with its parent's peak memory, so a small one has to start the hook.
    measure = (
        "import os, resource, sys; os.system(sys.argv[1]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
    )
    done = sandbox.execute([sys.executable, "-c", measure, hook_command(sandbox)], stdin=stdin)
    report("  the prompt hook's peak memory", int(done.stderr) / 1000, "MB")
    report("  disk", size_of(str(sandbox.data)) / 1e6, "MB")


def _write_history(sandbox: Sandbox, least: float, output_lines: int) -> tuple[float, int]:
    """Write at least this many megabytes of transcripts; return their size and their turns."""
    megabytes, turns = 0.0, 0
    while megabytes < least:
        writer = Writer(sandbox.session())
        for _ in range(500):
            writer.turn(output_lines)
        megabytes += writer.session.transcript.stat().st_size / 1e6
        turns += 2 + 2 * writer.turns
    return megabytes, turns


def _indexing(sandbox: Sandbox) -> list[bool]:
    megabytes, turns = _write_history(sandbox, 100, _USUAL)
    whole, peak = _run_index(sandbox, "whole")
    for stop in (signal.SIGINT, signal.SIGKILL):
        _run_index(sandbox, "resumed", stop, after=whole / 4)
    rest, _ = _run_index(sandbox, "resumed")
    with Workspace(sandbox.project, sandbox.root / "resumed") as workspace:
        count = "SELECT count(*) FROM documents WHERE kind = 'turn'"
        wrong = abs(workspace.db.execute(count).fetchone()[0] - turns)
    return [
        report(f"Index, for each 10 MB of {megabytes:.0f}", 10 * whole / megabytes, "s", at_most=1),
        report("  its peak memory", peak, "MB", at_most=150),
        report("  share of that time left after two interruptions", rest / whole, ""),
        report("  turns lost or doubled by them", wrong, "", at_most=0),
    ]


def _run_index(sandbox: Sandbox, home: str, stop: int = 0, after: float = 0) -> tuple[float, float]:
    env = _lexical(sandbox) | {"HOLDOVER_HOME": str(sandbox.root / home)}
    began = time.perf_counter()
    process = subprocess.Popen(
        _index_command(), cwd=sandbox.project, env=env, stdout=subprocess.DEVNULL,
        preexec_fn=allow_interrupt,
    )  # fmt: skip
    if stop:
        time.sleep(after)
        os.kill(process.pid, stop)  # send_signal would reap one that has finished
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if bool(process.returncode) != bool(stop):
        raise SystemExit(f"`index` exited with {process.returncode} after signal {stop}")
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def _index_command() -> list[str]:
    return [sys.executable, "-m", "holdover", "index"]


def _lexical(sandbox: Sandbox) -> dict[str, str]:
    """An environment in which no downloaded model is found."""
    return {name: value for name, value in sandbox.env.items() if not name.startswith("HF_")}


def _time(function, *arguments) -> float:
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


if __name__ == "__main__":
    raise SystemExit(not main())
