"""Where pi and OpenClaw keep their sessions. Holdover reads them, and has no hooks there."""

from __future__ import annotations

import os

from holdover.hosts.base import Host, Transcript
from holdover.hosts.payloads import field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from holdover.journal.events import Event


class Pi(Host):
    """The pi coding agent and OpenClaw, which share one format."""

    name = "pi"
    title = "pi or OpenClaw"

    def read(self, record: dict[str, Any], state: dict[str, Any]) -> Iterable[Event]:
        from holdover.hosts.pi.entries import read_entry

        return read_entry(record, state)

    def describe(self, path: str) -> Transcript | None:
        from holdover.hosts.lines import first_records

        header = next(first_records(path, 3), {})
        if header.get("type") != "session" or not field(header, "id"):
            return None
        return Transcript(path, header["id"], field(header, "cwd"))

    def transcript_patterns(self) -> list[tuple[str, str]]:
        pi = os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"
        openclaw = os.environ.get("OPENCLAW_STATE_DIR") or "~/.openclaw"
        return [
            (os.path.expanduser(pi), "sessions/*/*.jsonl"),
            (os.path.expanduser(openclaw), "agents/*/sessions/*.jsonl"),
        ]


HOST = Pi()
