"""Recall on request, for the CLI, the MCP server and the Python class: search, then order hits."""

import os
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from holdover.handoffs import file_index, refresh
from holdover.hosts.registry import HOSTS, load_host
from holdover.ingest.spool import replay
from holdover.ingest.transcripts import catch_up
from holdover.ingest.turns import index_journal
from holdover.journal.log import log
from holdover.journal.threads import Thread
from holdover.memory.model import TYPES
from holdover.memory.verification import current_marker
from holdover.recall.calls import COMMAND
from holdover.recall.commands import command_hits
from holdover.recall.days import DIGEST, asks_only_when, day_hits, within_period
from holdover.recall.episodes import episode_hits
from holdover.recall.errors import error_hits
from holdover.search.bm25 import Question
from holdover.search.click_feedback import note_question
from holdover.search.documents import COMMIT, FIRSTHAND, MEMORY, TURN, find_documents, project_path
from holdover.search.filters import PROJECT, USER, Filters
from holdover.search.index import read_state
from holdover.search.models import load_model
from holdover.search.query import Fusion, Hit, search
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.text.dates import dates_in, parse_when
from holdover.text.similarity import RELATED, overlap
from holdover.text.terms import terms

When = str | date | None

_NEW_VECTORS = 32  # computed during a search; `holdover index` does the rest
_SPARE = 20  # hits, to take the places of those that only repeat a memory
_TURNS_EACH = 10  # matches that are read for each episode wanted
_TYPES = (
    MEMORY,
    TURN,
    COMMIT,
    COMMAND,
    DIGEST,
    "handoff",
    "ledger",
    "user",
    "agent",
    *map(str.lower, TYPES),
)
_MOST_COMPARED = 20
_LEAD_IN = 30  # characters, as of "Please remember that"
_FRESHEN_SECONDS = 0.5


def recall(
    workspace: Workspace,
    question: str,
    *,
    limit: int = 10,
    types: Sequence[str] = (),
    scope: str | None = None,
    file: str | None = None,
    outcome: str | None = None,
    since: When = None,
    until: When = None,
    episodes: bool = False,
) -> list[Hit]:
    """The best hits. `since` and `until` take a date, an ISO text or an age such as `3d`.

    With `episodes`, a hit is a whole exchange with what came of it, a command or a day's digest.
    """
    if limit < 1:
        raise HoldoverError(f"The limit is {limit}; give 1 or more")
    if scope not in (None, "", PROJECT, USER):
        raise HoldoverError(f"Unknown scope {scope!r}; choose {PROJECT} or {USER}")
    filters = Filters(
        tuple(_type(workspace, name) for name in types), scope or "",
        _file(workspace, _encodable(file)), _encodable(outcome),
        _seconds(since), _seconds(until, end_of_day=True),
    )  # fmt: skip
    asked, most = Question(question, workspace.databases()), min(limit, 100_000) + _SPARE
    if episodes:
        hits = _episodes(workspace, asked, filters, most)
    else:
        matches = search(workspace, asked, filters, most, _fusion(workspace))
        hits = [match.as_hit(asked) for match in matches]
    hits = _newest_first(_without_sources(hits)[:limit])
    note_question(workspace, question, [hit.id for hit in hits])
    return [
        replace(hit, marker=current_marker(workspace, hit.id, hit.marker)) if hit.marker else hit
        for hit in hits
    ]


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The commits with such an id. Other documents are shown by the features that own them."""
    return [
        {
            "id": commit.id, "kind": commit.kind, "by": commit.speaker, "at": commit.at,
            "text": commit.text, "commit": commit.tags[0], "files": commit.files,
        }
        for commit in find_documents(workspace.db, prefix)
        if commit.kind == COMMIT
    ]  # fmt: skip


def status(workspace: Workspace) -> dict[str, object]:
    """How much can be searched."""
    return {"searchable": sum(read_state(db, "documents", 0) for db in workspace.databases())}


def freshen(workspace: Workspace) -> None:
    """Index what is new, where the home can be written."""
    try:
        index_journal(workspace.db, _FRESHEN_SECONDS)
        file_index.refresh_files(workspace, _FRESHEN_SECONDS)
        refresh.refresh_handoffs(workspace, _FRESHEN_SECONDS)
    except sqlite3.OperationalError:  # a read-only or busy store is searched as it is
        pass


def read_open_transcripts(workspace: Workspace) -> None:
    """Bring every conversation that the journal knows up to date."""
    replay(workspace)
    for row in workspace.db.execute("SELECT * FROM threads WHERE transcript != ''").fetchall():
        if row["host"] in HOSTS:
            catch_up(workspace, load_host(row["host"]), Thread(workspace.db, row))


def _episodes(workspace: Workspace, question: Question, filters: Filters, most: int) -> list[Hit]:
    db = workspace.db
    leading = day_hits(db, question, filters)
    if asks_only_when(question):
        if question.period and not leading:  # there may be commits, or a filter may bar digests
            anything = Question("", workspace.databases())
            leading = _exchanges(workspace, anything, within_period(db, question, filters), most)
        # Its other words would match by chance, and pass for that day's work.
        dates = dates_in(question.text)
        found = _exchanges(workspace, question, filters, most) if dates else []
        hits = [hit for hit in found if any(_names(hit, one) for one in dates)]
    else:
        leading = error_hits(db, question, filters) + command_hits(db, question, filters) + leading
        hits = _exchanges(workspace, question, filters, most)
    return [replace(hit, score=hits[0].score if hits else 1.0) for hit in leading] + hits


def _exchanges(workspace: Workspace, question: Question, filters: Filters, most: int) -> list[Hit]:
    if filters.file and not question.text:  # a file's story, which handoffs would only repeat
        filters = replace(filters, types=filters.types or FIRSTHAND * (not filters.outcome))
        question.weights = dict.fromkeys(terms(os.path.basename(filters.file)), 1.0)
    matches = search(workspace, question, filters, _TURNS_EACH * most, _fusion(workspace))
    return episode_hits(workspace, question, matches, filters, most)


def _names(hit: Hit, day: str) -> bool:
    return bool(re.search(rf"\b{re.escape(day)}(?!\d)", hit.text.lower()))


def _without_sources(hits: list[Hit]) -> list[Hit]:
    """The hits, less each message that says only what a memory among them does."""
    memories = [hit for hit in hits if hit.kind == MEMORY][:_MOST_COMPARED]
    kept: dict[tuple[str, datetime], Hit] = {}
    for hit in hits:
        memory = next((memory for memory in memories if _is_source(hit, memory)), hit)
        # Two days' digests have one id if a session ran through both.
        kept.setdefault((memory.id, memory.time), replace(memory, score=hit.score))
    return list(kept.values())


def _newest_first(hits: list[Hit]) -> list[Hit]:
    """The hits, with memories on one subject in order of date. Scores stay in their places."""
    ordered = list(hits)
    places = [place for place, hit in enumerate(hits) if hit.kind == MEMORY][:_MOST_COMPARED]
    while places:
        best = hits[places[0]]
        rivals = [p for p in places[1:] if _are_rivals(best, hits[p])]
        group = [places[0], *rivals]
        by_date = sorted((hits[place] for place in group), key=lambda hit: hit.time, reverse=True)
        for place, hit in zip(group, by_date, strict=True):
            ordered[place] = replace(hit, score=hits[place].score)
        places = [place for place in places if place not in group]
    return ordered


def _fusion(workspace: Workspace) -> Fusion | None:
    try:
        model = load_model(workspace.config)
    except HoldoverError as error:  # `doctor` reports it; words alone still give an answer
        log(workspace.home, "note", f"Searched without the model: {error}")
        return None
    if not model:
        return None
    from holdover.search.embeddings import add_vectors, fuse, without_vectors

    try:
        for db in workspace.databases():
            if numbers := without_vectors(db, model, _NEW_VECTORS):
                add_vectors(db, model, numbers)
    except sqlite3.OperationalError:  # a read-only or busy store is searched as it is
        pass
    return partial(fuse, model)


def _encodable(text: str | None) -> str:
    """An argument in another encoding arrives with lone surrogates, which SQLite refuses."""
    return (text or "").encode(errors="replace").decode()


def _type(workspace: Workspace, name: str) -> str:
    wanted = _encodable(name).strip().lower().replace("-", "_").replace(" ", "_")
    stored = "SELECT 1 FROM documents WHERE kind = ?1 OR lower(type) = ?1 LIMIT 1"
    if wanted in _TYPES or any(
        db.execute(stored, (wanted,)).fetchall() for db in workspace.databases()
    ):
        return wanted
    raise HoldoverError(f"Unknown type {name!r}; choose from {', '.join(_TYPES)}")


def _file(workspace: Workspace, path: str) -> str:
    if os.path.isabs(path) or path.startswith(("./", "../", ".\\", "..\\")):
        return project_path(os.path.abspath(path), workspace.root) or path
    return path.replace("\\", "/")


def _seconds(when: When, *, end_of_day: bool = False) -> float | None:
    return parse_when(when, end_of_day=end_of_day) if when else None


def _are_rivals(best: Hit, other: Hit) -> bool:
    # One that matches the question far less well is about something else, such as another port.
    return other.score >= best.score / 2 and overlap(best.text, other.text) >= RELATED


def _is_source(hit: Hit, memory: Hit) -> bool:
    is_own_message = hit.kind == TURN and hit.type == "user" and hit.session == memory.session
    return (
        is_own_message and memory.text in hit.text and len(hit.text) <= len(memory.text) + _LEAD_IN
    )
