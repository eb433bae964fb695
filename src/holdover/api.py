"""The `Holdover` class: a project's memory, for Python programs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from holdover.context.assemble import assemble
from holdover.context.budget import Context
from holdover.guard.conversation import record_messages
from holdover.guard.guard import guard_messages
from holdover.hosts.registry import in_agent_shell
from holdover.ingest.turns import index_journal
from holdover.maintenance import forget
from holdover.memory.extraction import extract_from_prompts
from holdover.memory.model import AGENT, USER, Memory
from holdover.memory.remember import remember
from holdover.pipeline.index import index_all
from holdover.pipeline.show import find_entry
from holdover.recall.search import freshen, recall
from holdover.search.query import Hit
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

__all__ = ["Context", "Hit", "Holdover", "HoldoverError", "Memory"]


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
        extract_from_prompts(self._workspace)
        index_journal(self._workspace.db)

    def guard(self, session: str, messages: Iterable[Any], *, compacted: bool = False) -> list[Any]:
        """Journal the messages, and return them with the state restored if history was lost.

        Call it before each request to the model. `compacted` states a loss that the list does
        not show.

        Not losses: editing the last prompt, regenerating a reply, changing the system message,
        clearing old tool results and shortening an old message. What was edited away is never
        restored. A list of one message that is replaced counts as an edit. An unrelated list under
        the same name, or dropping more than twelve messages of one turn, counts as a loss.

        The added message is wrapped in `<holdover-restored>`, fits `budget.restore`, and never
        comes between a tool call and its result. While Holdover is off, nothing is stored or added.
        """
        return guard_messages(self._workspace, session, messages, compacted=compacted)

    def remember(
        self,
        content: str,
        *,
        type: str | None = None,
        scope: str | None = None,
        context: str = "",
        tags: Iterable[str] = (),
        files: Iterable[str] = (),
        supersedes: str | None = None,
        by_user: bool = True,
    ) -> Memory:
        """Save a statement, or count it towards its duplicate, and return the memory.

        Pass `by_user=False` for a model's words, so that they never count as an instruction.
        """
        return remember(
            self._workspace, content, _actor(by_user), type=type, scope=scope, context=context,
            tags=tags, files=files, supersedes=supersedes,
        ).memory  # fmt: skip

    def recall(
        self,
        question: str,
        *,
        limit: int = 10,
        type: str | Sequence[str] = (),
        scope: str | None = None,
        file: str | None = None,
        outcome: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        episodes: bool = False,
    ) -> list[Hit]:
        """The memories, messages, commits and handoffs that best match, best first.

        With `episodes`, they are grouped and ordered as by `holdover recall`.

        A `Hit` has `id`, `kind`, `type`, `scope`, `score`, `time`, `session`, `speaker`, `marker`,
        `title`, `text`, `excerpt`, `files` and `tags`. A higher score is better, and the scale may
        change.
        """
        freshen(self._workspace)
        return recall(
            self._workspace, question, limit=limit, types=[type] if isinstance(type, str) else type,
            scope=scope, file=file, outcome=outcome, since=since, until=until,
            episodes=episodes,
        )  # fmt: skip

    def assemble(
        self, task: str, *, budget: int = 30_000, project_id: str | None = None
    ) -> Context:
        """The laws, skills and memories that a task needs, within a budget of tokens."""
        freshen(self._workspace)
        return assemble(self._workspace, task, budget=budget, project_id=project_id)

    def show(self, id: str) -> dict[str, Any]:
        """Whatever has this id, or an id that starts so, as `holdover show --json` gives it."""
        return find_entry(self._workspace, id)

    def forget(self, id: str, *, undo: bool = False, by_user: bool = True) -> None:
        """Stop recalling something. `undo` brings it back, or takes back a correction."""
        change = forget.undo if undo else forget.forget_entry
        change(self._workspace, self.show(id), _actor(by_user))

    def index(self) -> dict[str, int]:
        """Catch up with transcripts, commits and cartridges, and count what was new."""
        return index_all(self._workspace)

    def close(self) -> None:
        """Close the databases."""
        self._workspace.close()

    def __enter__(self) -> Holdover:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _actor(by_user: bool) -> str:
    return USER if by_user and not in_agent_shell() else AGENT
