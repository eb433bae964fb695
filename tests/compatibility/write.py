"""Write a small home and an export in today's format, for every later version to open."""

import gzip
import json
import shlex
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from holdover.store.database import schema_version
from tests.sandbox import Sandbox

REQUEST = "Move the invoice export to a background job."
RULE = "Never push without showing me the diff."
DECISION = "The retry budget is 7, since an eighth attempt trips the limiter."
OUTDATED = "The retry budget is 5."
PREFERENCE = "Write British English in user-facing text."
TAUGHT, LESSON = "There is no Docker in here", "Docker is not available."
SESSION = "5a3b1e00-0000-4000-8000-000000000001"


def fill(sandbox):
    outdated = sandbox.json("remember", OUTDATED, "--type", "ARCHITECTURAL_DECISION", "--yes")
    sandbox.run("remember", DECISION, "--supersedes", outdated["id"], "--tag", "retries", "--yes")
    sandbox.run("remember", PREFERENCE, "--type", "USER_PREFERENCE", "--scope", "user", "--yes")
    session = sandbox.session(SESSION)
    session.start()
    session.prompt(f"{REQUEST} {RULE}")
    session.edit("export.py")
    session.shell("pytest -q", "12 passed")
    session.shell("git commit -am Queue", "[main 1a2b3c4] Queue")
    session.stop("The export now runs in a job.")
    session.compact()
    session.end()
    sandbox.run("handoff", "create", "--next", "Tell finance about the delay", "--yes")


def fill_format_12(sandbox):
    """A lesson and a pitfall."""
    for _ in range(2):
        session = sandbox.session()
        session.user(f"Deploy it. {TAUGHT}")
        session.shell("make deploy --stage", "make: unrecognized option '--stage'", failed=True)
        session.shell("make deploy STAGE=1", "Deployed")
        session.end()
    answer = json.dumps({"lessons": [{"statement": LESSON, "evidence": [{"quote": TAUGHT}]}]})
    sandbox.run("learn", "--yes", "--command", f"echo {shlex.quote(answer)}")


def main():
    folder = Path(__file__).with_name(f"format-{schema_version()}")
    folder.mkdir()  # a released sample is never written again
    root = Path(tempfile.gettempdir(), "holdover-sample")
    root.mkdir()
    try:
        sandbox = Sandbox(root)
        sandbox.make_repository(sandbox.project)
        fill_format_12(sandbox)
        fill(sandbox)
        sandbox.run("export", folder / "export.jsonl")
        for path in sandbox.data.rglob("*.db"):
            if path.name in ("memory.db", "project.db"):
                with closing(sqlite3.connect(path)) as db:
                    db.execute("VACUUM")
                (folder / f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    finally:
        shutil.rmtree(root)


if __name__ == "__main__":
    main()
