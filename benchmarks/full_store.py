"""Hooks, cold and warm, with 100,000 entries, 200 skills and a constitution."""

import time
from pathlib import Path

from benchmarks.gate import constitution
from benchmarks.harness import cold_ratio, hook_ratio, installed_sandbox, payload, report
from benchmarks.search import Language, grow
from benchmarks.sessions import RULE, Writer
from benchmarks.skills import install_skills
from tests.helper import helpers_of, is_listening, mcp_server, wait_for
from tests.sandbox import Sandbox

_PROMPT_WORDS = 15  # about the median of real prompts


def main() -> bool:
    """Print the ratios, and return whether all are within their limits."""
    with installed_sandbox() as sandbox:
        language = Language()
        install_skills(sandbox, 200)
        sandbox.write(".holdover/constitution.yaml", constitution())
        grow(sandbox, language, 100_000)
        writer = Writer(sandbox.session())
        session = writer.session
        session.start()
        for _ in range(20):
            writer.turn()
        sandbox.run("index")
        if RULE not in session.compact().context:
            raise SystemExit("The restore lacks the user's standing instruction")

        def gate(tool: str, **arguments: str):
            return lambda _: payload(session, "PreToolUse", tool_name=tool, tool_input=arguments)

        def prompt(_: int) -> str:
            return payload(session, "UserPromptSubmit", prompt=language.prose(_PROMPT_WORDS))

        def stop(_: int) -> str:
            session.user(writer.prose(14))
            writer.work()
            return payload(session, "Stop", last_assistant_message=writer.prose(70))

        def start(_: int) -> str:
            return payload(sandbox.session(), "SessionStart", source="startup")

        path = str(sandbox.project / "src" / "app.py")
        hooks = (  # each with its limits, warm and cold
            # First, or it would be timed while it judges the other rows' many injections.
            ("start", start, None, 7),
            ("restore", lambda _: payload(session, "SessionStart", source="compact"), 3, 7),
            ("gate, a command", gate("Bash", command="pytest -q"), 1.4, 5),
            ("gate, an edit", gate("Write", file_path=path, content="x = 1"), 1.4, 5),
            ("prompt", prompt, 2.2, 7),
            ("stop", stop, None, 7),
        )
        results = []
        for name, prepare, warm, cold in hooks:
            results += [
                report(f"Full store: {name}", hook_ratio(sandbox, prepare), "x", at_most=warm),
                report("  without the helper", cold_ratio(sandbox, prepare), "x", at_most=cold),
            ]
        with mcp_server(sandbox):
            wait_for(lambda: is_listening(sandbox))
            time.sleep(1)  # the worker that answered that has gone, and a spare one waits
            results.append(report("The helper's memory", _megabytes(sandbox), "MB", at_most=60))
    return all(results)


def _megabytes(sandbox: Sandbox) -> float:
    """The resident memory of the helper and its spare worker. Shared pages count twice."""
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in helpers_of(sandbox)]
    return sum(int(text.partition("VmRSS:")[2].split()[0]) for text in statuses) / 1000


if __name__ == "__main__":
    raise SystemExit(not main())
