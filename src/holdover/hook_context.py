"""What a hook handler is given, and the results that it may yield."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from holdover.hosts.base import Host
from holdover.hosts.hook_events import EventType, HookEvent
from holdover.journal.injections import in_context
from holdover.journal.threads import Thread, open_thread
from holdover.packing.items import Item
from holdover.store.workspace import Workspace


class HookTimeout(BaseException):
    """The hook's time is up. Not an Exception, so that no handler swallows it."""


class Notice(str):
    """A line for the user, which the model does not see."""


class Denial(str):
    """Why a tool call is stopped. Only a rule that the user wrote may yield one."""


class Question(str):
    """Why the user must approve a tool call. Where the host cannot ask, the call is denied."""


class Footer(str):
    """How to fetch dropped text that has no id of its own."""


class Withdrawal(str):
    """The id of an item that an earlier handler offered, and that is no longer wanted."""


Result = Item | Notice | Denial | Question | Footer | Withdrawal
Results = Iterator[Result]


class HookContext:
    """One hook call: where it happens, how long it may take, and the results so far."""

    is_preview = False  # the database is rolled back afterwards, and no file may keep a trace

    def __init__(self, workspace: Workspace, host: Host, event: HookEvent, seconds: float) -> None:
        self.workspace, self.host, self.event = workspace, host, event
        self.deadline = time.monotonic() + seconds
        self.event_types = [event.type]  # with any whose text was put off until now
        self.results: list[Result] = []
        self.on_extension: Callable[[float], None] = lambda seconds: None

    @cached_property
    def thread(self) -> Thread:
        """The conversation that the hook is about. The first use opens the project's database."""
        return open_thread(self.workspace.db, self.host.name, self.event.session, self.event.agent)

    @cached_property
    def in_context(self) -> set[str]:
        """The ids of the items that the model has been given since its last compaction."""
        return in_context(self.thread)

    @property
    def restoring(self) -> bool:
        """Whether this call gives the working state back."""
        return EventType.RESTORE in self.event_types

    @property
    def items(self) -> list[Item]:
        """The text offered for the model so far."""
        withdrawn = self.texts(Withdrawal)
        return [one for one in self.results if isinstance(one, Item) and one.id not in withdrawn]

    def texts(self, kind: type[str]) -> list[str]:
        """The results so far of one of the kinds of text."""
        return [result for result in self.results if isinstance(result, kind)]

    def time_left(self) -> float:
        """Seconds until the handlers must have finished."""
        return self.deadline - time.monotonic()

    def extend(self, seconds: float) -> None:
        """Allow this long from now, for rare work that no later hook could do any quicker."""
        self.deadline = max(self.deadline, time.monotonic() + seconds)
        if self.workspace.deadline is not None:
            self.workspace.deadline = self.deadline
        self.on_extension(self.time_left())


# Results are yielded one by one, so that a denial stands if its handler then fails or times out.
Handler = Callable[[HookContext], Iterable[Result] | None]
