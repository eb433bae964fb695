"""The size of derived handoffs, and the session-end hook's time on the largest transcript.

Usage: python -m benchmarks.handoffs TRANSCRIPT.jsonl.gz...
"""

import gzip
import statistics
import sys
from pathlib import Path

from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from holdover.packing.tokens import count_tokens
from tests.sandbox import Sandbox, Session

MOST_TOKENS = 450


def replay(sandbox: Sandbox, transcript: bytes) -> Session:
    """A session whose hooks have kept up with this transcript."""
    session = sandbox.session()
    session.transcript.parent.mkdir(parents=True, exist_ok=True)
    session.transcript.write_bytes(transcript)
    session.hook("Stop")
    sandbox.run("handoff", "list")
    return session


def handoff_tokens(transcript: bytes) -> int:
    """The size of one session's handoff as it is printed."""
    with installed_sandbox() as sandbox:
        session = replay(sandbox, transcript)
        return count_tokens(sandbox.run("handoff", "show", session.id).stdout)


def end_hook_ratio(transcript: bytes) -> float:
    """With a new turn before each end, so that the handoff is derived every time."""
    with installed_sandbox() as sandbox:
        session = replay(sandbox, transcript)

        def prepare(run: int) -> str:
            session.assistant(f"Turn {run} is done.")
            return payload(session, "SessionEnd", reason="other")

        return hook_ratio(sandbox, prepare, runs=11)


def main() -> bool:
    """Print both figures."""
    transcripts = [gzip.decompress(Path(path).read_bytes()) for path in sys.argv[1:]]
    if not transcripts:
        sys.exit(__doc__)
    median = statistics.median(map(handoff_tokens, transcripts))
    report("Session end, largest transcript", end_hook_ratio(max(transcripts, key=len)), "x python")
    return report("Derived handoff, median", median, "tokens", at_most=MOST_TOKENS)


if __name__ == "__main__":
    sys.exit(not main())
