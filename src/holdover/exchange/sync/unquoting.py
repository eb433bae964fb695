"""A handoff without the journal's words: what was written for it, and bare facts."""

from __future__ import annotations

import json
import re
import sqlite3

from holdover.continuity.handoffs.records import Record
from holdover.exchange.sync.wire import Fields, is_inside
from holdover.journal.redaction import redact_all

_FACTS = ("timestamp", "current_state", "outcome", "branch", "commit")
_TEXTS = ("topic", "task_summary", "notes")
_LISTS = ("tags", "key_decisions", "done", "blockers", "open_questions", "next_steps")
_RUN = 5  # words in a row that make a quotation
# The call that saved the handoff holds its words too, and is not their source.
_SAID = """
    SELECT text || ' ' || data || ' ' || output FROM events JOIN threads ON threads.id = thread
    WHERE session = ? AND kind != 'injection'
    AND NOT (kind = 'call' AND (text LIKE '%save_handoff%' OR text LIKE '%handoff create%'))"""


def fields_to_send(db: sqlite3.Connection, record: Record, saved: Fields) -> Fields:
    """The fields that may go to the server. `saved` is what the user saw when sharing it."""
    written = {name: saved[name] for name in (*_TEXTS, *_LISTS) if saved.get(name)}
    # A handoff that was read back from its file has the derived words among the saved ones.
    if saved.get("session_id"):
        written = _without_quotations(db, record, written) if record.session else {}
    whole: Fields = record.fields
    fields = {name: whole[name] for name in _FACTS if name in whole}
    fields["files"] = [path for path in whole.get("files", ()) if is_inside(path)]
    if "verification" in whole:
        fields["verification"] = {"status": whole["verification"]["status"]}
    place = ", ".join(fields["files"][:3]) or record.branch or "this project"
    return dict(redact_all({"task_summary": f"Work on {place}"} | fields | written))


def _without_quotations(db: sqlite3.Connection, record: Record, written: Fields) -> Fields:
    said = [row[0] for row in db.execute(_SAID, (record.session,))]
    if not said:  # the journal has gone, and with it the means of telling
        return {}
    journal = f" {' '.join(_words(' '.join([*said, json.dumps(record.derived)])))} "

    def is_written(text: str) -> bool:
        words = _words(re.sub(r"\w*…", " ", text))  # a shortened quotation ends within a word
        runs = (words[at : at + _RUN] for at in range(max(1, len(words) - _RUN + 1)))
        return not any(f" {' '.join(run)} " in journal for run in runs)

    kept: Fields = {n: written[n] for n in _TEXTS if n in written and is_written(written[n])}
    kept |= {name: list(filter(is_written, written.get(name, ()))) for name in _LISTS}
    return {name: value for name, value in kept.items() if value}


def _words(text: str) -> list[str]:
    unescaped = re.sub(r"(?:\\u[0-9a-f]{4})+|\\[nrt]", lambda m: json.loads(f'"{m[0]}"'), text)
    return re.findall(r"\w+", unescaped.casefold())
