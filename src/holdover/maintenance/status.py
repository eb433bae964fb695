"""What is stored for a project, and what Holdover has cost it."""

import statistics
from collections import Counter, defaultdict

from holdover.store import logs
from holdover.store.files import size_of
from holdover.store.workspace import Workspace


def status(workspace: Workspace) -> dict[str, object]:
    """The journal's size, the tokens injected, and the time spent in recent hooks."""
    db = workspace.db
    injections = db.execute(
        "SELECT action, count(*), sum(events.tokens) FROM threads CROSS JOIN events"
        " ON thread = threads.id AND kind = 'injection' GROUP BY action"
    )
    return {
        "stored": {
            "sessions": db.execute("SELECT count(*) FROM threads WHERE agent = ''").fetchone()[0],
            "events": db.execute("SELECT count(*) FROM events").fetchone()[0],
            "bytes": size_of(workspace.project_folder),
        },
        "injected": {name: {"times": times, "tokens": n} for name, times, n in injections},
        "hook_times": hook_times(workspace),
    }


def hook_times(workspace: Workspace) -> dict[str, dict[str, int]]:
    """For each event: how often its hook ran lately, how often warm, and for how long."""
    times: dict[str, list[int]] = defaultdict(list)
    warm: Counter[str] = Counter()
    for entry in logs.recent_entries(workspace.home, logs.TIMES):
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
