"""What learning costs the hooks, in a store with a year of rules and with trials to judge."""

import random
import time

from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from benchmarks.sessions import Writer
from holdover.promotion.promote import review
from holdover.store.workspace import Workspace
from tests.sandbox import Sandbox

SESSIONS = 1_000
_OPENINGS = ("Never", "Always", "From now on, avoid", "Remember that we use")


def main() -> bool:
    """Print the figures, and return whether all are within their limits."""
    with installed_sandbox() as sandbox:
        writer = Writer(sandbox.session())
        for _ in range(SESSIONS):
            _session_with_a_rule(sandbox, writer)
        sandbox.run("index")
        sandbox.run("remember", "Invoice totals come from ledger_rollup.")

        def stop(_: int) -> str:
            writer.session.user(writer.prose(14))
            writer.work()
            return payload(writer.session, "Stop", last_assistant_message=writer.prose(70))

        def end(_: int) -> str:
            return payload(_session_with_a_rule(sandbox, writer, start=True), "SessionEnd")

        writer.session.start()
        ratios = [hook_ratio(sandbox, prepare, runs=11) for prepare in (stop, end)]
        with Workspace(sandbox.project, sandbox.data) as workspace:
            began = time.process_time()
            count = len(review(workspace))
            seconds = time.process_time() - began
    return all(
        [
            report("Stop hook, with an open trial", ratios[0], "x", at_most=4),
            report("Session end hook, with a new rule and a trial to judge", ratios[1], "x"),
            report(f"Dry run over {SESSIONS:,} sessions, {count} candidates", seconds, "s of CPU"),
        ]
    )


def _session_with_a_rule(sandbox: Sandbox, writer: Writer, *, start: bool = False):
    session = sandbox.session()
    if start:
        session.start()
    session.user(writer.prose(14))
    session.assistant(writer.prose(30))
    opening = random.Random(writer.prose(3)).choice(_OPENINGS)
    session.user(f"{opening} {writer.prose(5).lower()}")
    return session


if __name__ == "__main__":
    raise SystemExit(not main())
