"""Sessions written straight into the journal."""

import time
import uuid

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.journal.threads import open_thread
from holdover.lessons.answer import Proposal
from holdover.lessons.messages import latest
from holdover.lessons.quotes import QuoteFinder
from holdover.lessons.save import save_lesson
from holdover.memory.extraction import extract_from_prompts
from holdover.store.database import Transaction


class Past:
    """A session that is written straight into the journal, which is far quicker than hooks."""

    def __init__(self, workspace, days_ago=0):
        self.workspace, self.days_ago = workspace, days_ago
        self.thread = open_thread(workspace.db, "claude-code", str(uuid.uuid4()))

    def user(self, *texts):
        for text in texts:
            self._add(Event(kinds.PROMPT, text))
        extract_from_prompts(self.workspace)
        return self

    def teaches(self, statement, said=None, **fields):
        """The user says something, and a model draws this lesson from it."""
        self._add(Event(kinds.PROMPT, said or statement))
        proposal = Proposal(statement, [said or statement], **fields)
        quotes = QuoteFinder(latest(self.workspace.db, 1)).find(proposal.quotes)
        with Transaction(self.workspace.db):
            self.lesson = save_lesson(self.workspace, proposal, quotes).lesson
        return self

    def agent(self, text):
        return self._add(Event(kinds.ANSWER, text))

    def call(self, action, text, output="", *, failed=False, **data):
        key, status = uuid.uuid4().hex, kinds.FAILED if failed else kinds.OK
        self._add(Event(kinds.CALL, text, key=key, action=action, data=data))
        return self._add(Event(kinds.RESULT, output, key=key, status=status))

    def shell(self, *commands, **options):
        for command in commands:
            self.call(kinds.SHELL, command, **options)
        return self

    def end(self):
        self.thread.update(ended=time.time())

    def _add(self, event):
        event.at, event.key = time.time() - self.days_ago * 86_400, event.key or uuid.uuid4().hex
        with Transaction(self.workspace.db):
            recorder = Recorder(self.thread, Pauses(self.workspace.home, self.workspace.project_id))
            recorder.add(event)
            recorder.finish()
            self.thread.update(position=self.thread.position + 1)
        return self
