"""Putting the repository's commit messages into the search index."""

import os
import time
from collections.abc import Callable

from holdover.hook_context import HookContext
from holdover.journal.pauses import Pauses
from holdover.journal.redaction import redact
from holdover.search.documents import COMMIT, Document
from holdover.search.index import put, read_state, remove, write_state
from holdover.store.database import Transaction
from holdover.store.ids import stable_id
from holdover.store.settings import SEARCH_COMMITS
from holdover.store.workspace import Workspace

_IN_A_HOOK = 50  # commits; `holdover index` reads the rest
_HOOK_SECONDS = 0.2
_BATCH = 500  # hashes on one command line, which Windows limits to 32,000 characters
_MOST_FILES = 100
_TIMEOUT = 600.0
# The options undo whatever the user's git configuration would add to the output.
_LOG = (
    "log", "--no-walk=unsorted", "--no-show-signature", "--no-renames", "--no-notes", "--root",
    "--encoding=UTF-8", "--name-only", "-z", "--format=%x00%x00%x00%H%x00%at%x00%an%x00%B",
)  # fmt: skip


def index_new_commits(ctx: HookContext) -> None:
    """Index the newest commits. Git is started only when HEAD has moved."""
    workspace = ctx.workspace
    name, stamp = f"head {stable_id(os.fsencode(workspace.root))}", _head_stamp(workspace)
    if (
        stamp
        and SEARCH_COMMITS.of(workspace.config)
        and read_state(workspace.db, name, "") != stamp
    ):
        seconds = min(_HOOK_SECONDS, ctx.time_left() / 4)
        if hashes := _unread(workspace, seconds, f"--max-count={_IN_A_HOOK}"):
            _index(workspace, hashes, seconds)
        _drop_abandoned(workspace, seconds)
        write_state(workspace.db, name, stamp)


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Index every commit that leads to HEAD."""
    hashes = _unread(workspace, _TIMEOUT) if SEARCH_COMMITS.of(workspace.config) else []
    count = 0
    for start in range(0, len(hashes), _BATCH):
        progress(f"Reading commits: {start:,} of {len(hashes):,}")
        count += _index(workspace, hashes[start : start + _BATCH], _TIMEOUT)
    _drop_abandoned(workspace, _TIMEOUT)
    return {"commits": count}


def _head_stamp(workspace: Workspace) -> str:
    """Changes whenever HEAD does; '' outside a repository."""
    checkout = workspace.checkout
    if not checkout.git_dir:
        return ""
    files = (
        os.path.join(checkout.git_dir, "HEAD"),
        os.path.join(checkout.common_dir, "refs", "heads", checkout.branch),
        os.path.join(checkout.common_dir, "packed-refs"),
        os.path.join(checkout.common_dir, "reftable", "tables.list"),
    )
    return " ".join(
        f"{s.st_ino}:{s.st_mtime_ns}" for s in map(os.stat, filter(os.path.isfile, files))
    )


def _unread(workspace: Workspace, seconds: float, *limits: str) -> list[str]:
    """The hashes that are not in the index, oldest first."""
    listed = workspace.checkout.git("rev-list", "--reverse", *limits, "HEAD", "--", timeout=seconds)
    query = "SELECT 1 FROM indexed_commits WHERE hash = ?"
    return [name for name in listed.split() if not workspace.db.execute(query, (name,)).fetchone()]


def _index(workspace: Workspace, hashes: list[str], seconds: float) -> int:
    output = workspace.checkout.git(*_LOG, *hashes, "--", timeout=seconds)
    records = [record.lstrip("\0").split("\0") for record in output.split("\0\0\0") if record]
    pauses = Pauses(workspace.home, workspace.project_id)
    commits = [_document(*fields) for fields in records]
    with Transaction(workspace.db) as db:
        read = [(fields[0], commit.id) for fields, commit in zip(records, commits, strict=True)]
        db.executemany("INSERT OR IGNORE INTO indexed_commits VALUES (?, ?)", read)
        # Git's times are whole seconds.
        return put(
            db, [one for one in commits if one.text and not pauses.touch(one.at, one.at + 1)]
        )


def _drop_abandoned(workspace: Workspace, seconds: float) -> None:
    """Take out what was amended, reset or rebased away: it is in the reflog, and on no branch.

    Going by this clone's reflog spares the commits that only another clone has.
    """
    listed = workspace.checkout.git("rev-list", "--reflog", "--not", "--all", timeout=seconds)
    known = "SELECT hash, document FROM indexed_commits WHERE hash = ?"
    gone = [row for name in listed.split() for row in workspace.db.execute(known, (name,))]
    if not gone:
        return
    with Transaction(workspace.db) as db:
        db.executemany("DELETE FROM indexed_commits WHERE hash = ? AND document = ?", gone)
        copied = "SELECT 1 FROM indexed_commits WHERE document = ?"
        remove(db, [name for _, name in gone if not db.execute(copied, (name,)).fetchone()])


def _document(
    name: str, when: str = "", author: str = "", message: str = "", *paths: str
) -> Document:
    text = redact(_without_trailers(message))
    files = [path.removeprefix("\n") for path in paths[:_MOST_FILES] if path.strip()]
    # A rebase or a cherry-pick changes the hash, but not the author's time or words.
    return Document(
        stable_id(COMMIT, when, message), COMMIT, text, title=text.partition("\n")[0][:200],
        at=min(float(when or 0), time.time()), speaker=author, files=files, tags=[name[:7]],
        volunteered=True,
    )  # fmt: skip


def _without_trailers(message: str) -> str:
    """Lines such as `Signed-off-by: …` are in every commit, and say nothing of this one."""
    rest, _, last = message.strip().rpartition("\n\n")
    keys = [line.partition(": ")[0] for line in last.splitlines()]
    is_trailers = all("-" in key and key.replace("-", "").isalpha() for key in keys)
    return rest if rest and is_trailers and "BREAKING-CHANGE" not in keys else message.strip()
