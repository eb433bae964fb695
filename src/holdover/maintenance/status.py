"""What is stored for a project, and what Holdover has cost it."""

import statistics
from collections import Counter, defaultdict

from holdover.store import logs
from holdover.store.files import size_of
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time


def status(workspace: Workspace) -> dict[str, object]:
    """The journal's size."""
    db = workspace.db
    return {
        "stored": {
            "sessions": db.execute("SELECT count(*) FROM threads WHERE agent = ''").fetchone()[0],
            "events": db.execute("SELECT count(*) FROM events").fetchone()[0],
            "bytes": size_of(workspace.project_folder),
        }
    }


def injections(workspace: Workspace, since: float) -> dict[str, dict[str, int]]:
    """For each event: how often its hook added text, and the tokens."""
    rows = workspace.db.execute(
        "SELECT action, count(*), sum(events.tokens) FROM threads CROSS JOIN events"
        " ON thread = threads.id AND kind = 'injection' WHERE at >= ? GROUP BY action",
        (since,),
    )
    return {name: {"times": times, "tokens": tokens} for name, times, tokens in rows}


def hook_times(workspace: Workspace, since: float) -> dict[str, dict[str, int]]:
    """For each event: how often its hook ran lately, how often warm, and for how long."""
    times: dict[str, list[int]] = defaultdict(list)
    warm: Counter[str] = Counter()
    start = iso_time(since)
    for entry in (
        one for one in logs.recent_entries(workspace.home, logs.TIMES) if one[0] >= start
    ):
        if len(entry) >= 4 and entry[1] == workspace.project_id and entry[3].isdecimal():
            times[entry[2]].append(int(entry[3]))
            warm[entry[2]] += entry[4:] == ["warm"]
    return {
        event_type: {
            "runs": len(ms),
            "warm": warm[event_type],
            "median_ms": statistics.median_low(ms),
            "longest_ms": max(ms),
        }
        for event_type, ms in times.items()
    }
