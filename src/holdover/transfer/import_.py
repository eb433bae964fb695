"""Importing a file or folder: detecting its source, and saving its content redacted and once."""

import codecs
import os
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from holdover.feedback.utility import import_standing
from holdover.handoffs.model import store
from holdover.handoffs.schema import Handoff
from holdover.hosts.registry import all_hosts, in_agent_shell
from holdover.hosts.transcript_files import first_records
from holdover.journal import events as kinds
from holdover.journal import pauses
from holdover.journal.events import Event
from holdover.journal.recorder import Recorder
from holdover.journal.threads import find_thread, open_thread
from holdover.memory import model
from holdover.memory.model import Memory
from holdover.memory.table import add_occurrence, history, select, write
from holdover.memory.validate import LONGEST, MOST_TAGS, draft
from holdover.search.index import withheld_as
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time
from holdover.transfer.lines import numbered_lines
from holdover.transfer.model import (
    PAUSED,
    REMOVED,
    Batch,
    Find,
    Prompt,
    Report,
    SkillRecord,
    Skipped,
    Statement,
    Summary,
)
from holdover.transfer.restore_export import import_archive, is_archive
from holdover.transfer.sources import claude_mem, duro, markdown, mcp_memory, ring
from holdover.transfer.sources.sqlite import table_names

ARCHIVE = "holdover"
_KNOWN = (
    "a Holdover export, claude-mem's database, the MCP memory server's file, Claude Code's memory"
    " folder, OpenClaw's notes, Duro's folder or Ring's"
)
_USUAL_PLACES = ("~/.claude-mem/claude-mem.db", "~/.openclaw/workspace", "~/.agent", "~/.ring")

_IMPORTED = "imported"
_STILL_OPEN = 30 * 86_400  # seconds
_MOST_FILES = 20


def import_path(
    workspace: Workspace, path: Path, *, scope: str = model.PROJECT_SCOPE, project_name: str = "",
    dry_run: bool = False,
) -> Report:  # fmt: skip
    """Import a file or a folder, all of it or nothing."""
    pauses.require_recordable(workspace)
    path = path.expanduser().absolute()
    if not path.exists():
        raise HoldoverError(f"{path} does not exist; name {_KNOWN}")
    if not (source := detect(path)):
        raise HoldoverError(f"{path} {_fault_of(path)}")
    if source == ARCHIVE and in_agent_shell() and not dry_run:
        cause = "An export says which words are the user's, so only they can import one"
        raise HoldoverError(f"{cause}; they can run this in a terminal")
    spans = []
    with Batch(workspace, Report(source), dry_run=dry_run) as batch:
        if source == ARCHIVE:
            spans = import_archive(batch, path)
        else:
            intake = _Intake(batch, scope)
            for find in _finds(source, path, Path(workspace.root), project_name):
                intake.take(find)
    for pause_scope, span in () if dry_run else spans:
        pauses.add_span(workspace.home, pause_scope, span)
    return batch.report


def detect(path: Path) -> str:
    """The name of the source that a file or folder is, or ''."""
    if path.is_dir():
        return _detect_folder(path)
    if not path.is_file():
        return ""
    if tables := table_names(path):
        return next((source.NAME for source in (claude_mem, ring) if tables & source.TABLES), "")
    if path.suffix.lower() in markdown.ENDINGS:
        return markdown.source_of(path)
    records = list(first_records(str(path), 50))
    if records and is_archive(records[0]):
        return ARCHIVE
    if any(map(mcp_memory.is_record, records)):
        return mcp_memory.NAME
    return duro.NAME if duro.is_file(path) else ""


def usual_sources(workspace: Workspace) -> dict[str, str]:
    """The paths at which other tools keep their stores by default, each with its source's name."""
    places = [Path(place).expanduser() for place in _USUAL_PLACES] + [Path(workspace.root, ".ring")]
    loaded = (Path(file) for host in all_hosts() for file in host.loaded_files(workspace.root))
    places += [file.parent for file in loaded if file.name == "MEMORY.md"]
    return {os.fspath(place): source for place in places if (source := detect(place))}


class _Intake:
    """Takes one source's finds into a batch. Memories go into `scope`."""

    def __init__(self, batch: Batch, scope: str) -> None:
        self.batch, self.scope = batch, scope
        self.workspace, self.report = batch.workspace, batch.report
        self.source = batch.report.source

    def take(self, find: Find) -> None:
        """Save a find, or report why not."""
        try:
            if isinstance(find, Skipped):
                self.report.skip(find.where, find.reason)
            elif isinstance(find, SkillRecord):
                self._take_skill(find)
            elif find.at and self.batch.pauses("").cover(find.at):
                self.report.skip(find.where, PAUSED)
            elif isinstance(find, Statement):
                self._take_statement(find)
            elif isinstance(find, Summary):
                self._take_summary(find)
            else:
                self._take_prompt(find)
        except HoldoverError as error:
            self.report.skip(find.where, str(error).partition(";")[0].replace("The memory", "it"))

    def _take_statement(self, statement: Statement) -> None:
        self.batch.database(self.scope)
        memory = self._drafted(statement)
        known = select(self.workspace, "id = ?", memory.id)
        twins = select(self.workspace, "fingerprint = ? AND state = 'live'", memory.fingerprint)
        if any(self.scope in (model.PROJECT_SCOPE, twin.scope) for twin in twins):
            self.report.count("memories", False)
        elif memory.fingerprint in self.batch.removed_wordings or any(
            map(self._was_changed, known)
        ):
            self.report.skip(statement.where, REMOVED)
        else:
            memory.version = known[0].version if known else ""
            write(self.workspace, memory, _IMPORTED, model.AGENT)
            add_occurrence(self.workspace, memory, memory)
            self.report.count("memories", True)

    def _was_changed(self, memory: Memory) -> bool:
        return history(self.workspace, memory)[-1].change != _IMPORTED

    def _drafted(self, statement: Statement) -> Memory:
        at = min(statement.at or statement.modified or time.time(), time.time())
        tags = [self.source, *(tag[:100] for tag in statement.tags)][:MOST_TAGS]
        memory = draft(
            self.workspace, statement.content, model.AGENT, type=statement.type, scope=self.scope,
            context=statement.context[:LONGEST], tags=tags, files=statement.files[:_MOST_FILES],
            as_of=at,
        )  # fmt: skip
        if memory.type == model.OPEN_THREAD and at < time.time() - _STILL_OPEN:
            memory.type = model.CODEBASE_PATTERN  # it would greet every session as open work
        owner = self.workspace.project_id if self.scope == model.PROJECT_SCOPE else ""
        memory.id = stable_id(_IMPORTED, self.source, owner, statement.key or memory.fingerprint)
        memory.at = at
        status = model.PARTIALLY_VERIFIED if statement.was_checked else model.UNVERIFIED
        grounds = ("assumption", f"Imported from {self.source}")
        memory.verification = model.verification(status, [grounds])
        return memory

    def _take_summary(self, summary: Summary) -> None:
        db, name = self.batch.database(), stable_id(_IMPORTED, self.source, summary.key)
        if withheld_as(db, name):
            self.report.skip(summary.where, REMOVED)
            return
        is_new = not db.execute("SELECT 1 FROM handoffs WHERE id = ?", (name,)).fetchone()
        self.report.count("handoffs", is_new)
        if is_new:
            at = min(summary.at or time.time(), time.time())
            fields = summary.fields | {"id": name, "timestamp": iso_time(at), "tags": [self.source]}
            saved = Handoff.model_validate(fields | {"instructions": []}).fields()
            store(db, name, saved=saved, saved_at=at, at=at, root=self.workspace.root)

    def _take_prompt(self, prompt: Prompt) -> None:
        db, pauses = self.batch.database(), self.batch.pauses(prompt.session)
        if find_thread(db, prompt.session):
            self.report.skip(prompt.where, "its session is in the journal already")
            return
        # A name of its own leaves the session's free, should its transcript turn up.
        thread = open_thread(db, self.source, f"{self.source}:{prompt.session}")
        key = f"{thread.session} {prompt.key}"
        if db.execute("SELECT 1 FROM events WHERE key = ?", (stable_id(key),)).fetchone():
            self.report.count("prompts", False)
        elif pauses.cover(prompt.at) or self.batch.pauses(thread.session).cover(prompt.at):
            self.report.skip(prompt.where, PAUSED)
        else:
            # A speaker's name keeps it from being taken, now, as a request to remember something.
            speaker = {"name": f"user, by way of {self.source}"}
            recorder = Recorder(thread, pauses)
            recorder.add(Event(kinds.PROMPT, prompt.text, key=key, at=prompt.at, data=speaker))
            recorder.finish()
            thread.update(position=thread.position + 1, ended=thread.updated)
            self.report.count("prompts", True)

    def _take_skill(self, skill: SkillRecord) -> None:
        added = import_standing(self.batch.database(), skill.name, skill.utility, skill.load_mode)
        self.report.count("skill_standing", added)


def _fault_of(path: Path) -> str:
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(2)
        if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # as PowerShell's `>` writes
            return "is UTF-16; save it as UTF-8"
        if start in (b"\x1f\x8b", b"PK"):
            return "is compressed; unpack it first"
        if not start:
            return f"is empty; name {_KNOWN}"
        if path.suffix == ".json":
            deque(numbered_lines(path), 0)  # refuses another encoding
    elif not path.is_dir():
        return "is a pipe or a device; save its content as a file first"
    return f"holds nothing that can be imported; name {_KNOWN}"


def _detect_folder(folder: Path) -> str:
    if (folder / claude_mem.FILE).is_file():
        return claude_mem.NAME
    if duro.files_in(folder):
        return duro.NAME
    if ring.folder_in(folder):
        return ring.NAME
    return markdown.source_of(folder) if markdown.files_in(folder) else ""


def _finds(source: str, path: Path, root: Path, project_name: str) -> Iterator[Find]:
    if source == claude_mem.NAME:
        return claude_mem.read(path, project_name or claude_mem.project_name(root))
    if source == ring.NAME:
        return ring.read(path, root)
    return {mcp_memory.NAME: mcp_memory.read, duro.NAME: duro.read}.get(source, markdown.read)(path)
