"""Merging an export's journal into this one."""

from __future__ import annotations

from holdover.exchange.archive import tables
from holdover.exchange.archive.tables import Row, insert
from holdover.exchange.batch import Batch
from holdover.exchange.report import PAUSED, REMOVED
from holdover.journal import events as kinds
from holdover.memory.model import FORGOTTEN


class ThreadMerger:
    """Takes a thread's records in their order: the thread, its events, its details."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.db = batch, batch.database()
        self.thread: int | None = None
        self.session = ""
        self.is_ahead = False  # the export has more of this thread than the store had
        self.numbers: dict[str, int] = {}  # of its events here, by id

    def merge(self, kind: str, fields: Row) -> None:
        """Take one record."""
        if kind == "threads":
            self._begin(fields)
        elif self.thread is None:
            raise ValueError("it belongs to no thread")
        elif kind == "events":
            self._add_event(fields)
        elif self.is_ahead:
            self._replace_details(fields)

    def _begin(self, fields: Row) -> None:
        self.session, name = fields["session"], (fields["session"], fields["agent"])
        query = "SELECT id, updated FROM threads WHERE session = ? AND agent = ?"
        known = self.db.execute(query, name).fetchone()
        self.is_ahead = not known or fields["updated"] > known["updated"]
        if self.is_ahead:
            fields.pop("id", None)
            insert(self.db, "threads", fields, replace=True)
        self.thread = self.db.execute(query, name).fetchone()["id"]
        rows = self.db.execute("SELECT id, seq FROM events WHERE thread = ?", (self.thread,))
        self.numbers = {row["id"]: row["seq"] for row in rows}
        self.batch.report.count("subagents" if fields["agent"] else "sessions", self.is_ahead)

    def _add_event(self, fields: Row) -> None:
        report, name = self.batch.report, fields["id"]
        # Heard first from a hook on one machine and from the transcript on another, it has two ids.
        known = self.db.execute(
            "SELECT seq, state FROM events WHERE seq = ?"
            " UNION ALL SELECT seq, state FROM events WHERE key = ? AND thread = ?",
            (self.numbers.get(name), fields["key"], self.thread),
        ).fetchone()
        if known:
            self.numbers[name] = known["seq"]
            self._update_event(known["seq"], known["state"], fields)
            return
        if fields["state"] != kinds.PURGED and self.batch.pauses(self.session).cover(fields["at"]):
            report.skip(f"event {name}", PAUSED)
            return
        fields |= self._removal(fields)
        insert(self.db, "events", fields | {"seq": None, "thread": self.thread})
        self.numbers[name] = self.db.execute("SELECT max(seq) FROM events").fetchone()[0]
        report.count("events", True)

    def _update_event(self, seq: int, state: str, fields: Row) -> None:
        if state in (kinds.PURGED, FORGOTTEN) and fields["state"] == kinds.LIVE:
            self.batch.report.skip(f"event {fields['id']}", REMOVED)
            return
        self.batch.report.count("events", False)
        if self.is_ahead and state == kinds.LIVE and fields["state"] != kinds.PURGED:
            # Since then a call may have ended, or a prompt been rewound. Expired output stays gone.
            row = tables.stored(self.db, "events", fields) | {"seq": seq}
            self.db.execute(
                "UPDATE events SET state = :state, key = coalesce(key, :key), data = :data,"
                " output = iif(status = '', :output, output), status = :status WHERE seq = :seq",
                row,
            )

    def _removal(self, fields: Row) -> Row:
        """What was removed here under the same id, as in the session that this one forked from."""
        query = (
            "SELECT 1 FROM events WHERE id = ?1 AND state = 'purged'"
            " UNION ALL SELECT purged FROM withheld WHERE id = ?1 ORDER BY 1 DESC"
        )
        marker = self.db.execute(query, (fields["id"],)).fetchone()
        if marker and marker[0]:
            return {"state": kinds.PURGED, "text": "", "data": {}, "output": ""}
        query = "SELECT 1 FROM events WHERE id = ? AND state = ?"
        is_forgotten = marker and self.db.execute(query, (fields["id"], FORGOTTEN)).fetchone()
        return {"state": FORGOTTEN} if is_forgotten else {}

    def _replace_details(self, details: Row) -> None:
        for table in filter(details.__contains__, tables.OF_THREADS):
            self.db.execute(f"DELETE FROM {table} WHERE thread = ?", (self.thread,))
            for row in details[table]:
                if row.get("event") and row["event"] not in self.numbers:
                    continue  # its event was skipped
                event = {"event": self.numbers[row["event"]]} if row.get("event") else {}
                insert(self.db, table, row | event | {"thread": self.thread})
