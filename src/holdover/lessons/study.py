"""Studying messages: handing batches to a model, and checking and saving what it answers."""

import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from filelock import FileLock, Timeout

from holdover.lessons import messages, usage
from holdover.lessons.answer import MalformedAnswerError, Proposal, read_answer
from holdover.lessons.hooks import UNANNOUNCED
from holdover.lessons.models import Model
from holdover.lessons.prompt import Batch, batch_of, split
from holdover.lessons.quotes import QuoteFinder
from holdover.lessons.review import find_lesson
from holdover.lessons.save import Outcome, SavedLesson, save_lesson
from holdover.lessons.store import live_lessons
from holdover.lessons.trigger_filter import save_filter
from holdover.memory import model as memory_model
from holdover.memory.save import Saved
from holdover.packing.tokens import count_tokens
from holdover.search.index import read_state, write_state
from holdover.store import settings
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.files import make_private_folder
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted

_HANDED_OUT = "lesson batch"  # in `index_state`: the messages that a session's agent was given
_AGENT_BATCH, _AGENT_PROMPT = 6_000, 29_000  # tokens and characters, to fit one MCP result
_MOST_REFUSALS = 2  # in one run
_QUOTABLE = 50  # of the latest messages


@dataclass
class Report:
    """What a run has done so far."""

    messages: int = 0
    tokens: int = 0
    saved: list[SavedLesson] = field(default_factory=list)

    @property
    def counts(self) -> Counter[Outcome]:
        """How many proposals had each outcome."""
        return Counter(one.outcome for one in self.saved)

    def __str__(self) -> str:
        counts = self.counts
        new = counted(counts[Outcome.NEW], "new lesson")
        return (
            f"Studied {counted(self.messages, 'message')}: {new}, "
            f"{counts[Outcome.REPEATED]} said again, {counts[Outcome.UNSUPPORTED]} without a "
            f"typed quote, {counts[Outcome.UNWANTED]} rejected or overturned before."
        )


def waiting(
    workspace: Workspace, idle_before: float = inf, most_tokens: int = sys.maxsize
) -> list[list[messages.Message]]:
    """The messages that are still to be studied, in batches."""
    size = min(settings.LEARN_BATCH_TOKENS.of(workspace.config), most_tokens)
    return split(messages.unstudied(workspace.db, idle_before), size)


def study(
    workspace: Workspace,
    model: Model,
    report: Report,
    *,
    idle_before: float = inf,
    most_tokens: int = sys.maxsize,
    may_send: Callable[[Batch, int], bool] = lambda batch, left: True,
) -> None:
    """Study batch after batch while `may_send` agrees. Each one is saved whole or not at all."""
    path = Path(workspace.home, usage.FOLDER, "lock")
    make_private_folder(str(path.parent))
    try:
        with FileLock(path, timeout=0):
            _study_runs(
                workspace, model, report, waiting(workspace, idle_before, most_tokens), may_send
            )
    except Timeout:
        raise HoldoverError("Another `holdover learn` is running; wait for it to end") from None


def hand_out(workspace: Workspace) -> str:
    """The next batch's prompt for a session's own agent to answer, or ''."""
    if not (runs := split(messages.unstudied(workspace.db), _AGENT_BATCH)):
        return ""
    batch = batch_of(workspace, runs[0])
    while len(batch.prompt) > _AGENT_PROMPT and len(batch.messages) > 1:
        batch = batch_of(workspace, batch.messages[: len(batch.messages) // 2])
    write_state(workspace.db, _HANDED_OUT, json.dumps(_ids(batch.messages)))
    usage.spend(workspace, batch.tokens)
    return batch.prompt


def take_answer(workspace: Workspace, answer: str) -> Report:
    """Save the lessons in an agent's answer to the batch that was handed out last."""
    ids = json.loads(read_state(workspace.db, _HANDED_OUT, "[]"))
    if not ids:
        raise HoldoverError("No batch is waiting for an answer; call `learn` without one first")
    report = Report()
    _save_batch(workspace, ids, read_answer(answer), report, by_agent=True)
    write_state(workspace.db, _HANDED_OUT, "[]")
    return report


def learn_from_quote(workspace: Workspace, proposal: Proposal) -> Saved:
    """Save a lesson that an agent draws from what the user has just typed."""
    recent = messages.latest(workspace.db, _QUOTABLE)
    # Only the latest time counts, or a phrase that the user often types would make it well proven.
    if not (quotes := QuoteFinder(recent).find(proposal.quotes)[-1:]):
        raise HoldoverError(
            "The user has not typed those words lately; quote a whole phrase of theirs exactly, "
            "and nothing that they pasted"
        )
    if proposal.reverses:
        proposal = proposal._replace(reverses=find_lesson(workspace, proposal.reverses).id)
    with Transaction(workspace.db):
        saved = save_lesson(workspace, proposal, quotes, by_agent=True)
        _count_for_notice(workspace, [saved])
    if saved.outcome == Outcome.UNWANTED:
        raise HoldoverError("The user has rejected that, or confirmed the opposite; ask them")
    if not saved.lesson:
        raise HoldoverError("A lesson is one short statement of a known type; reword it")
    return Saved(saved.lesson, merged=saved.outcome == Outcome.REPEATED)


def quoted_proposal(
    statement: str,
    quote: str,
    type: str | None,
    when: str,
    supersedes: str | None,
    **others: object,
) -> Proposal:
    """A lesson from the arguments of `remember`, some of which make no sense for one."""
    if given := [name for name, value in others.items() if value not in (None, (), [], "project")]:
        raise HoldoverError(f"A lesson takes no {' or '.join(given)}; omit that, or the quote")
    kind = type or memory_model.USER_PREFERENCE
    return Proposal(statement, [quote], kind, when, reverses=supersedes or "")


def _study_runs(
    workspace: Workspace,
    model: Model,
    report: Report,
    runs: list[list[messages.Message]],
    may_send: Callable[[Batch, int], bool],
) -> None:
    """A batch that the model refuses waits for the next run, and does not hold up the others."""
    failures: list[HoldoverError] = []
    for number, run in enumerate(runs):
        # They are read again, since the user may have purged some in the meantime.
        batch = batch_of(workspace, messages.with_ids(workspace.db, _ids(run)))
        if len(failures) == _MOST_REFUSALS or not may_send(batch, len(runs) - number):
            break
        try:
            _study_batch(workspace, model, batch, report)
        except HoldoverError as error:
            failures.append(error)
            if not isinstance(error, MalformedAnswerError):
                break
    if failures or report.messages:
        usage.note_run(workspace.home, failed=bool(failures))
    if failures:
        raise failures[-1]


def _study_batch(workspace: Workspace, model: Model, batch: Batch, report: Report) -> None:
    usage.spend(workspace, batch.tokens)  # first, since a call that is cut off has cost too
    answer = model.ask(batch.prompt)
    usage.spend(workspace, count_tokens(answer[:100_000]), calls=0)
    proposals = read_answer(answer)
    report.tokens += batch.tokens + count_tokens(answer)
    _save_batch(workspace, _ids(batch.messages), proposals, report)


def _save_batch(
    workspace: Workspace,
    ids: list[str],
    proposals: list[Proposal],
    report: Report,
    *,
    by_agent: bool = False,
) -> None:
    finder = QuoteFinder(messages.with_ids(workspace.db, ids))
    found = [(proposal, finder.find(proposal.quotes)) for proposal in proposals]
    with Transaction(workspace.db) as db:
        saved = [save_lesson(workspace, *pair, by_agent=by_agent) for pair in found]
        messages.mark_studied(db, ids)
        _count_for_notice(workspace, saved)
    save_filter(workspace, live_lessons(workspace))
    report.messages += len(ids)
    report.saved += saved


def _count_for_notice(workspace: Workspace, saved: list[SavedLesson]) -> None:
    new = sum(one.outcome == Outcome.NEW for one in saved)
    write_state(workspace.db, UNANNOUNCED, read_state(workspace.db, UNANNOUNCED, 0) + new)


def _ids(run: list[messages.Message]) -> list[str]:
    return [message.id for message in run]
