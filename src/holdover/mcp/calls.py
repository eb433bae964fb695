"""What a tool is, and what it is told about the call that it serves."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from holdover.hosts.base import Host
from holdover.hosts.registry import all_hosts, load_host
from holdover.ingest.mcp_callers import take_note
from holdover.ingest.transcripts import catch_up
from holdover.journal.lookup import is_recorded
from holdover.journal.threads import Thread, open_thread
from holdover.store.workspace import Workspace, default_home

_CATCH_UP, _FLUSH = 2.0, 0.5  # seconds


@dataclass(frozen=True)
class Tool:
    """A function that takes a `Call` and then the tool's arguments, and returns text.

    Its name, docstring and annotations are what the agent sees. A tool that is `read_only` or
    `repeatable` gets an argument `page`, and is called again for each page of a long result.
    """

    function: Callable[..., str]
    read_only: bool = False
    repeatable: bool = False


class Call:
    """One call of a tool. `host` is None and `session` is '' where the caller is unknown."""

    def __init__(
        self, folder: str, tool: str, arguments: Mapping[str, Any], meta: Mapping[str, Any]
    ) -> None:
        self.host, self.session, self._key = _named_in(meta)
        note = take_note(default_home(), self._key, tool, arguments)
        if note and self.session in ("", note["session"]):
            self.host, self.session = load_host(note["host"]), note["session"]
        else:
            note = {}
        self.agent, self._transcript = note.get("agent", ""), note.get("transcript", "")
        folder = note.get("folder", folder)
        self.workspace = (
            Workspace.of_session(self.session, folder) if self.session else Workspace(folder)
        )

    def read_transcript(self) -> Thread | None:
        """Bring the journal up to this call, for a tool that needs no more of the thread."""
        return self.thread

    @cached_property
    def thread(self) -> Thread | None:
        """The calling conversation, with its journal brought up to this call."""
        if not (self.host and self.session):
            return None
        thread = open_thread(self.workspace.db, self.host.name, self.session, self.agent)
        thread.update(transcript=self._transcript or thread.transcript)
        # A host writes its transcript in batches, so what led up to this call may be on its way.
        give_up = time.monotonic() + _FLUSH * bool(self._key and thread.transcript)
        while True:
            catch_up(self.workspace, self.host, thread, _CATCH_UP)
            if is_recorded(thread.db, self._key) or time.monotonic() >= give_up:
                return thread
            time.sleep(0.02)


def _named_in(meta: Mapping[str, Any]) -> tuple[Host | None, str, str]:
    for host in all_hosts():
        session, key = host.mcp_caller(meta)
        if session or key:
            return host, session, key
    return None, "", ""
