"""Parsing one handoff, ledger, plan or note file into search documents."""

import os
from typing import Any, NamedTuple

from holdover.formats.errors import Fault
from holdover.formats.time_limit import TimeLimit
from holdover.handoffs import discovery
from holdover.handoffs.model import store_whole
from holdover.handoffs.outline import Outline
from holdover.journal.events import parse_time
from holdover.journal.redaction import redact
from holdover.search import index
from holdover.search.documents import Document
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

_PART = 6_000  # characters; a long file is found, and shown, by its parts
_LONGEST_MEMORY = 8_000


class FileToIndex(NamedTuple):
    """A file: its path, its name from the project's root, its text and when it was written."""

    path: str
    name: str
    text: str
    modified: float


class Indexed(NamedTuple):
    """What was made of a file."""

    kind: str
    documents: list[str]
    gist: dict[str, Any]
    faults: list[Fault]


def index_file(workspace: Workspace, source: FileToIndex, seconds: float) -> Indexed:
    """Index a file as what it is; other Markdown in these places is a note."""
    kind = discovery.kind_of(source.path, source.text)
    if kind == discovery.HANDOFF:
        return _index_handoff(workspace, source, seconds)
    if not kind and source.path.lower().endswith((".yaml", ".yml")):
        return Indexed("", [], {}, [])
    kind, text = kind or discovery.NOTE, redact(source.text)
    first = stable_id("artifact", workspace.project_id, source.name)
    searched_as = discovery.NOTE if kind == discovery.MEMORY else kind  # `memory` is the typed kind
    at = parse_time(os.path.basename(source.name)[:10]) or source.modified
    documents = [
        Document(
            stable_id(first, str(number)) if number else first, searched_as, part, at=at,
            title=source.name, group=first, files=[source.name],
        )
        for number, part in enumerate(_parts(text))
    ]  # fmt: skip
    index.put(workspace.db, documents)
    ids = [document.id for document in documents]
    is_purged = any(index.withheld_as(workspace.db, one) == "purged" for one in ids)
    return Indexed(kind, ids, {} if is_purged else _gist(kind, text), [])


def _index_handoff(workspace: Workspace, source: FileToIndex, seconds: float) -> Indexed:
    from holdover.handoffs.read import read_handoff

    # The time starts after that import, or it would make a small file seem too slow.
    handoff, faults, is_ours = read_handoff(source.path, source.text, TimeLimit(seconds))
    in_repository = not os.path.isabs(source.name)
    is_this_project = in_repository or source.path.startswith(workspace.project_folder)
    columns: dict[str, Any] = {"file": source.name, "at": source.modified}
    # A stub that only notes a session's end is found, but is nothing to go on with.
    can_resume = is_this_project and bool(is_ours or handoff.next_steps)
    columns["root"] = workspace.root if can_resume else ""
    if source.name.startswith(".holdover/"):
        columns["shared"] = 1
    store_whole(workspace.db, handoff.fields(), **columns)
    return Indexed(discovery.HANDOFF, [handoff.id], {}, faults)


def _parts(text: str) -> list[str]:
    parts = []
    while len(text) > _PART:
        cuts = (text.rfind(mark, _PART // 3, _PART) for mark in ("\n#", "\n\n", "\n", " "))
        cut = next((cut for cut in cuts if cut > 0), _PART)
        parts.append(text[:cut])
        text = text[cut:]
    return [part.strip() for part in (*parts, text) if part.strip()]


def _gist(kind: str, text: str) -> dict[str, Any]:
    if kind == discovery.MEMORY:
        return {"text": text[:_LONGEST_MEMORY].strip()}
    if kind != discovery.LEDGER:
        return {}
    outline = Outline(text[: 20 * _PART])
    gist = {part: outline.entries(part)[:12] for part in ("goal", "now", "questions")}
    gist["next"] = [] if gist["now"] else outline.entries("next")[:1]
    return gist if gist["goal"] else {}
