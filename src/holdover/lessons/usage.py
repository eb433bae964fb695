"""What learning has cost, and when a failed run may be tried again. It holds for the whole home."""

import os
import time
from typing import NamedTuple

from holdover.store import costs
from holdover.store.files import load_state, save_state
from holdover.store.workspace import Workspace
from holdover.text.dates import DAY, local_day

FOLDER = "learning"  # in the home
_FIRST_PAUSE = 3600  # seconds; it doubles with each failure in a row, up to a day


class Usage(NamedTuple):
    """Tokens are Holdover's estimate of the prompts and the answers."""

    day: str
    tokens_that_day: int
    tokens_by_project: dict[str, int]
    failures: int
    paused_until: float

    @property
    def tokens_today(self) -> int:
        """Spent today, in all projects."""
        return self.tokens_that_day if self.day == local_day(time.time()) else 0


def load_usage(home: str) -> Usage:
    """The record so far."""
    return Usage(*load_state(_path(home)) or ("", 0, {}, 0, 0.0))


def spend(workspace: Workspace, tokens: int, *, calls: int = 1) -> None:
    """Count tokens for today and for the project."""
    costs.record_cost(workspace, costs.LEARNING, tokens, times=calls)
    usage = load_usage(workspace.home)
    spent = usage.tokens_by_project
    spent[workspace.project_id] = spent.get(workspace.project_id, 0) + tokens
    today = usage._replace(day=local_day(time.time()), tokens_that_day=usage.tokens_today + tokens)
    save_state(_path(workspace.home), today)


def note_run(home: str, *, failed: bool) -> None:
    """A failure puts off the next automatic run."""
    usage = load_usage(home)
    failures = usage.failures + 1 if failed else 0
    wait = min(DAY, _FIRST_PAUSE << min(usage.failures, 5))
    save_state(
        _path(home), usage._replace(failures=failures, paused_until=failed * (time.time() + wait))
    )


def pause(home: str, seconds: float) -> None:
    """Put off the next automatic run."""
    save_state(_path(home), load_usage(home)._replace(paused_until=time.time() + seconds))


def _path(home: str) -> str:
    return os.path.join(home, FOLDER, "usage.json")
