"""Recall hooks: offer past decisions at a prompt and before an edit."""

import os

from holdover.hook_context import HookContext, Results
from holdover.journal.events import EDIT, PROMPT
from holdover.recall.recollect import NO_DOCUMENTS, ROOM_AT_EDIT, episode_items, recollect
from holdover.search.by_file import tied_to, worth_offering
from holdover.search.dedupe import AlreadyInContext
from holdover.search.documents import project_path
from holdover.search.relevance import QueryTerms
from holdover.store import settings


def recall_for_prompt(ctx: HookContext) -> Results:
    """Offer what the prompt is surely about."""
    prompt, workspace = ctx.event.prompt, ctx.workspace
    if prompt and settings.INJECT_RECOLLECTIONS.of(workspace.config):
        follows_up = len(ctx.thread.latest(PROMPT, 2)) > 1
        row_filter = AlreadyInContext(ctx.thread)
        skip = row_filter.numbers() if follows_up else NO_DOCUMENTS
        yield from recollect(workspace, prompt, row_filter, follows_up=follows_up, skip=skip)


def recall_for_edit(ctx: HookContext) -> Results:
    """Before an edit, offer what is known of the file. Each item is given once in a window."""
    call, workspace = ctx.event.call, ctx.workspace
    if not call or call.action != EDIT or not settings.INJECT_FILE_MEMORIES.of(workspace.config):
        return
    paths = [project_path(os.path.join(ctx.event.cwd, p), workspace.root) for p in call.paths]
    if tied := tied_to(workspace.db, [path for path in paths if path]):
        request = " ".join(prompt.text for prompt in ctx.thread.latest(PROMPT))
        query_terms, row_filter = QueryTerms(request), AlreadyInContext(ctx.thread)
        if episodes := worth_offering(workspace.db, tied, query_terms, row_filter):
            yield from episode_items(workspace, episodes, query_terms, row_filter, ROOM_AT_EDIT)
