"""The active ledger and MEMORY.md as items for the packer.

The active ledger is the one that the session last wrote or read, else the project's newest, else
the user's newest, if it changed in the last 30 days.
"""

import json
import os
import time
from typing import Any, NamedTuple

from holdover.hosts.base import Host
from holdover.journal.events import EDIT, READ
from holdover.journal.redaction import redact_bounded
from holdover.journal.threads import Thread
from holdover.packing.items import MEMORY, STATE, Item, Section, clip
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.dates import local_day

_LEDGER = Section("The active ledger (a file; the user's own words come first)", 8.6, fenced=True)
_MEMORY = Section("MEMORY.md", 21, fenced=True)
_LABELS = {"goal": "Goal", "now": "Now", "next": "Next", "questions": "Open question"}
_ABANDONED = 30 * 24 * 3600
_MOST_MEMORY_FILES = 3


class Artifact(NamedTuple):
    """An indexed ledger or memory file."""

    id: str
    name: str
    file: str
    kind: str
    modified: float
    gist: dict[str, Any]


def load_artifacts(workspace: Workspace) -> list[Artifact]:
    """This checkout's and the user's ledgers and memory files, the newest first."""
    rows = workspace.db.execute(
        "SELECT json_extract(documents, '$[0]') AS id, name, file, kind, modified, gist"
        " FROM artifacts WHERE gist != '{}' AND id NOT IN (SELECT withheld.id FROM withheld)"
        " ORDER BY modified DESC"
    )
    found = (Artifact._make((*row[:-1], json.loads(row[-1]))) for row in rows)
    return [one for one in found if one.file == _path(workspace, one.name)]


def ledger_items(workspace: Workspace, files: list[Artifact], thread: Thread) -> list[Item]:
    """The conversation's own ledger, else the project's newest, else the user's newest."""
    fresh = [one for one in files if one.kind == "ledger" and _is_kept_up(one)]
    fresh.sort(key=lambda one: _is_user_wide(workspace, one))
    one = _own_ledger(files, thread) or next(iter(fresh), None)
    if not one:
        return []
    texts = [
        "\n".join([_heading(one)] + [
            f"{label}: {clip(entry, size)}"
            for part, label in _LABELS.items() for entry in one.gist[part][:most]
        ])
        for most, size in ((8, 300), (3, 200), (1, 160))
    ]  # fmt: skip
    return [Item(one.id, "ledgers", _LEDGER, STATE + 15, texts, growth=[STATE + 10, STATE + 1])]


def memory_items(files: list[Artifact], host: Host, root: str) -> list[Item]:
    """The memory files. Of one that the host loads by itself, only the part that it cuts off."""
    loaded = {os.path.realpath(path): path for path in host.loaded_files(root)}
    items = []
    for one in [one for one in files if one.kind != "ledger"]:
        heading, text = _heading(one), one.gist["text"]
        if path := loaded.get(os.path.realpath(one.file)):
            heading += " the part that was not loaded"
            text = redact_bounded(host.split_loaded(path)[1]).strip()
        texts = [f"{heading}\n{_first_lines(text, size)}" for size in (3000, 1200, 400)]
        items += [Item(one.id, "memory files", _MEMORY, MEMORY, texts)] if text else []
    return items[:_MOST_MEMORY_FILES]


def _own_ledger(files: list[Artifact], thread: Thread) -> Artifact | None:
    """The ledger that this conversation last wrote, or else read."""
    ledgers = {one.file: one for one in files if one.kind == "ledger"}
    for action in (EDIT, READ) if ledgers else ():
        for call in reversed(thread.actions(action, 300)):
            for path in call.paths:
                if ledger := ledgers.get(os.path.normpath(os.path.join(thread.root, path))):
                    return ledger
    return None


def _path(workspace: Workspace, name: str) -> str:
    return os.path.normpath(os.path.join(workspace.root, name))


def _is_kept_up(one: Artifact) -> bool:
    is_sample = any(word in os.path.basename(one.name).lower() for word in ("template", "-example"))
    return time.time() - one.modified < _ABANDONED and not is_sample


def _is_user_wide(workspace: Workspace, one: Artifact) -> bool:
    return os.path.isabs(one.name) and not one.name.startswith(workspace.project_folder)


def _heading(one: Artifact) -> str:
    when = local_day(one.modified)
    return f"[{short(one.id)}] {one.name}, written {when}:"


def _first_lines(text: str, size: int) -> str:
    return text if len(text) <= size else (text[:size].rpartition("\n")[0] or text[:size]) + "\n…"
