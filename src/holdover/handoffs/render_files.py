"""The active ledger and MEMORY.md as items for the packer."""

from __future__ import annotations

import json
import os
import sqlite3
import time

from holdover.journal.events import EDIT, READ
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


def spoken_of(workspace: Workspace) -> list[sqlite3.Row]:
    """This checkout's and the user's ledgers and memory files, the newest first."""
    rows = workspace.db.execute(
        "SELECT * FROM artifacts WHERE gist != '{}' AND json_extract(documents, '$[0]')"
        " NOT IN (SELECT id FROM withheld) ORDER BY modified DESC"
    )
    return [row for row in rows if row["file"] == _path(workspace, row["name"])]


def own_ledger(files: list[sqlite3.Row], thread: Thread) -> sqlite3.Row | None:
    """The ledger that this conversation last wrote, or else read."""
    ledgers = {row["file"]: row for row in files if row["kind"] == "ledger"}
    for action in (EDIT, READ) if ledgers else ():
        for call in reversed(thread.actions(action, 300)):
            for path in call.paths:
                if ledger := ledgers.get(os.path.normpath(os.path.join(thread.root, path))):
                    return ledger
    return None


def ledger_items(workspace: Workspace, files: list[sqlite3.Row], thread: Thread) -> list[Item]:
    """The conversation's own ledger, else the project's newest, else the user's newest."""
    fresh = [row for row in files if row["kind"] == "ledger" and _is_kept_up(row)]
    fresh.sort(key=lambda row: _is_user_wide(workspace, row))
    row = own_ledger(files, thread) or next(iter(fresh), None)
    if not row:
        return []
    gist = json.loads(row["gist"])
    texts = [
        "\n".join([_heading(row)] + [
            f"{label}: {clip(entry, size)}"
            for part, label in _LABELS.items() for entry in gist[part][:most]
        ])
        for most, size in ((8, 300), (3, 200), (1, 160))
    ]  # fmt: skip
    return [Item(_id(row), "ledgers", _LEDGER, STATE + 15, texts, growth=[STATE + 10, STATE + 1])]


def memory_items(files: list[sqlite3.Row], loaded: list[str]) -> list[Item]:
    """The memory files that are not among those that the host loads by itself."""
    known = set(map(os.path.realpath, loaded))
    rows = [row for row in files if row["kind"] != "ledger"]
    items = []
    for row in [row for row in rows if os.path.realpath(row["file"]) not in known]:
        text = json.loads(row["gist"])["text"]
        texts = [f"{_heading(row)}\n{_first_lines(text, size)}" for size in (3000, 1200, 400)]
        items += [Item(_id(row), "memory files", _MEMORY, MEMORY, texts)] if text else []
    return items[:_MOST_MEMORY_FILES]


def _path(workspace: Workspace, name: str) -> str:
    return os.path.normpath(os.path.join(workspace.root, name))


def _is_kept_up(row: sqlite3.Row) -> bool:
    is_sample = any(
        word in os.path.basename(row["name"]).lower() for word in ("template", "-example")
    )
    return time.time() - row["modified"] < _ABANDONED and not is_sample


def _is_user_wide(workspace: Workspace, row: sqlite3.Row) -> bool:
    return os.path.isabs(row["name"]) and not row["name"].startswith(workspace.project_folder)


def _id(row: sqlite3.Row) -> str:
    return str(json.loads(row["documents"])[0])


def _heading(row: sqlite3.Row) -> str:
    when = local_day(row["modified"])
    return f"[{short(_id(row))}] {row['name']}, written {when}:"


def _first_lines(text: str, size: int) -> str:
    return text if len(text) <= size else (text[:size].rpartition("\n")[0] or text[:size]) + "\n…"
