"""What the steps of one hook share."""

from __future__ import annotations

import time
from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.hosts.base import Host
    from holdover.hosts.signals import Signal
    from holdover.journal.threads import Thread
    from holdover.packing.items import Item
    from holdover.store.workspace import Workspace


class Moment:
    """One hook call: where it happens, and what its steps want said."""

    is_preview = False  # the database is rolled back afterwards, and no file may keep a trace

    def __init__(self, workspace: Workspace, host: Host, signal: Signal, seconds: float) -> None:
        self.workspace, self.host, self.signal = workspace, host, signal
        self.deadline = time.monotonic() + seconds
        self.items: list[Item] = []
        self.notices: list[str] = []
        self.denials: list[str] = []
        self.request = signal.prompt  # what the agent is working on; a restore sets it too
        self.occasions = [signal.occasion]  # with any whose text was put off until now
        self.on_extension: Callable[[float], None] = lambda seconds: None
        self.restoring = False
        self.more_in_footer = ""  # how to fetch what was dropped, which has no id in the text

    @cached_property
    def thread(self) -> Thread:
        """The conversation that the hook is about. The first use opens the project's database."""
        from holdover.journal.threads import open_thread

        return open_thread(
            self.workspace.db, self.host.name, self.signal.session, self.signal.agent
        )

    @cached_property
    def in_context(self) -> set[str]:
        """The ids of the items that the model has been given since its last compaction."""
        from holdover.journal.injections import in_context

        return in_context(self.thread)

    def time_left(self) -> float:
        """Seconds until the steps must have finished."""
        return self.deadline - time.monotonic()

    def extend(self, seconds: float) -> None:
        """Allow this long from now, for rare work that no later hook could do any quicker."""
        self.deadline = max(self.deadline, time.monotonic() + seconds)
        if self.workspace.deadline is not None:
            self.workspace.deadline = self.deadline
        self.on_extension(self.time_left())

    def offer(self, *items: Item) -> None:
        """Offer text for the model. It is packed, and left out if it is in the context already."""
        self.items += items

    def notify(self, line: str) -> None:
        """Tell the user, and not the model."""
        self.notices.append(line)

    def deny(self, reason: str) -> None:
        """Stop the tool call. Only a rule that the user wrote may do so."""
        self.denials.append(reason)
