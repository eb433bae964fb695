import shutil
from pathlib import Path

import holdover

SLOW = {"typing", "dataclasses", "pathlib", "hashlib", "logging", "subprocess", "tomllib", "regex"}


def test_an_edited_or_damaged_cache_gives_way_to_the_source(sandbox):
    package = shutil.copytree(Path(holdover.__file__).parent, sandbox.root / "site" / "holdover")
    session = sandbox.session(env={"PYTHONPATH": str(package.parent)})
    session.user("Paint the shed.")
    assert "current request" in session.start("compact").context
    words = package / "continuity" / "briefing" / "words.py"
    words.write_text(words.read_text("utf-8").replace("current request", "wish"), "utf-8")
    assert "The user's wish" in session.start("compact").context
    for cached in package.glob("journal/__pycache__/*"):
        cached.write_bytes(cached.read_bytes()[:3])
    assert "The user's wish" in session.start("compact").context


def test_a_warm_hook_imports_nothing_slow(sandbox):
    sandbox.configure("budget.restore = 1900")
    session = sandbox.session()
    session.start()
    session.prompt("Paint the shed.")
    session.stop()
    record = sandbox.root / "imports"
    session.command = f"{session.command[0]} -X importtime -m holdover hook --host claude-code"
    session.command += f" 2>> {record}"
    session.prompt("Mend the gate.")
    session.gate("Bash", command="ls")
    session.shell("pytest | tail", "3 passed")
    session.stop()
    session.compact()
    imported = {line.rpartition("|")[2].strip() for line in record.read_text("utf-8").splitlines()}
    assert "sqlite3" in imported
    assert not imported & SLOW
