"""A program's own list of chat messages, into the journal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from holdover.hosts.loop.messages import SYSTEM, read_messages
from holdover.ingest.conversation import Conversation
from holdover.journal.threads import Thread
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace


def record_messages(workspace: Workspace, session: str, messages: Iterable[Any]) -> Thread:
    """Add those of the messages that the session does not end with already."""
    # The program sends its system messages again by itself.
    spoken = [m for m in read_messages(messages) if m.role != SYSTEM and not m.bare]
    marks = [message.mark for message in spoken]
    with Transaction(workspace.db):
        conversation = Conversation(workspace, session)
        in_view = [conversation.marks[position] for position in conversation.view]
        known = max(_overlap(conversation.marks, marks), _overlap(in_view, marks))
        conversation.view += map(conversation.add, spoken[known:])
        conversation.save()
    return conversation.thread


def _overlap(known: list[str], marks: list[str]) -> int:
    """How many of the first marks are recorded already."""
    if len(marks) > 2 and " ".join(marks) in " ".join(known):  # one exchange can recur
        return len(marks)
    starts = range(max(0, len(known) - len(marks)), len(known))
    for start in (start for start in starts if known[start] == marks[0]):
        if known[start:] == marks[: len(known) - start]:
            return len(known) - start
    return 0
