"""Importing an export. What is here stays, and what was removed here stays removed."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from holdover.formats.errors import FormatError
from holdover.hosts.transcript_files import parse_record
from holdover.journal import pauses
from holdover.journal.events import MISSHAPEN
from holdover.journal.table import last_seq
from holdover.memory.extraction import EXTRACTED
from holdover.memory.model import PROJECT_SCOPE, USER_SCOPE
from holdover.search.index import read_state, write_state
from holdover.store.database import schema_version
from holdover.store.errors import HoldoverError
from holdover.transfer import tables
from holdover.transfer.lines import numbered_lines
from holdover.transfer.merge import ThreadMerger, merge_handoff, merge_marker, merge_memory
from holdover.transfer.model import Batch
from holdover.transfer.tables import Row, insert

_CURE = "nothing was imported; export it again"


def is_archive(first_record: Row) -> bool:
    """Whether a file that begins with this record is an export."""
    return first_record.get("format") == tables.FORMAT


def import_archive(batch: Batch, file: Path) -> list[tuple[str, pauses.Span]]:
    """Take in every record. Returns the pauses, to be saved once the batch is committed."""
    path, number = str(file), 1
    with closing(numbered_lines(file)) as lines:
        reader = _Reader(batch, _checked_header(path, parse_record(next(lines)[1].encode()) or {}))
        for number, line in lines:
            try:
                reader.read(json.loads(line))
            except (*MISSHAPEN, sqlite3.IntegrityError, sqlite3.ProgrammingError) as error:
                cause = f"the record is damaged ({type(error).__name__}: {error})"
                raise FormatError(path, number, cause, _CURE) from error
    if not reader.is_whole:
        raise FormatError(path, number, "the export is cut short, or lines are missing", _CURE)
    reader.finish()
    return reader.pauses


def _checked_header(path: str, header: Row) -> Row:
    for name, newest in (("version", tables.VERSION), ("schema", schema_version())):
        if not isinstance(header.get(name), int):
            raise FormatError(path, 1, f"it is no header with a whole `{name}`", _CURE)
        if header[name] > newest:
            raise HoldoverError(
                f"{path} was written by a newer Holdover ({name} {header[name]}, this one reads"
                f" up to {newest}); upgrade Holdover"
            )
    return header


class _Reader:
    def __init__(self, batch: Batch, header: Row) -> None:
        self.batch, self.header = batch, header
        self.threads = ThreadMerger(batch)
        self.pauses: list[tuple[str, pauses.Span]] = []
        self.count, self.is_whole = 0, False
        self.db = batch.database()
        self.was_extracted = read_state(self.db, EXTRACTED, 0) >= last_seq(self.db)

    def read(self, record: Any) -> None:
        kind = record["type"]
        self.is_whole = kind == "end" and record["records"] == self.count
        if kind == "end":
            return
        self.count += 1
        scope, fields = record["scope"], dict(record["fields"])
        if scope not in (PROJECT_SCOPE, USER_SCOPE):
            raise ValueError(f"there is no scope {scope!r}")
        if kind in ("threads", "events", "thread_details"):
            self.threads.merge(kind, fields)
        elif kind == "memories":
            merge_memory(self.batch, scope, fields, self.header.get("project"))
        elif kind == "handoffs":
            merge_handoff(self.batch, fields, self.header.get("root"))
        elif kind == "withheld":
            merge_marker(self.batch, scope, fields)
        elif kind == "pauses":
            self._note_pause(fields)
        elif kind in tables.PLAIN:
            self.batch.report.count(kind, insert(self.batch.database(scope), kind, fields))
        else:
            raise ValueError(f"there is no type {kind!r}")

    def finish(self) -> None:
        """What the imported prompts asked to have remembered, or withdrawn, is done already."""
        if self.was_extracted:
            write_state(self.db, EXTRACTED, last_seq(self.db))

    def _note_pause(self, fields: Row) -> None:
        workspace, (kind, _, session) = self.batch.workspace, fields["of"].partition(" ")
        scope = {
            "everywhere": pauses.EVERYWHERE,
            "project": pauses.project_scope(workspace.project_id),
            "session": pauses.session_scope(session),
        }[kind]
        span = pauses.Span(float(fields["since"]), float(fields["until"]), str(fields["cause"]))
        span = pauses.for_another_home(scope, span)
        known = pauses.spans_of(workspace.home, scope)
        is_new = not any(old.since <= span.since and span.until <= old.until for old in known)
        if span.until == pauses.FOREVER:  # it may have been ended here since
            is_new &= all(old.since != span.since for old in known)
        self.batch.report.count("pauses", is_new)
        self.pauses += [(scope, span)] * is_new
