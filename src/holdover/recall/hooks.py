"""Recall hooks: offer past decisions at a prompt and before an edit."""

import os

from holdover.hook_context import HookContext, Results
from holdover.journal import marks
from holdover.journal.events import CALL, EDIT, PROMPT
from holdover.journal.threads import Thread
from holdover.recall.recollect import items_of, recollect
from holdover.search.by_file import tied_to
from holdover.search.candidates import Admits
from holdover.search.documents import COMMIT, MEMORY, TURN, project_path
from holdover.search.exchanges import Exchange, exchange_at
from holdover.search.relevance import PromptTerms
from holdover.search.topics import Topic
from holdover.store import settings
from holdover.store.ids import handoff_id

_OPENING_PROMPTS = 3  # a greeting may come before the task
_MOST_MEMORIES = 2
_DOUBTED = "✗"
_RELATED = """
    SELECT session FROM threads WHERE id IN (
        SELECT thread FROM thread_marks WHERE name = :followed AND value = :session
        UNION SELECT thread FROM events INDEXED BY events_by_id WHERE id = :first
    )"""


def recall_for_prompt(ctx: HookContext) -> Results:
    """Offer what a session's task is surely about. Later prompts lean on their own conversation."""
    config, switch = ctx.workspace.config, settings.INJECT_RECOLLECTIONS
    if ctx.event.prompt and switch.of(config):
        thread = ctx.thread
        is_opening = (
            not thread.latest(CALL)
            and not thread.latest(PROMPT, _OPENING_PROMPTS + 1)[_OPENING_PROMPTS:]
        )
        if is_opening or switch.is_set(config):
            yield from recollect(ctx.workspace, ctx.event.prompt, from_elsewhere(thread))


def recall_for_edit(ctx: HookContext) -> Results:
    """Before an edit, offer the memories of the file. Each item is given once in a window."""
    call, workspace, switch = ctx.event.call, ctx.workspace, settings.INJECT_FILE_MEMORIES
    if not call or call.action != EDIT or not switch.of(workspace.config):
        return
    db, root = workspace.db, workspace.root
    paths = [
        found for p in call.paths if (found := project_path(os.path.join(ctx.event.cwd, p), root))
    ]
    if tied := tied_to(db, paths, MEMORY):
        memories = filter(None, (exchange_at(db, number) for number in tied))
        trusted = list(filter(from_elsewhere(ctx.thread), filter(_is_trusted, memories)))
        topics = [Topic([memory]) for memory in trusted[:_MOST_MEMORIES]]
        yield from items_of(workspace, topics, PromptTerms(""))
    if switch.is_set(workspace.config) and (changes := tied_to(db, paths, COMMIT, TURN)):
        request = " ".join(prompt.text for prompt in ctx.thread.latest(PROMPT))
        yield from recollect(workspace, request, from_elsewhere(ctx.thread), changes)


def from_elsewhere(thread: Thread) -> Admits:
    """A test that keeps a conversation from hearing itself, its forks and what it continues."""
    first = "".join(prompt.id for prompt in thread.first(PROMPT))  # a fork's copy has the same id
    values = {"followed": marks.FOLLOWED, "session": thread.session, "first": first}
    own = {thread.session, *(session for (session,) in thread.db.execute(_RELATED, values))}
    resumed = marks.read_mark(thread, marks.RESUMED)

    def admits(exchange: Exchange) -> bool:
        if exchange.kind != TURN:  # a memory stays true, and a compaction may have taken it
            return exchange.session != thread.session or bool(thread.agent or thread.context_window)
        return exchange.session not in own and handoff_id(exchange.session) != resumed

    return admits


def _is_trusted(memory: Exchange) -> bool:
    row = memory.rows[0]
    return bool(row["volunteered"] and row["utility"] >= 0) and not row["marker"].startswith(
        _DOUBTED
    )
