"""The pitfalls that are in force, and a pitfall for `show`."""

import sqlite3
import time

from holdover.pitfalls.render import describe
from holdover.pitfalls.table import Pitfall, load_pitfalls
from holdover.search.index import withheld_as
from holdover.store.ids import prefix_range, short
from holdover.store.workspace import Workspace
from holdover.text.dates import DAY, local_time

PITFALL = "pitfall"  # its kind in `show`
_LAPSE_DAYS, _LAPSE_SESSIONS = 30, 30  # both must pass, so that a holiday lapses nothing
_RECENT_FAILURES = 500
_MOST_SHOWN = 20
_RECURRING = """
    SELECT pitfall FROM (SELECT DISTINCT pitfall FROM (
        SELECT pitfall FROM command_failures WHERE at >= ? ORDER BY at DESC LIMIT ?
    )) AS recent WHERE pitfall NOT IN (SELECT id FROM withheld) AND (
        SELECT min(session) != max(session) FROM command_failures WHERE pitfall = recent.pitfall
    )"""


def list_pitfalls(db: sqlite3.Connection) -> list[Pitfall]:
    """Those met in two sessions or more, and neither lapsed nor forgotten; most frequent first."""
    nth_session = db.execute(
        "SELECT updated FROM threads WHERE agent = '' ORDER BY updated DESC LIMIT 1 OFFSET ?",
        (_LAPSE_SESSIONS,),
    ).fetchone()
    since = min(time.time() - _LAPSE_DAYS * DAY, nth_session[0] if nth_session else 0.0)
    ids = [name for (name,) in db.execute(_RECURRING, (since, _RECENT_FAILURES))]
    found = [pitfall for pitfall in load_pitfalls(db, ids) if pitfall.sessions > 1]
    return sorted(found, key=lambda pitfall: (-pitfall.sessions, -pitfall.at))


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The pitfalls whose id starts with the prefix, each with its latest failures."""
    db = workspace.db
    query = "SELECT DISTINCT pitfall FROM command_failures WHERE pitfall BETWEEN ? AND ? LIMIT 10"
    ids = [name for (name,) in db.execute(query, prefix_range(prefix))]
    return [
        {
            "id": pitfall.id,
            "kind": PITFALL,
            "by": "holdover",
            "at": pitfall.at,
            "text": describe(pitfall, 1_000),
            "state": withheld_as(db, pitfall.id) or "live",
            "sessions": pitfall.sessions,
            "failures": [
                f"[{short(one.event)}] {local_time(one.at)} `{one.command}`"
                + f", then [{short(one.cure_event)}]" * bool(one.cure_event)
                for one in pitfall.occurrences[-_MOST_SHOWN:]
            ],
        }
        for pitfall in load_pitfalls(db, ids)
    ]
