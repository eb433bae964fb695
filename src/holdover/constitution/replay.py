"""Trying checks on the project's recorded tool calls, or on one command."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from holdover.constitution.compile import compile_check
from holdover.constitution.load import in_force
from holdover.constitution.model import HARD_LAWS, Entry
from holdover.constitution.pending_call import PendingCall
from holdover.constitution.violations import violation
from holdover.formats.regex import PatternRunner
from holdover.journal import events
from holdover.journal.events import Event
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_CALLS = """SELECT events.*, root FROM events JOIN threads ON threads.id = thread
    WHERE kind = 'call' AND state != 'purged' AND NOT copy
    AND action IN ('shell', 'check', 'outward', 'edit') GROUP BY events.id ORDER BY at DESC"""
# The journal does not keep a call's branch, but a commit and a push print it.
_PRINTED_BRANCH = re.compile(r"^\[(\S+) (?:\(root-commit\) )?[0-9a-f]{7,}\] | (\S+) -> \S+$", re.M)


@dataclass(frozen=True)
class Stopped:
    """A call that fails a check. `id` is its event's, and empty for a given command."""

    id: str
    at: float
    text: str
    cause: str


@dataclass
class Replay:
    """What one law would have done to `calls` calls, of which `unchecked` were past a limit."""

    law: str
    effect: str
    calls: int = 0
    unchecked: int = 0
    stopped: list[Stopped] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        """The fields that `constitution test --json` promises."""
        stopped = [{"id": s.id, "at": s.at, "text": s.text, "cause": s.cause} for s in self.stopped]
        counts = {"calls": self.calls, "unchecked": self.unchecked}
        return {"law": self.law, "effect": self.effect, **counts, "stopped": stopped}

    def summary(self, most: int = 5) -> str:
        """A line of figures, and the newest calls that fail."""
        verb = {"deny": "deny", "ask": "ask about", "note": "add a note to"}[self.effect]
        head = f"[{self.law}] would {verb} {len(self.stopped):,} of {self.calls:,} calls"
        lines = [head + (f"; {self.unchecked} could not be checked" if self.unchecked else "")]
        for call in self.stopped[:most]:
            lines += [f"  {' '.join(call.text.split())[:160]}", f"    {call.cause}"]
        if len(self.stopped) > most:
            lines.append(f"  and {len(self.stopped) - most:,} more")
        return "\n".join(lines)


def replay_check(
    workspace: Workspace, check: Mapping[str, Any], applies_to: Sequence[str] = ()
) -> Replay:
    """What a hard law with this `check`, as a file would have it, would have stopped."""
    law = Entry(
        "proposed", HARD_LAWS, 0, [""],
        {"paths": list(applies_to), "why": "", "check": compile_check(check)},
    )  # fmt: skip
    return _replay([law], _recorded(workspace))[0]


def replay_laws(workspace: Workspace, command: str | None = None) -> list[Replay]:
    """What each law in force that has a check does to the recorded calls, or to one command."""
    sources = in_force(workspace)
    if not sources:
        cure = "`holdover constitution init` writes one"
        raise HoldoverError(f"This project has no constitution; {cure}")
    laws = [entry for source in sources for entry in source.entries if entry.check]
    if command is None:
        return _replay(laws, _recorded(workspace)) if laws else []
    event = Event(events.CALL, command, action=events.SHELL)
    return _replay(laws, iter([(event, PendingCall(event, os.getcwd(), workspace.root))]))


def _replay(laws: list[Entry], calls: Iterator[tuple[Event, PendingCall]]) -> list[Replay]:
    replays = [Replay(law.id, law.effect) for law in laws]
    for event, call in calls:
        for law, replay in zip(laws, replays, strict=True):
            runner = PatternRunner()
            replay.calls += 1
            if cause := violation(law, call, runner):
                replay.stopped.append(Stopped(event.id, event.at, event.text, cause))
            elif call.gap or runner.timed_out:
                replay.unchecked += 1
    return replays


def _recorded(workspace: Workspace) -> Iterator[tuple[Event, PendingCall]]:
    for row in workspace.db.execute(_CALLS):
        event, root = Event.from_row(row), row["root"] or workspace.root
        if event.action == events.EDIT:
            if len(event.paths) == 1:  # of several files, it is not known whose the text is
                new = event.data.get("change", "")
                event.data["edits"] = [{"path": event.paths[0], "old": "\n", "new": new}]
        elif "server" in event.data:
            continue
        else:
            event.action = events.SHELL
        printed = _PRINTED_BRANCH.search(event.output)
        yield event, PendingCall(event, root, root, printed[1] or printed[2] if printed else "")
