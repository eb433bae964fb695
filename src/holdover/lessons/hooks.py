"""Hook handlers that deliver lessons, announce new ones and start learning in the background."""

import time

from holdover.hook_context import HookContext, Notice, Results
from holdover.journal.events import PROMPT, SHELL
from holdover.lessons.messages import has_unstudied
from holdover.lessons.render import items_of, opening, triggered
from holdover.lessons.store import lessons_in_force, live_lessons, triggers_of
from holdover.lessons.trigger_filter import may_trigger, save_filter
from holdover.lessons.usage import load_usage
from holdover.memory.model import Memory
from holdover.memory.novelty import NoveltyFilter
from holdover.search.documents import project_path
from holdover.search.index import read_state, write_state
from holdover.store import settings
from holdover.store.detached import start_detached
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted

UNANNOUNCED = "new lessons"  # in `index_state`: how many the user has not been told of
IDLE = 3600  # seconds after which a session that was never ended is studied
_RECENT_SESSIONS = 30
_LONGEST_READ = 2_000  # characters of a prompt or a command


def offer_lessons(ctx: HookContext) -> Results:
    """Offer the lessons that always apply, and in a restore those for the last prompts."""
    if not settings.INJECT_LESSONS.of(ctx.workspace.config):
        return
    if not (lessons := lessons_in_force(ctx.workspace)):
        return
    lessons = NoveltyFilter(ctx)(lessons)
    chosen = opening(lessons)
    if ctx.restoring:
        request = " ".join(message.text for message in ctx.thread.latest(PROMPT, 2))
        rest = [lesson for lesson in lessons if lesson not in chosen]
        chosen += triggered(rest, request[:_LONGEST_READ])
    yield from items_of(chosen)


def offer_for_prompt(ctx: HookContext) -> Results:
    """Offer the lessons that the prompt calls for."""
    if ctx.event.prompt and settings.INJECT_LESSONS.of(ctx.workspace.config):
        lessons = live_lessons(ctx.workspace)
        save_filter(ctx.workspace, lessons)  # an import or an undo may have changed them
        yield from _offer_triggered(ctx, lessons, ctx.event.prompt)


def offer_for_call(ctx: HookContext) -> Results:
    """Offer the lessons that a command, or a file that is about to be edited, calls for."""
    call, root = ctx.event.call, ctx.workspace.root
    if call and settings.INJECT_LESSONS.of(ctx.workspace.config):
        paths = " ".join(project_path(path, root) or "" for path in call.paths)
        # The project's own path says nothing, and a here-document is not the command.
        text = call.text.partition("<<")[0].replace(root, "") if call.action == SHELL else paths
        if may_trigger(ctx.workspace, text[:_LONGEST_READ]):
            lessons = list(filter(triggers_of, live_lessons(ctx.workspace)))
            yield from _offer_triggered(ctx, lessons, text)


def announce_lessons(ctx: HookContext) -> Results:
    """Tell the user, once, that there are new lessons."""
    if count := read_state(ctx.workspace.db, UNANNOUNCED, 0):
        write_state(ctx.workspace.db, UNANNOUNCED, 0)
        lessons = counted(count, "new lesson")
        yield Notice(f"Holdover learned {lessons} from your messages. See `holdover lessons`.")


def start_learning(ctx: HookContext) -> None:
    """Start learning in a process of its own, if the user has agreed and there is work for it."""
    if not (ctx.is_preview or ctx.event.agent) and is_due(ctx.workspace):
        start_detached(ctx.workspace, "learn", "--background")


def is_due(workspace: Workspace) -> bool:
    """Whether learning should run by itself now."""
    return (
        settings.LEARN_AUTOMATIC.of(workspace.config)
        and load_usage(workspace.home).paused_until <= time.time()
        and has_unstudied(workspace.db, time.time() - IDLE, _RECENT_SESSIONS)
    )


def _offer_triggered(ctx: HookContext, lessons: list[Memory], text: str) -> Results:
    unknown = [lesson for lesson in lessons if lesson.id not in ctx.in_context]
    if chosen := triggered(unknown, text[:_LONGEST_READ]):
        yield from items_of(NoveltyFilter(ctx)(chosen))
