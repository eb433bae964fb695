"""Reading a transcript into the journal incrementally, from a saved cursor.

A half-written last line waits for its end, and a replaced file is read again without duplicates. A
backlog is read as far as time allows: its end, then the user's messages, then the rest.
"""

import json
import os
import time
from math import inf
from typing import Any, BinaryIO

from holdover.hosts.base import Host, Transcript
from holdover.hosts.speaker import attribute
from holdover.hosts.transcript_files import LONGEST_LINE, open_transcript, parse_record, read_lines
from holdover.journal.events import MISSHAPEN, Event, storable_count
from holdover.journal.log import log
from holdover.journal.pauses import Pauses, exclusion_fault
from holdover.journal.recorder import Recorder
from holdover.journal.threads import Thread, open_thread
from holdover.store.database import Transaction
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

_ANCHOR = 400  # bytes
_BATCH = 500_000  # bytes a transaction, so that other writers are never kept waiting for long
_BACKLOG = 2_000_000  # bytes beyond which a reader with a deadline takes the newest part first
_LONGEST_WAIT = 3_000_000  # bytes between a call and its result


class Cursor:
    """Everything before `offset` is read, but for the `gaps` that were put off."""

    def __init__(self, saved: str) -> None:
        values = json.loads(saved)
        self.offset: int = values.get("offset", 0)
        self.base: int = values.get("base", 0)  # the position of the file's first byte
        self.anchor: str = values.get("anchor", "")  # a hash of the bytes before the offset
        self.gaps: list[list[int]] = values.get("gaps", [])  # start, end, skimmed up to
        self.state: dict[str, Any] = values.get("state", {})  # the host's own

    def saved(self) -> str:
        """As `threads.cursor` holds it."""
        place = {"offset": self.offset, "base": self.base, "anchor": self.anchor}
        return json.dumps(place | {"gaps": self.gaps, "state": self.state})

    def is_at_end(self, file: BinaryIO) -> bool:
        """Whether there is nothing to read."""
        size = os.fstat(file.fileno()).st_size
        return size == self.offset and not self.gaps and self.anchor == _anchor(file, size)

    def check(self, file: BinaryIO, position: int) -> None:
        """Start again, after all that is known, if the file was truncated or replaced."""
        if self.anchor != _anchor(file, self.offset):
            self.offset, self.base, self.anchor, self.gaps, self.state = 0, position, "", [], {}

    def move(self, file: BinaryIO, offset: int) -> None:
        """Note that the file is read up to here."""
        self.offset, self.anchor = offset, _anchor(file, offset)

    def skip_to(self, file: BinaryIO, offset: int) -> None:
        """Put off the lines that begin before this offset, but never the file's last line."""
        file.seek(offset)
        start = offset + len(file.readline())
        if not file.read(1):
            start = _line_start(file, self.offset, offset)
        if start > self.offset:
            self.gaps.append([self.offset, start, self.offset])
            self.move(file, start)
            self.state = {}

    def take_from_gap(self, file: BinaryIO, size: int) -> tuple[int, int]:
        """Remove whole lines of about this size from the newest gap, and return their span."""
        gap = self.gaps[-1]
        end = gap[1]
        gap[1] = start = _line_start(file, gap[0], end - size)
        if start == gap[0]:
            self.gaps.pop()
        return start, end


def read_transcript(workspace: Workspace, host: Host, transcript: Transcript) -> Thread:
    """Bring a past conversation into the journal, whole."""
    thread = thread_of(workspace, host, transcript)
    catch_up(workspace, host, thread)
    return thread


def thread_of(workspace: Workspace, host: Host, transcript: Transcript) -> Thread:
    """The thread into which a transcript is read."""
    thread = open_thread(workspace.db, host.name, transcript.session, transcript.agent)
    thread.update(transcript=transcript.path, root=thread.root or transcript.folder)
    return thread


def catch_up(workspace: Workspace, host: Host, thread: Thread, seconds: float = inf) -> int:
    """Read what is new for about this long, and return how many records had to be skipped.

    Progress is saved with each batch. With a deadline the order is: the end of the file, the
    user's words in the rest, and then the rest, newest first.
    """
    if exclusion_fault(workspace.config):
        return 0
    reader = _Reader(workspace, host, thread, time.monotonic() + seconds)
    if reader.read_whole() or not os.path.isfile(thread.transcript):
        return reader.all_skipped
    with open_transcript(thread.transcript) as file:
        if not Cursor(thread.cursor).is_at_end(file):
            while reader.read_batch(file) and time.monotonic() < reader.deadline:
                pass
    return reader.all_skipped


class _Reader:
    def __init__(self, workspace: Workspace, host: Host, thread: Thread, deadline: float) -> None:
        self.home, self.host, self.thread, self.deadline = workspace.home, host, thread, deadline
        self.pauses = Pauses(workspace.home, workspace.project_id, thread.session)
        self.recorder = Recorder(thread, self.pauses)
        self.cursor = Cursor(thread.cursor)
        self.compactions = self.skipped = self.all_skipped = 0
        self.last_time = 0.0
        self.unsaved: dict[str, Any] = {}  # the part of the host's state that may hold raw text

    def read_whole(self) -> bool:
        """Read a transcript that is not JSON Lines; False if it is."""
        self.cursor.state["agent"] = self.thread.agent
        events = self.host.read_whole(self.thread.transcript, self.cursor.state)
        if events is None:
            return False
        with Transaction(self.thread.db):
            position = self.thread.position
            for event in events:
                self._add(event, position := position + 1)
                if time.monotonic() > self.deadline:
                    break
            self.compactions = self.recorder.compactions
            self._save(position + 1)
        self._log_skipped()
        return True

    def read_batch(self, file: BinaryIO) -> bool:
        """Read and save one batch; False if nothing is left."""
        with Transaction(self.thread.db):
            self.thread.reload()  # a parallel hook may have read on
            self.cursor = cursor = Cursor(self.thread.cursor)
            cursor.check(file, self.thread.position)
            size = os.fstat(file.fileno()).st_size
            if self.deadline != inf and size - cursor.offset > _BACKLOG:
                cursor.skip_to(file, size - _BACKLOG // 2)
            more = self._read_end(file) or self._skim_gap(file) or self._fill_gap(file)
            self._save(cursor.base + cursor.offset)
        self._log_skipped()
        return more

    def _log_skipped(self) -> None:
        if self.skipped:
            limit = f"{LONGEST_LINE // 1_000_000} MB"
            what = f"{self.skipped} records that are damaged or over {limit}"
            log(self.home, "note", f"Skipped {what} in {self.thread.transcript}")
            self.all_skipped, self.skipped = self.all_skipped + self.skipped, 0

    def _read_end(self, file: BinaryIO) -> bool:
        start, known = self.cursor.offset, self.recorder.compactions
        self.cursor.move(file, self._read(file, start, start + _BATCH, self.cursor.state))
        self.compactions += self.recorder.compactions - known
        return self.cursor.offset > start

    def _skim_gap(self, file: BinaryIO) -> bool:
        for gap in self.cursor.gaps:
            _, end, skimmed = gap
            if skimmed < end:
                stop = min(end, skimmed + 20 * _BATCH)
                gap[2] = max(stop, self._read(file, skimmed, stop, {}, words_only=True))
                return True
        return False

    def _fill_gap(self, file: BinaryIO) -> bool:
        if not self.cursor.gaps:
            return False
        start, end = self.cursor.take_from_gap(file, _BATCH)
        state: dict[str, Any] = {}
        self.recorder.open_calls.clear()
        reached = self._read(file, start, end, state)
        # What follows was read first, when the results in it had no call to complete.
        waiting, limit = set(self.recorder.open_calls), min(end + _LONGEST_WAIT, self.cursor.offset)
        while waiting & self.recorder.open_calls and reached < limit:
            previous, reached = reached, self._read(file, reached, reached + 1, state)
            if reached == previous:
                break
        return True

    def _read(
        self, file: BinaryIO, start: int, stop: int, state: dict[str, Any], words_only: bool = False
    ) -> int:
        """Record the lines that begin before `stop`, and return where the last one ends."""
        state["agent"], reached = self.thread.agent, start
        state["unsaved"] = self.unsaved if state is self.cursor.state else state.get("unsaved", {})
        for offset, reached, line in read_lines(file, start):
            if line is None:
                self.skipped += 1
            elif not line.isspace() and (not words_only or self.host.may_hold_prompt(line)):
                self._record(line, self.cursor.base + offset, state)
            if reached >= stop:
                break
        return reached

    def _record(self, line: bytes, position: int, state: dict[str, Any]) -> None:
        record = parse_record(line)
        try:
            events = None if record is None else list(self.host.read(record, state))
        except MISSHAPEN:
            events = None  # a known type in a shape that we do not know
        self.skipped += events is None
        for number, event in enumerate(events or ()):
            event.at = self.last_time = event.at or self.last_time
            self._add(event, position + number)

    def _add(self, event: Event, position: int) -> None:
        try:
            for part in attribute(event):
                self.recorder.add(part, position)
        except MISSHAPEN as error:  # it would fail at every hook, and hold up all that follows it
            where = f"{event.kind} at {position} in {self.thread.transcript}"
            log(self.home, "error", f"Skipped the {where}: {error!r:.200}")

    def _save(self, position: int) -> None:
        state = self.cursor.state
        state.pop("unsaved", None)
        self.skipped += state.pop("skipped", 0)
        self.recorder.finish()
        self.thread.update(
            cursor=self.cursor.saved(),
            position=max(position, self.thread.position),
            tokens=storable_count(state.pop("tokens", self.thread.tokens)),
            branch=state.pop("branch", self.thread.branch),
        )
        # Noted here, since whoever reads it first need not be a hook.
        if self.compactions and not self.host.announces_compaction:
            self.thread.begin_window()
        self.compactions = 0


def _anchor(file: BinaryIO, offset: int) -> str:
    start = file.seek(max(0, offset - _ANCHOR))
    return stable_id(file.read(offset - start)) if offset else ""


def _line_start(file: BinaryIO, lowest: int, offset: int) -> int:
    """Where the line that holds this offset begins."""
    while offset > lowest:
        start = file.seek(max(lowest, offset - 65_536))
        found = file.read(offset - start).rfind(b"\n")
        if found >= 0:
            return start + found + 1
        offset = start
    return lowest
