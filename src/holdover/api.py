"""The `Holdover` class: a project's memory, for Python programs."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from holdover.ingest.messages import record_messages
from holdover.steps import run_steps
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

__all__ = ["Holdover", "HoldoverError"]


class Holdover:
    """One project's journal and memories, merged with the user's. Use it from one thread.

    `home` defaults to `HOLDOVER_HOME`, or else `~/.holdover`. Expected failures raise
    `HoldoverError`.
    """

    def __init__(
        self, project: str | os.PathLike[str] = ".", home: str | os.PathLike[str] | None = None
    ) -> None:
        if not os.path.isdir(os.path.expanduser(project)):
            raise HoldoverError(f"{project} is not a folder; pass the project's folder")
        self._workspace = Workspace(project, home)

    def record(self, session: str, messages: Iterable[Mapping[str, Any]]) -> None:
        """Journal a conversation: all of it so far, or only its new messages.

        A message has `role` and `content`, and may have `name` and `timestamp`.
        """
        record_messages(self._workspace, session, messages)

    def index(self) -> dict[str, int]:
        """Catch up with transcripts, commits and cartridges, and count what was new."""
        counts: Counter[str] = Counter()
        for done in run_steps("index", self._workspace, lambda *_: None):
            counts.update(done)
        return dict(counts)

    def close(self) -> None:
        """Close the databases."""
        self._workspace.close()

    def __enter__(self) -> Holdover:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
