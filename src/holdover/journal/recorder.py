"""Recording new events in the journal: redacted, in order, and never twice."""

import json
import sqlite3
import time

from holdover.journal import events as kinds
from holdover.journal import table
from holdover.journal.events import Event, storable_count
from holdover.journal.pauses import Pauses
from holdover.journal.redaction import redact_all, redact_bounded
from holdover.journal.threads import Thread
from holdover.journal.tool_calls import complete_call, prepare_call
from holdover.store.ids import stable_id
from holdover.text.rules import gives_or_lifts_instruction

_REWIND_REACH = 300  # prompts
_SPOKEN = (kinds.PROMPT, kinds.TASK, kinds.ANSWER)


class Recorder:
    """Adds events to one thread. Use it inside a transaction, and call `finish` at the end."""

    def __init__(self, thread: Thread, pauses: Pauses) -> None:
        self.thread, self.db, self.pauses = thread, thread.db, pauses
        self.earliest, self.latest = thread.started, thread.updated
        self.compactions = 0
        self._followed: set[str] | None = None
        self.open_calls: set[str] = set()  # the keys of those added that have no result yet

    def add(self, event: Event, position: int | None = None) -> None:
        """Record an event at its position in the transcript, or else after all the others."""
        event.at = event.at or time.time()
        # A host's record can hold anything, and one that SQLite refused would hold up all the rest.
        event.key, event.tokens = str(event.key or ""), storable_count(event.tokens)
        event.position = self.thread.position if position is None else position
        if self.pauses.cover(event.at):
            return
        if event.kind in kinds.NOT_TYPED or (event.action == kinds.PLAN and event.status):
            self.disown(event)
        if event.kind == kinds.NOTICE:
            if event.text.startswith("[Request interrupted"):
                self._mark_interrupted(event)
            return
        if event.kind == kinds.CALL and not event.status:
            self.open_calls.add(event.key)
        if event.kind == kinds.RESULT:
            self.open_calls.discard(event.key)
            self._complete_call(event)
        elif event.kind == kinds.REWIND:
            self._rewind_to_key(event) if event.key else self._rewind_to_sibling(event)
        elif self._prepare(event):
            self._add_with_key(event) if event.key else self._add_without_key(event)

    def disown(self, event: Event) -> None:
        """If a transcript's event was taken for the person's words, give it its true kind."""
        if not event.key:
            return
        key = stable_id(event.key)
        query = "SELECT * FROM events WHERE key = ? AND thread = ?"
        said = Event(kinds.PROMPT, redact_bounded(event.text).strip())
        row = self.db.execute(query, (key, self.thread.id)).fetchone() or self._awaiting_key(said)
        if row and row["kind"] == kinds.PROMPT:
            kind = kinds.NOTICE if event.kind == kinds.REPORT and not event.text else event.kind
            columns = {"kind": kind, "action": event.action, "status": event.status}
            table.update(self.db, row["seq"], key=key, **columns)

    def finish(self) -> None:
        """Save when the thread began and was last active."""
        self.thread.update(started=self.earliest, updated=self.latest)

    def _mark_interrupted(self, notice: Event) -> None:
        """Note that the agent's last words were not its reply."""
        said = self.thread.latest(kinds.PROMPT, before=notice.position)
        for answer in self.thread.latest(kinds.ANSWER, before=notice.position):
            if all(prompt.position < answer.position for prompt in said):
                data = json.dumps(answer.data | {"interrupted": True})
                table.update(self.db, answer.seq, data=data)

    def _prepare(self, event: Event) -> bool:
        """Make an event fit to store; False if nothing of it is left."""
        if event.kind == kinds.CALL:
            prepare_call(event)
        elif event.kind == kinds.SUMMARY and self.pauses.touch(self.earliest, event.at):
            return False  # it retells what was said during the pause
        event.text, event.data = redact_bounded(event.text).strip(), redact_all(event.data)
        if event.kind == kinds.PROMPT and gives_or_lifts_instruction(event.text):
            event.action = kinds.DIRECTIVE
        return bool(event.text) or event.kind in (kinds.CALL, kinds.COMPACTION)

    def _add_with_key(self, event: Event) -> None:
        event.id = event.key = stable_id(event.key)
        twins = self.db.execute("SELECT * FROM events WHERE key = ?", (event.key,)).fetchall()
        own = next((row for row in twins if row["thread"] == self.thread.id), None)
        if not own:
            if event.kind == kinds.PROMPT and "after" in event.data and self._may_fork(event):
                self._rewind_to_sibling(event)
            own = self._awaiting_key(event) if event.kind in _SPOKEN else None
        if own:
            self._refresh(own, event)
            return
        for original in twins:  # a forked session begins with a copy of its parent
            if original["state"] == kinds.PURGED:
                event.text, event.data, event.state = "", {}, kinds.PURGED
            if original["text"] == event.text:
                event.id, event.copy = original["id"], True
                if event.kind == kinds.COMPACTION:
                    # Its transcript may begin at the parent's last compaction; its state does not.
                    parent, cut = original["thread"], original["position"]
                    table.copy_to_fork(self.db, parent, self.thread.id, cut)
        self._insert(event)

    def _add_without_key(self, event: Event) -> None:
        last = self.thread.latest(event.kind)
        if event.kind == kinds.PROMPT:  # it may be a scheduled one
            last = sorted(last + self.thread.latest(kinds.TASK), key=lambda one: -one.position)
        if last and last[0].key and _same_words(last[0].text, event):
            other = kinds.PROMPT if event.kind == kinds.ANSWER else kinds.ANSWER
            since = self.thread.latest(other) + self.thread.latest(kinds.CALL)
            if all(later.position < last[0].position for later in since):
                event.id = last[0].id  # the transcript was quicker than the hook
                return
        event.id = _payload_id(self.thread, event, repr(event.at))
        if not self.db.execute("SELECT 1 FROM events WHERE id = ?", (event.id,)).fetchone():
            self._insert(event)

    def _awaiting_key(self, event: Event) -> sqlite3.Row | None:
        """The same words, taken earlier from a hook's payload."""
        rows = self.db.execute(
            "SELECT * FROM events INDEXED BY events_by_key"
            " WHERE key IS NULL AND thread = ? AND kind = ? ORDER BY seq DESC LIMIT 20",
            (self.thread.id, event.kind),
        ).fetchall()
        fingerprint = _payload_id(self.thread, event, "")[-6:]
        return next((row for row in reversed(rows) if row["id"].endswith(fingerprint)), None)

    def _refresh(self, row: sqlite3.Row, event: Event) -> None:
        event.seq, event.id = row["seq"], row["id"]
        at = min(event.at, row["at"])
        table.update(
            self.db, event.seq, key=event.key, position=event.position, tokens=event.tokens, at=at
        )
        self.earliest = min(self.earliest, event.at)
        if row["state"] == kinds.PURGED:
            return
        if event.text != row["text"]:
            table.update(self.db, event.seq, text=event.text)
        table.update(self.db, event.seq, data=json.dumps(json.loads(row["data"]) | event.data))

    def _insert(self, event: Event) -> None:
        table.insert(self.db, self.thread.id, event)
        self.earliest, self.latest = min(self.earliest, event.at), max(self.latest, event.at)
        self.compactions += event.kind == kinds.COMPACTION

    def _complete_call(self, result: Event) -> None:
        named = "key = ? AND thread = ? AND state != 'purged' LIMIT 1"
        for call in table.load_events(self.db, named, stable_id(result.key), self.thread.id):
            # A background call has a result when it starts, and others once it has ended.
            is_late = "background" in call.data and result.data.get("background") is False
            if call.status and not is_late:
                continue
            if "background" in call.data and result.status in (kinds.FAILED, kinds.REFUSED):
                result.data.setdefault("background", False)  # it never started
            complete_call(call, result)
            data = json.dumps(call.data)
            table.update(self.db, call.seq, status=call.status, output=call.output, data=data)

    def _may_fork(self, prompt: Event) -> bool:
        """Whether another prompt may follow the same record. Spares a long reading the search."""
        if self._followed is None:
            rows = self.db.execute(
                "SELECT json_extract(data, '$.after') FROM events WHERE thread = ? AND kind = ?"
                " ORDER BY position DESC LIMIT ?",
                (self.thread.id, kinds.PROMPT, _REWIND_REACH),
            )
            self._followed = {str(after) for (after,) in rows}
        after = str(prompt.data["after"])
        is_known = after in self._followed
        self._followed.add(after)
        return is_known

    def _rewind_to_sibling(self, event: Event) -> None:
        """Two prompts that follow the same record are a fork in the road: the first is undone."""
        after = f'"after": {json.dumps(event.data.get("after"))}'
        found = self.db.execute(
            "SELECT min(position) FROM (SELECT position, data FROM events"
            " WHERE thread = ? AND kind = ? AND position < ? ORDER BY position DESC LIMIT ?)"
            " WHERE instr(data, ?)",
            (self.thread.id, kinds.PROMPT, event.position, _REWIND_REACH, after),
        )
        self._undo(found.fetchone()[0], event.position)

    def _rewind_to_key(self, event: Event) -> None:
        query = "SELECT min(position) FROM events WHERE key = ? AND thread = ?"
        found = self.db.execute(query, (stable_id(event.key), self.thread.id))
        self._undo(found.fetchone()[0], event.position)

    def _undo(self, start: int | None, end: int) -> None:
        if start is not None:
            table.rewind(self.db, self.thread.id, start, end)


def _same_words(stored: str, event: Event) -> bool:
    # A payload joins the blocks of an answer that the transcript keeps apart.
    return event.text.endswith(stored) if event.kind == kinds.ANSWER else event.text == stored


def _payload_id(thread: Thread, event: Event, occurrence: str) -> str:
    """Its end depends on the words alone, so it finds its transcript record even when purged."""
    words = stable_id(thread.session, " ".join(event.text.split()))
    return stable_id(words, thread.agent, occurrence)[:7] + words[:6]
