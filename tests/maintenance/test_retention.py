"""What expires, and what never does."""

import os
import time
from datetime import UTC, datetime, timedelta

from holdover import Holdover
from holdover.memory.edit import revise
from holdover.memory.save import save
from holdover.memory.table import note_use, select, set_utility
from holdover.memory.validate import draft

YEAR_AGO = time.time() - 365 * 86_400


def index():
    with Holdover() as memory:
        return memory.index()


def test_only_an_unused_automatic_memory_expires(sandbox, workspace):
    makers = {"idle": "holdover", "used": "holdover", "useful": "holdover", "pinned": "holdover"}
    makers |= {"said": "user", "noted": "agent"}
    saved = {
        word: save(workspace, draft(workspace, word, by)).memory for word, by in makers.items()
    }
    note_use(workspace.db, saved["used"].id)
    set_utility(workspace.db, saved["useful"].id, 0.5)
    revise(workspace, saved["pinned"], "user", pinned=True)
    workspace.db.execute("UPDATE memories SET at = ?1, updated = ?1", (YEAR_AGO,))
    sandbox.configure("[retention]\nmemory_days = 0\n")
    assert index()["expired_memories"] == 0
    sandbox.configure("")
    index()
    assert [memory.content for memory in select(workspace, "state = 'expired'")] == ["idle"]


def test_old_output_goes_but_for_outward_calls_and_the_space_is_returned(sandbox, workspace):
    session = sandbox.session(at=datetime.now(UTC) - timedelta(days=31))
    session.shell("git push", "To origin: 1a2b3c4")
    for number in range(200):
        session.shell(f"ls {number}", "old file\n" * 200)
    session.at = None
    session.shell("ls", "new file")
    sandbox.configure("[retention]\ntool_output_days = 0\n")
    index()
    (pages,) = workspace.db.execute("PRAGMA page_count").fetchone()
    sandbox.configure("")
    assert index()["expired_outputs"] == 200
    outputs = workspace.db.execute("SELECT output FROM events WHERE output != ''").fetchall()
    assert [row[0] for row in outputs] == ["To origin: 1a2b3c4", "new file"]
    assert workspace.db.execute("PRAGMA page_count").fetchone()[0] < pages - 50


def test_a_start_tidies_and_warns_of_a_large_project_once_a_day(sandbox, workspace):
    stale = sandbox.write(sandbox.data / "sessions" / "stale", '""')
    os.utime(stale, (YEAR_AGO, YEAR_AGO))
    os.truncate(sandbox.write(os.path.join(workspace.project_folder, "sparse"), ""), 1_100_000_000)
    assert "takes 1.1 GB" in sandbox.session().start().notice
    assert not stale.exists()
    assert len(list(stale.parent.iterdir())) == 1
    assert sandbox.session().start().notice == ""
