"""What has happened to skills in one conversation, and so which of them the agent has."""

import sqlite3
import time

from holdover.journal import events
from holdover.journal.threads import Thread
from holdover.packing.tokens import count_tokens
from holdover.skills.model import Skill, bare_key, name_key

LOADED, REQUIRED, DENIED, LOGGED, NOTIFIED = "loaded", "required", "denied", "logged", "notified"
_CALLS_LOOKED_AT = 200
_INVOCATIONS = """
    SELECT iif(action = 'mcp', json_extract(text, '$.name'), substr(text, 1, 200)), kind,
        thread, at, (
            SELECT count(*) FROM events AS earlier
            WHERE thread = own.thread AND kind = 'compaction' AND position <= own.position
        )
    FROM events AS own WHERE seq IN (
        SELECT seq FROM threads CROSS JOIN events ON thread = threads.id
        WHERE action = 'skill' AND action != '' AND status IN ('', 'ok')
        UNION ALL SELECT seq FROM threads CROSS JOIN events ON thread = threads.id
        WHERE action = 'mcp' AND action != '' AND status IN ('', 'ok')
        AND json_extract(data, '$.tool') = 'load_skill'
        AND json_extract(data, '$.server') LIKE '%holdover%'
        AND iif(json_valid(text), json_type(text, '$.name'), '') = 'text'
        UNION ALL SELECT seq FROM threads CROSS JOIN events ON thread = threads.id
        WHERE kind = 'prompt' AND text GLOB '/*'
    ) AND state = 'live' AND NOT copy ORDER BY at"""


def note(thread: Thread, kind: str, name: str) -> None:
    """Record what just happened to a skill."""
    if kind in (LOADED, REQUIRED) and name in noted(thread, kind):  # these are reported twice
        return
    row = (thread.id, thread.context_window, name, kind, time.time())
    thread.db.execute("INSERT INTO skill_events VALUES (?, ?, ?, ?, ?)", row)


def noted(thread: Thread, kind: str, *, ever: bool = False) -> list[str]:
    """The skill of each such event since the last compaction, or `ever` in this conversation."""
    query = "SELECT skill FROM skill_events WHERE thread = ? AND kind = ? AND context_window >= ?"
    rows = thread.db.execute(query, (thread.id, kind, 0 if ever else thread.context_window))
    return [row[0] for row in rows]


def is_loaded(thread: Thread, skill: Skill, *, ever: bool = False) -> bool:
    """Whether the skill's instructions came into this context, by whichever way."""
    if skill.name in noted(thread, LOADED, ever=ever) or _was_pasted(thread, skill, ever):
        return True
    # Hooks miss a file being read, and all that a forked session inherited.
    start = 0 if ever else thread.window_start
    return any(
        call.position >= start
        and call.status == events.OK
        and (call.text == skill.name or skill.file.path in call.paths)
        for action in (events.SKILL, events.READ)
        for call in thread.actions(action, _CALLS_LOOKED_AT)
    )


def invocations(db: sqlite3.Connection, skills: list[Skill]) -> dict[tuple[str, int], list[float]]:
    """By skill and thread: when the agent or the user last called for it in each context window."""
    names = {key(skill.name): skill.name for key in (bare_key, name_key) for skill in skills}
    windows: dict[tuple[str, int], dict[int, float]] = {}
    for text, kind, thread, at, window in db.execute(_INVOCATIONS):
        called = text.split()[0] if kind == events.PROMPT else text
        if name := names.get(name_key(called)) or names.get(name_key(called).rpartition(":")[2]):
            windows.setdefault((name, thread), {})[window] = at
    return {key: list(times.values()) for key, times in windows.items()}


def _was_pasted(thread: Thread, skill: Skill, ever: bool) -> bool:
    query = "SELECT MAX(tokens) FROM injected WHERE thread = ? AND context_window >= ? AND item = ?"
    values = (thread.id, 0 if ever else thread.context_window, skill.item_id("text"))
    tokens = thread.db.execute(query, values).fetchone()[0]
    if not tokens:
        return False
    return bool(tokens > count_tokens(skill.renderings["full"]))  # the packer may have shortened it


def delete_notes(db: sqlite3.Connection, part_of_name: str) -> None:
    """Erase what happened to the skills whose names hold this text."""
    db.execute("DELETE FROM skill_events WHERE instr(skill, ?)", (part_of_name,))
