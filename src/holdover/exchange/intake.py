"""Saving what was found in another tool's store: redacted, once, and never as an instruction."""

from __future__ import annotations

import time

from holdover.continuity.handoffs.schema import Handoff
from holdover.continuity.handoffs.storing import store
from holdover.exchange.batch import Batch
from holdover.exchange.finds import Find, Prompt, SkillRecord, Skipped, Statement, Summary
from holdover.exchange.report import PAUSED, REMOVED
from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.recorder import Recorder
from holdover.journal.threads import find_thread, open_thread
from holdover.memory import model
from holdover.memory.drafts import LONGEST, MOST_TAGS, draft
from holdover.memory.model import Memory
from holdover.memory.rows import select, versions
from holdover.memory.writing import add_occurrence, write
from holdover.store.dates import iso_time
from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id

_IMPORTED = "imported"
_STILL_OPEN = 30 * 86_400  # seconds
_MOST_FILES = 20


class Intake:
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
        return bool(versions(self.workspace, memory)[-1]["change"] != _IMPORTED)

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
        if db.execute("SELECT 1 FROM withheld WHERE id = ?", (name,)).fetchone():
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
            # A speaker's name keeps it from being heard, now, as a request to remember something.
            speaker = {"name": f"user, by way of {self.source}"}
            recorder = Recorder(thread, pauses)
            recorder.add(Event(kinds.PROMPT, prompt.text, key=key, at=prompt.at, data=speaker))
            recorder.finish()
            thread.update(position=thread.position + 1, ended=thread.updated)
            self.report.count("prompts", True)

    def _take_skill(self, record: SkillRecord) -> None:
        added = self.batch.database().execute(
            "INSERT OR IGNORE INTO skill_standing (skill, utility, load_mode) VALUES (?, ?, ?)",
            (record.name, record.utility, record.load_mode),
        )
        self.report.count("skill_standing", added.rowcount)
