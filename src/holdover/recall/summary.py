"""A recollected topic as one short item: the problem, the user's word on it, and the outcome."""

import sqlite3
from collections.abc import Mapping

from holdover.memory.verification import current_marker
from holdover.packing.items import clip
from holdover.recall.quotes import quote
from holdover.search.documents import COMMIT, MEMORY, TURN, Document, load_documents
from holdover.search.topics import Topic
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.dates import local_day
from holdover.text.pasted import typed_text
from holdover.text.rule_cues import objects
from holdover.text.sentences import sentences

_INFERRED = "? INFERRED"
_BRIEF = 250  # characters
_SUBSTANTIAL = 8  # terms; fewer is a thank-you, unless it lays something down
_NAMED_FILES = 3


def summarise(
    workspace: Workspace, topic: Topic, sought: Mapping[str, float], room: int
) -> tuple[str, str]:
    """The id of the outcome, and a text of at most about `room` characters."""
    if topic.kind != TURN:
        (document,) = topic.exchanges[0].documents
        return document.id, _statement(workspace, document, sought, room)
    said = [row for one in topic.exchanges for row in (one.asked, one.conclusion) if row]
    documents = load_documents(topic.db, [row["number"] for row in said])
    places = range(len(said))
    answers = [at for at in places if said[at]["type"] != "user" and _is_substantial(said[at])]
    last = (answers or places)[-1]
    quotes = {last: quote(documents[last], sought, room // 2)}
    if said[0]["type"] == "user":
        quotes.setdefault(0, quote(documents[0], sought, _BRIEF))
    # What the user ruled, and what the agent made of it, the latest first.
    ruled = [at for at in places[1:] if _is_ruling(said[at], documents[at])]
    for at in sorted(
        {*ruled, *(at + 1 for at in ruled if at < last)} - quotes.keys(), reverse=True
    ):
        if (left := room - sum(map(len, quotes.values()))) >= _BRIEF:
            quotes[at] = quote(documents[at], sought, min(left, room // 4))
    lines = [f"{_label(documents[last])} {_INFERRED} conversation"]
    for at in sorted(quotes):
        is_users = said[at]["type"] == "user"
        role = ("User" if at else "Asked") if is_users else ("Outcome" if at == last else "Agent")
        lines.append(f"{role}: {quotes[at]}")
    return documents[last].id, "\n  ".join(lines)


def _statement(
    workspace: Workspace, document: Document, sought: Mapping[str, float], room: int
) -> str:
    marker, source = document.marker or _INFERRED, document.kind
    if document.kind == MEMORY:
        marker = current_marker(workspace, document.id, marker)
        source = clip(document.speaker or document.type, 40)
    elif document.kind == COMMIT:
        source = f"commit {document.tags[0]}"
    if 0 < len(document.files) <= _NAMED_FILES:
        source += f" ({', '.join(document.files)})"
    label = " ".join(f"{_label(document)} {marker} {source}".split())
    is_repeated = document.text.startswith(document.title)
    context = "" if is_repeated else f" ({clip(document.title, _BRIEF)})"
    return f"{label}: {quote(document, sought, room)}{context}"


def _is_substantial(row: sqlite3.Row) -> bool:
    return bool(row["length"] >= _SUBSTANTIAL or row["firmness"])


def _is_ruling(row: sqlite3.Row, document: Document) -> bool:
    if document.type != "user":
        return False
    return bool(row["firmness"]) or any(map(objects, sentences(typed_text(document.text))))


def _label(document: Document) -> str:
    return f"- [{short(document.id)}] {local_day(document.at)}"
