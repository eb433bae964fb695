"""Sixteen processes on one new store, killed at random: no acknowledged write may be lost.

`python -m benchmarks.stress [KILLS]` is the long run; the tests make a short one.
"""

import json
import os
import random
import signal
import sqlite3
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress

from benchmarks.harness import installed_sandbox, payload, report
from tests.helper import helpers_of, mcp_server, warmth
from tests.sandbox import Sandbox

KINDS = ["hook"] * 9 + ["python"] * 3 + ["cli"] * 2 + ["mcp"] * 2
_PYTHON = """
import sys
from holdover import Holdover
with Holdover() as memory:
    for line in sys.stdin:
        print(memory.remember(line.strip(), type="CODEBASE_PATTERN").id, flush=True)
"""
_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "stress", "version": "1"},
}


class Stress:
    """Workers write numbered texts, and note each one that Holdover acknowledges."""

    def __init__(self, sandbox: Sandbox, seed: int) -> None:
        self.sandbox, self.random = sandbox, random.Random(seed)
        self.lock, self.is_over = threading.Lock(), threading.Event()
        self.targets: list[subprocess.Popen] = []
        self.acknowledged: dict[str, list[str]] = {kind: [] for kind in KINDS}
        self.failures: list[str] = []
        self.hook_seconds: list[float] = []

    def run(self, kills: int) -> None:
        """Work until this many processes have been killed, and every kind has written."""
        with mcp_server(self.sandbox):  # never killed, so that hooks have a helper
            self._run(kills)

    def warm_share(self) -> float:
        """The share of the finished hooks that the helper answered."""
        return statistics.mean(how == "warm" for _, how in warmth(self.sandbox))

    def _run(self, kills: int) -> None:
        workers = [threading.Thread(target=self._work, args=pair) for pair in enumerate(KINDS)]
        for worker in workers:
            worker.start()
        give_up = time.monotonic() + 120 + kills
        while (kills or not all(self.acknowledged.values())) and not self.failures:
            time.sleep(self.random.uniform(0, 0.4))
            kills -= bool(kills) and self._kill_one()
            self._kill_a_worker()
            if time.monotonic() > give_up:
                self.failures.append("some kind of worker never got a write through")
        self.is_over.set()
        for worker in workers:
            worker.join()

    def lost(self) -> list[str]:
        """The acknowledged texts that are not in the store just once, and any damage to it."""
        self.sandbox.run("index")
        (path,) = self.sandbox.data.glob("projects/*/project.db")
        with closing(sqlite3.connect(path)) as db:
            query = "SELECT text FROM events UNION ALL SELECT content FROM memories"
            stored = Counter(text for (text,) in db.execute(query) if text)
            damage = [line for (line,) in db.execute("PRAGMA integrity_check") if line != "ok"]
            db.execute(
                "INSERT INTO document_terms (document_terms, rank) VALUES ('integrity-check', 1)"
            )
        return damage + [t for texts in self.acknowledged.values() for t in texts if stored[t] != 1]

    def _kill_one(self) -> bool:
        with self.lock:
            running = [process for process in self.targets if process.poll() is None]
            if running:
                os.killpg(self.random.choice(running).pid, signal.SIGKILL)
        return bool(running)

    def _kill_a_worker(self) -> None:
        """Its hook lives on, and has to finish the call cold."""
        with suppress(ProcessLookupError):
            if workers := [pid for pid in helpers_of(self.sandbox) if os.getpgid(pid) != pid]:
                os.kill(self.random.choice(workers), signal.SIGKILL)

    def _work(self, number: int, kind: str) -> None:
        texts = (f"Worker {number} wrote entry_{number}_{n}" for n in range(10**9))
        session = self.sandbox.session()
        while not self.is_over.is_set():
            if kind == "hook":
                self._hook(session, next(texts))
            elif kind == "cli":
                self._once(
                    kind, [sys.executable, "-m", "holdover", "remember", text := next(texts)], text
                )
            else:
                self._converse(kind, texts)

    def _hook(self, session, text: str) -> None:
        event, field = random.Random(text).choice(
            [("UserPromptSubmit", "prompt"), ("Stop", "last_assistant_message")]
        )
        began = time.monotonic()
        command = ["sh", "-c", self.sandbox.installed_hook()]
        self._once("hook", command, text, payload(session, event, **{field: text}))
        self.hook_seconds.append(time.monotonic() - began)

    def _once(self, kind: str, command: list[str], text: str, stdin: str = "") -> None:
        with self._start(command) as process:
            process.stdin.write(stdin.encode())
            self._expose(process)
            self._finish(process)
        if process.returncode == 0:
            self.acknowledged[kind].append(text)

    def _converse(self, kind: str, texts) -> None:
        """A long-lived writer. It is spared until its first write, since it is slow to start."""
        arguments = ["-c", _PYTHON] if kind == "python" else ["-m", "holdover", "mcp"]
        with self._start([sys.executable, *arguments]) as process:
            if kind == "mcp":
                _exchange(process, _request("initialize", _HELLO))
                process.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
            while not self.is_over.wait(0.05):
                text = next(texts)
                call = {"name": "remember", "arguments": {"content": text}}
                reply = _exchange(process, _request("tools/call", call) if kind == "mcp" else text)
                if not reply.endswith(b"\n"):
                    break
                if kind == "mcp" and json.loads(reply)["result"].get("isError"):
                    self.failures.append(reply.decode())
                self.acknowledged[kind].append(text)
                self._expose(process)
            self._finish(process)

    def _start(self, command: list[str]) -> subprocess.Popen:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        where = {"cwd": self.sandbox.project, "env": self.sandbox.env}
        return subprocess.Popen(command, bufsize=0, start_new_session=True, **pipes, **where)

    def _expose(self, process: subprocess.Popen) -> None:
        with self.lock:
            self.targets += [] if process in self.targets else [process]

    def _finish(self, process: subprocess.Popen) -> None:
        process.stdin.close()
        errors = process.stderr.read()
        with self.lock:  # before it is reaped, so that its id cannot have gone to another
            self.targets = [target for target in self.targets if target is not process]
        if process.wait() not in (0, -signal.SIGKILL):
            self.failures.append(f"{process.args} exited {process.returncode}: {errors.decode()}")


def _request(method: str, parameters: dict) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters})


def _exchange(process: subprocess.Popen, line: str) -> bytes:
    try:
        process.stdin.write(line.encode() + b"\n")
    except BrokenPipeError:
        return b""
    return process.stdout.readline()


def main(kills: int = 1_000) -> bool:
    """Print the outcome, and return whether nothing was lost and nothing failed."""
    with installed_sandbox() as sandbox:
        stress = Stress(sandbox, seed=1)
        stress.run(kills)
        lost, warm = stress.lost(), stress.warm_share()
    for line in [*stress.failures, *lost][:10]:
        print(line)
    for kind, texts in stress.acknowledged.items():
        report(f"Acknowledged writes over {kills:,} kills: {kind}", len(texts), "")
    report("  slowest hook, with 16 processes at once", max(stress.hook_seconds), "s")
    results = [
        report("  hooks that ran cold", 100 - 100 * warm, "%", at_most=90),
        report("  processes that failed", len(stress.failures), "", at_most=0),
        report("  writes lost or doubled, or damage found", len(lost), "", at_most=0),
    ]
    return all(results)


if __name__ == "__main__":
    raise SystemExit(not main(*map(int, sys.argv[1:])))
