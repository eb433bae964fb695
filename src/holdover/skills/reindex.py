"""Reindexing the skill files that changed."""

import json
import math
import os
import sqlite3
import time
from typing import NamedTuple

from holdover.formats.cache import content_digest, is_settled, signature, too_slow
from holdover.formats.errors import Fault, FormatError
from holdover.formats.files import read_text
from holdover.formats.time_limit import TimeLimit
from holdover.skills.index import WEIGHT_UNIT, read_column
from holdover.skills.model import SkillData, SkillFile, name_key
from holdover.skills.term_weights import Posting
from holdover.store.database import Transaction

_BATCH = 100
_HOOK_WORK, _HOOK_WAIT = 0.35, 1.2  # seconds of processor time, and on the clock
_HOOK_SECONDS_EACH = 0.3


class _Copy(NamedTuple):
    data: SkillData | None
    postings: list[Posting]
    faults: list[Fault]


class _Change(NamedTuple):
    path: str
    stamp: int
    digest: str
    copy: _Copy | None  # None when the file was touched and its text is as before


def refresh(db: sqlite3.Connection, files: list[SkillFile], *, in_hook: bool) -> int:
    """Compile files, in a hook only the first few, and return how many are left."""
    known = dict(db.execute("SELECT path, digest FROM files"))
    # An edit is what the user is waiting to see; a long first import can take several turns.
    files = sorted(files, key=lambda file: file.path not in known)
    changes: list[_Change] = []
    done, began = 0, (time.thread_time(), time.monotonic())
    while done < len(files) and not (in_hook and done and _is_spent(*began)):
        changes.append(_change(files[done], known.get(files[done].path), in_hook))
        done += 1
        if len(changes) == _BATCH:
            _save(db, changes)
            changes = []
    _save(db, changes)
    return len(files) - done


def drop_missing(db: sqlite3.Connection) -> None:
    """Forget the files that no longer exist."""
    paths = [path for (path,) in db.execute("SELECT path FROM files")]
    if gone := [path for path in paths if not os.path.exists(path)]:
        with Transaction(db):
            for path in gone:
                _delete(db, path)


def _is_spent(work: float, clock: float) -> bool:
    return time.thread_time() - work > _HOOK_WORK or time.monotonic() - clock > _HOOK_WAIT


def _change(file: SkillFile, old_digest: str | None, in_hook: bool) -> _Change:
    state = signature(file.path)
    stamp = file.stamp if state and is_settled(state) else 0
    try:
        _check_link(file)
        text = read_text(file.path, file.folder.within)
        digest = content_digest(text)
        copy = None if digest == old_digest else _compile(text, file.path, in_hook)
    except FormatError as error:
        digest, copy = "", _Copy(None, [], [error.fault])
    except TimeoutError:
        digest, copy = "", _Copy(None, [], [too_slow(file.path)])
    return _Change(file.path, stamp, digest, copy)


def _check_link(file: SkillFile) -> None:
    """Inside a checkout lie files that were never committed, such as the user's `.env`."""
    target = os.path.realpath(file.path) if file.folder.within else file.path
    is_renamed = os.path.basename(target) != os.path.basename(file.path)
    if is_renamed and not target.lower().endswith(".md"):
        raise FormatError(file.path, 1, "it links to another kind of file", "put the skill there")


def _compile(text: str, path: str, in_hook: bool) -> _Copy:
    # Not at the top: a file that was only touched needs no YAML parser.
    from holdover.skills.parse import compile_skill, is_yaml_skill, read_source

    if not path.lower().endswith(".md") and not is_yaml_skill(text):
        return _Copy(None, [], [])
    source = read_source(text, path, TimeLimit(_HOOK_SECONDS_EACH if in_hook else math.inf))
    return _Copy(*compile_skill(source), source.document.faults)


def _save(db: sqlite3.Connection, changes: list[_Change]) -> None:
    db.execute("PRAGMA synchronous=OFF")
    with Transaction(db):
        for change in changes:
            if change.copy is None:
                db.execute(
                    "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?",
                    (change.stamp, change.path, change.digest),
                )
            else:
                _delete(db, change.path)
                _insert(db, change, change.copy)


def _insert(db: sqlite3.Connection, change: _Change, copy: _Copy) -> None:
    traits = ("", "", False, False, "")
    if data := copy.data:
        globs = "\n".join(data["triggers"]["file_patterns"])
        traits = (data["name"], name_key(data["name"]), data["is_core"], data["is_manual"], globs)
    file_id = db.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (change.path, change.stamp, change.digest, *traits),
    ).lastrowid
    weights = {posting.term: round(posting.weight / WEIGHT_UNIT) for posting in copy.postings}
    columns = ([fault.as_json() for fault in copy.faults], weights, copy.data)
    texts = (json.dumps(column, separators=(",", ":")) for column in columns)
    db.execute("INSERT INTO copies VALUES (?, ?, ?, ?)", (file_id, *texts))
    db.executemany(
        "INSERT INTO heads VALUES (?, ?, ?, ?)",
        [
            (posting.term, file_id, posting.weight, posting.is_cue)
            for posting in copy.postings
            if posting.is_in_head
        ],
    )


def _delete(db: sqlite3.Connection, path: str) -> None:
    for (file_id,) in db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
        terms = read_column(db, file_id, "weights") or ()
        db.executemany("DELETE FROM heads WHERE term = ? AND id = ?", [(t, file_id) for t in terms])
        for table in ("copies", "vectors", "files"):
            db.execute(f"DELETE FROM {table} WHERE id = ?", (file_id,))
