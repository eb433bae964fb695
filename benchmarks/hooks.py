"""Each hook's time, early and late in a session, and the first read of a huge transcript."""

import json
import os
import subprocess
import time

from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from benchmarks.sessions import GOAL, RULE, Writer
from tests.sandbox import Sandbox

_REQUEST = "Now move the invoice retries over, and keep their order."


def main() -> bool:
    """Print the figures, and return whether all are within their limits."""
    with installed_sandbox() as sandbox:
        results = [*_by_age(sandbox), *_restore(sandbox)]
    with installed_sandbox() as sandbox:
        results += _huge_transcript(sandbox)
    with installed_sandbox() as sandbox:
        results += _thirty_compactions(sandbox)
    return all(results)


def _writer(sandbox: Sandbox, turns: int) -> Writer:
    writer = Writer(sandbox.session())
    for _ in range(turns):
        writer.turn()
    sandbox.run("index")
    return writer


def _by_age(sandbox: Sandbox) -> list[bool]:
    results = []
    for age, turns in (("10th", 2), ("1,000th", 200)):
        writer = _writer(sandbox, turns)

        def prompt(_: int, writer: Writer = writer) -> str:
            return payload(writer.session, "UserPromptSubmit", prompt=writer.prose(14))

        def stop(_: int, writer: Writer = writer) -> str:
            writer.session.user(writer.prose(14))
            writer.work()
            return payload(writer.session, "Stop", last_assistant_message=writer.prose(70))

        for name, prepare in (("Prompt", prompt), ("Stop", stop)):
            ratio = hook_ratio(sandbox, prepare, runs=21)
            results.append(
                report(f"{name} hook, from a session's {age} event", ratio, "x", at_most=4)
            )
    return results


def _restore(sandbox: Sandbox) -> list[bool]:
    session = _writer(sandbox, 30).session
    ratio = hook_ratio(sandbox, lambda _: payload(session, "SessionStart", source="compact"))
    start = hook_ratio(
        sandbox, lambda _: payload(sandbox.session(), "SessionStart", source="startup")
    )
    end = hook_ratio(sandbox, lambda _: payload(session, "SessionEnd", reason="other"))
    return [
        report("Restore hook, after 30 turns", ratio, "x", at_most=4),
        report("Session start hook", start, "x"),
        report("Session end hook", end, "x"),
    ]


def _huge_transcript(sandbox: Sandbox) -> list[bool]:
    writer = Writer(sandbox.session())
    while writer.session.transcript.stat().st_size < 100_000_000:
        writer.turn(output_lines=120)
    writer.session.user(_REQUEST)
    text, seconds, megabytes = _measured_restore(sandbox, writer)
    return [
        report("First restore from 100 MB of transcript", seconds, "s", at_most=5),
        report("  its peak memory", megabytes, "MB", at_most=150),
        report(
            "  missing of request, rule, goal, last test", _missing(text, writer), "", at_most=0
        ),
    ]


def _thirty_compactions(sandbox: Sandbox) -> list[bool]:
    writer = Writer(sandbox.session())
    for _ in range(30):
        for _ in range(25):
            writer.turn()
        writer.session.compact()
    writer.session.user(_REQUEST)
    sandbox.run("index")
    text, _, megabytes = _measured_restore(sandbox, writer)
    ratio = hook_ratio(sandbox, lambda _: payload(writer.session, "SessionStart", source="compact"))
    stored = sandbox.json("status")["stored"]["bytes"] / 1e6
    transcript = writer.session.transcript.stat().st_size / 1e6
    return [
        report("Restore hook, after 30 compactions and 750 turns", ratio, "x"),
        report("  its peak memory", megabytes, "MB"),
        report(f"  disk, for {transcript:.0f} MB of transcript", stored, "MB"),
        report(
            "  missing of request, rule, goal, last test", _missing(text, writer), "", at_most=0
        ),
    ]


def _missing(text: str, writer: Writer) -> int:
    last_test = writer.session.sandbox.json("show", text.partition("` passed [")[2][:7])["output"]
    is_stale = f"{writer.turns} passed" not in last_test
    return sum(words not in text for words in (_REQUEST, RULE, GOAL)) + is_stale


def _measured_restore(sandbox: Sandbox, writer: Writer) -> tuple[str, float, float]:
    stdin = sandbox.write(
        sandbox.root / "payload", payload(writer.session, "SessionStart", source="compact")
    )
    began = time.perf_counter()
    with stdin.open("rb") as file:
        hook = subprocess.Popen(
            sandbox.installed_hook(),
            shell=True,
            stdin=file,
            stdout=subprocess.PIPE,
            env=sandbox.env,
        )
    with hook.stdout:
        reply = json.load(hook.stdout)
    _, hook.returncode, usage = os.wait4(hook.pid, 0)
    text = reply["hookSpecificOutput"]["additionalContext"]
    return text, time.perf_counter() - began, usage.ru_maxrss / 1000


if __name__ == "__main__":
    raise SystemExit(not main())
