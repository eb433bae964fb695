"""A conversation as it stood at an earlier event, in a journal that is never saved."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from holdover.journal.events import Event
from holdover.journal.table import insert_rows
from holdover.journal.threads import Thread, load_threads, open_thread
from holdover.store.database import IN_MEMORY, Transaction, connect


@contextmanager
def snapshot(thread: Thread, event: Event) -> Iterator[Thread]:
    """The thread up to one of its events, with what its subagents had done by then."""
    subagents = "session = ? AND agent != '' AND started <= ?"
    family = [] if thread.agent else load_threads(thread.db, subagents, thread.session, event.at)
    with closing(connect(IN_MEMORY)) as db:
        with Transaction(db):
            for one in (*family, thread):
                copy = open_thread(db, one.host, one.session, one.agent)
                copy.update(root=one.root, started=one.started, updated=event.at)
                column, end = ("position", event.position) if one is thread else ("at", event.at)
                query = f"SELECT * FROM events WHERE thread = ? AND {column} < ?"
                insert_rows(db, copy.id, thread.db.execute(query, (one.id, end)).fetchall())
        copy.update(position=event.position)
        yield copy
