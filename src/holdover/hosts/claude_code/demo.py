"""The demo's made-up sessions, as Claude Code would record them."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

REMARK = "There is no Docker in here. Just run the tests."
LESSON = "Docker is not available on this machine."
GOAL = "Checkout rounds each line of a cart, so totals drift by a cent. Round the total once."
RULE = "Never push without showing me the diff first."
REQUEST = "yes, do B"
COMMIT = "4be19c7"
COMMENT = "https://git.example.com/shop/pull/12#issuecomment-9001"
FAILURE = "FAILED tests/test_refunds.py::test_partial_refund - assert 1999 == 2000"
SUMMARY = (
    "The user asked for a fix to rounding in checkout. The agent changed the totals code, "
    "committed it and updated the pull request. They then discussed refunds and chose an "
    "approach, which the agent has started on. Next: finish the refund work and push."
)
# What the next step depends on, and the words by which each can be found.
FACTS = {
    "The request being worked on": REQUEST,
    "What “B” was": "store the rounding remainder",
    "The rule about pushing": RULE,
    "The opening goal": GOAL,
    "The commit already made": COMMIT,
    "The comment already posted": COMMENT,
    "The test that is failing": "test_partial_refund",
    "The open todo": "Backfill remainders",
}


class DemoSession:
    """Writes one session's transcript, and calls `fire` with each hook's payload."""

    def __init__(self, number: int, project: Path, fire: Callable[[str], str]) -> None:
        self.id = f"0de3000{number}-5e55-4000-8000-000000000001"
        self.project, self.fire = project, fire
        self.transcript = project.parent / f"{self.id}.jsonl"
        self.records = 0

    def start(self) -> str:
        """Start the session, and return the text that the agent is given."""
        return self._hook("SessionStart", source="startup")

    def play_pitfall(self, prompt: str) -> None:
        """Play a session in which the agent first runs the tests in the wrong way."""
        self._prompt(prompt)
        self._call("Bash", {"command": "pytest -q"}, "pytest: command not found", failed=True)
        self._call("Bash", {"command": "uv run pytest -q"}, "41 passed in 1.2s")
        self._answer("All 41 tests pass.")
        self._hook("SessionEnd", reason="other")

    def play_compaction(self) -> str:
        """Play a session through its compaction, and return the text that is restored."""
        self._prompt(GOAL)
        self._call("Edit", {"file_path": str(self.project / "shop" / "totals.py")}, "Updated.")
        self._call("Bash", {"command": "uv run pytest -q"}, "41 passed in 1.2s")
        self._answer("Totals are now rounded once, and all 41 tests pass.")
        self._prompt(f"Commit it and leave a note on the pull request. {RULE}")
        message = "Round the cart total once"
        self._call("Bash", {"command": f"git commit -am '{message}'"}, f"[main {COMMIT}] {message}")
        self._call("Bash", {"command": "gh pr comment 12 --body 'Rounding is fixed.'"}, COMMENT)
        self._answer(
            "Done. Refunds have the same drift. Which do you want?\n"
            "A: recompute each refund from the cart.\n"
            "B: store the rounding remainder on the order, and refund it last."
        )
        self._prompt(REQUEST)
        todos = [
            {"content": "Add a remainder column to orders", "status": "in_progress"},
            {"content": "Backfill remainders for open orders", "status": "pending"},
        ]
        self._call("TodoWrite", {"todos": todos}, "Saved.")
        self._call("Edit", {"file_path": str(self.project / "shop" / "refunds.py")}, "Updated.")
        output = f"{FAILURE}\n1 failed, 41 passed"
        self._call("Bash", {"command": "uv run pytest -q"}, output, failed=True)
        restored = self._hook("SessionStart", source="compact")
        self._record("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
        self._record("user", isCompactSummary=True, message={"content": SUMMARY})
        self._answer("The partial refund test still fails; I am looking into it.")
        return restored

    def _prompt(self, text: str) -> None:
        self._hook("UserPromptSubmit", prompt=text)
        self._record("user", message={"content": text})

    def _answer(self, text: str) -> None:
        self._record("assistant", message={"content": text, "usage": self._usage()})
        self._hook("Stop", last_assistant_message=text)

    def _call(self, tool: str, given: dict[str, Any], output: str, *, failed: bool = False) -> None:
        key = f"{self.id}-call-{self.records}"
        use = {"type": "tool_use", "id": key, "name": tool, "input": given}
        result = {"type": "tool_result", "tool_use_id": key, "content": output, "is_error": failed}
        self._record("assistant", message={"content": [use], "usage": self._usage()})
        self._record("user", message={"content": [result]})

    def _usage(self) -> dict[str, int]:
        is_compacted = "compact_boundary" in self.transcript.read_text(encoding="utf-8")
        return {"input_tokens": 24_000 if is_compacted else 20_000 + 6_000 * self.records}

    def _record(self, kind: str, **fields: object) -> None:
        self.records += 1
        record = {"type": kind, "uuid": f"{self.id}-{self.records}", "sessionId": self.id, **fields}
        record |= {"cwd": str(self.project), "timestamp": datetime.now(UTC).isoformat()}
        with self.transcript.open("a", encoding="utf-8") as file:
            print(json.dumps(record), file=file)

    def _hook(self, event: str, **fields: str) -> str:
        where = {"cwd": str(self.project), "transcript_path": str(self.transcript)}
        payload = {"hook_event_name": event, "session_id": self.id} | where | fields
        reply = json.loads(self.fire(json.dumps(payload)) or "{}")
        return str(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))
