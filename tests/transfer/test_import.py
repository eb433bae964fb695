import gzip
import os
import sqlite3
import time
from contextlib import closing

import pytest

from holdover import Holdover, HoldoverError
from holdover.handoffs.model import latest_records
from holdover.journal import pauses
from holdover.maintenance.purge import purge
from holdover.memory.table import select
from holdover.store.workspace import Workspace
from holdover.transfer.import_ import import_path
from tests.other_stores import (
    EPOCH,
    GRAPH,
    TOKEN,
    claude_code,
    claude_mem,
    duro,
    graph,
    openclaw,
    ring,
)


def memories(workspace):
    return {memory.content: memory for memory in select(workspace, "true")}


def reasons(report):
    return " ".join(report.skipped)


def files(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".holdover" not in path.parts
    }


SOURCES = {"claude-mem": claude_mem, "mcp-memory": graph, "claude-code": claude_code}
SOURCES |= {"openclaw": openclaw, "duro": duro, "ring": ring}


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_is_detected_imported_once_left_untouched_and_never_the_users_word(
    sandbox, workspace, name
):
    path = SOURCES[name](sandbox)
    before = files(sandbox.home)
    rehearsal = import_path(workspace, path, dry_run=True)
    assert not memories(workspace)
    report = import_path(workspace, path)
    assert (report.source, report) == (name, rehearsal)
    assert not import_path(workspace, path).imported
    assert files(sandbox.home) == before
    with Holdover() as memory:
        memory.index()
        assert "7 times" in memory.recall("failed charge", limit=1)[0].text
    assert not any(
        m.is_users_word or m.marker == "✓ VERIFIED" for m in memories(workspace).values()
    )
    assert TOKEN.encode() not in sandbox.stored_bytes()


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("removal", ["forget", "purge"])
def test_what_was_removed_is_not_imported_again(sandbox, workspace, name, removal):
    path = SOURCES[name](sandbox)
    import_path(workspace, path)
    with Holdover() as memory:
        for one in [*memories(workspace).values(), *latest_records(workspace.db)]:
            memory.forget(one.id) if removal == "forget" else purge(workspace, memory.show(one.id))
    report = import_path(workspace, path)
    assert not report.imported
    assert "forgotten or purged" in reasons(report)


@pytest.mark.parametrize("columns", [(), ("sdk_session_id", "claude_session_id")])
def test_claude_mem_is_read_whatever_its_columns(sandbox, workspace, columns):
    report = import_path(workspace, claude_mem(sandbox, *columns))
    assert report.imported == {"memories": 2, "handoffs": 1, "prompts": 1}
    decision = next(m for m in memories(workspace).values() if m.type == "ARCHITECTURAL_DECISION")
    assert (decision.at, decision.context, [*decision.files]) == (
        EPOCH / 1000,
        "Banks throttle us.",
        ["billing.py"],
    )
    assert all(
        cause in reasons(report)
        for cause in ("sensitive", "belongs to shop", "no project", "typed")
    )
    assert b"zebra" not in sandbox.stored_bytes()
    assert import_path(workspace, sandbox.home / ".claude-mem", project_name="Shop").imported == {
        "memories": 1
    }


def test_claude_mem_in_a_worktree_gives_the_repositorys_rows_and_no_placeholder(sandbox):
    path, worktree = claude_mem(sandbox) / "claude-mem.db", sandbox.home / "side"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("INSERT INTO observations (project, title) VALUES ('project/side', 'Aside')")
        db.execute("UPDATE user_prompts SET prompt_text = '[media prompt]'")
    sandbox.git("worktree", "add", str(worktree))

    with Workspace(worktree) as workspace:
        assert import_path(workspace, path).imported == {"memories": 3, "handoffs": 1}


def test_rows_that_a_running_writer_has_not_checkpointed_are_read(sandbox, workspace):
    path = claude_mem(sandbox) / "claude-mem.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("INSERT INTO observations (project, title) VALUES ('project', 'Just now')")
        import_path(workspace, path)
    assert "Just now" in memories(workspace)


def test_what_another_tool_kept_during_a_pause_is_left_out(sandbox, workspace):
    pauses.add_span(
        workspace.home, pauses.EVERYWHERE, (EPOCH / 1000 - 1, EPOCH / 1000 + 1, "pause")
    )
    assert not import_path(workspace, claude_mem(sandbox)).imported


@pytest.mark.parametrize("resave", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_graphs_observations_and_relations_become_sentences(sandbox, workspace, resave):
    import_path(workspace, sandbox.write("memory.jsonl", resave(GRAPH)), scope="user")
    assert {text: memory.scope for text, memory in memories(workspace).items()} == {
        "billing_service (service): Retries a failed charge 7 times": "user",
        "billing_service (service): Is deployed in Zürich": "user",
        "Postgres (database)": "user",
        "billing_service stores data in Postgres": "user",
    }


def test_a_topic_file_is_one_memory_that_follows_its_edits(sandbox, workspace):
    folder = claude_code(sandbox)
    import_path(workspace, folder / "MEMORY.md")
    topic = folder / "retries.md"
    sandbox.write(topic, topic.read_text(encoding="utf-8").replace("7", "9"))
    import_path(workspace, folder)
    assert {text: memory.type for text, memory in memories(workspace).items()} == {
        "Retry a failed charge 9 times.\n\n**Why:** banks.": "USER_PREFERENCE",
        "[Gone](gone.md) — Use uv": "CODEBASE_PATTERN",
    }


def test_notes_are_cut_into_dated_points_without_their_bookkeeping(sandbox, workspace):
    folder = openclaw(sandbox)
    os.utime(folder / "MEMORY.md", (1e9, 1e9))
    import_path(workspace, folder)
    found = memories(workspace)
    assert {text: memory.type for text, memory in found.items()} == {
        "Tabs\n  - in Go too": "USER_PREFERENCE",
        "Build with:\n```sh\n# all\nmake\n```": "USER_PREFERENCE",
        "Met the bank": "CODEBASE_PATTERN",
        "We retry a failed charge 7 times": "ARCHITECTURAL_DECISION",
        "Write the runbook": "CODEBASE_PATTERN",  # too old to be open work
        "Queue on SQS": "ARCHITECTURAL_DECISION",
    }
    assert time.localtime(found["Met the bank"].at)[:3] == (2026, 2, 10)
    assert found["Tabs\n  - in Go too"].at == 1e9


def test_duros_decisions_keep_their_outcome_and_its_skills_their_record(sandbox, workspace):
    report = import_path(workspace, duro(sandbox))
    assert {text: (m.type, m.marker) for text, m in memories(workspace).items()} == {
        "Retry a failed charge 7 times\nWhy: Banks": ("ARCHITECTURAL_DECISION", "? INFERRED"),
        "Reversed: Cache in Redis": ("FAILED_APPROACH", "✗ UNCERTAIN"),
    }
    standing = workspace.db.execute("SELECT skill, utility FROM skill_standing")
    assert [tuple(row) for row in standing] == [("git_commit", 0.7)]
    assert all(cause in reasons(report) for cause in ("superseded", "no JSON object", "no record"))


def test_rings_handoffs_snapshots_and_ledgers_become_handoffs(sandbox, workspace):
    import_path(workspace, ring(sandbox).parent)
    found = {
        record.fields["task_summary"]: record.fields for record in latest_records(workspace.db)
    }
    assert set(found) == {"Move the queue", "Split the worker", "Ship the ibis report"}
    assert found["Move the queue"]["outcome"] == "PARTIAL_PLUS"
    assert found["Move the queue"]["timestamp"] == "2026-01-10T12:00:00Z"
    assert found["Split the worker"]["next_steps"] == ["Test", "Ship"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "does not exist"),
        ("", "is empty"),
        ('{"a": 1}', "nothing that"),
        ("SQLite format 3\0" * 99, "cannot be read"),
    ],
)
def test_what_is_no_source_is_refused_with_the_cause(sandbox, workspace, content, message):
    path = sandbox.project / "x" if content is None else sandbox.write("x", content)
    with pytest.raises(HoldoverError, match=message):
        import_path(workspace, path)


def test_a_pipe_and_a_compressed_file_are_refused_as_such(sandbox, workspace):
    os.mkfifo(sandbox.project / "pipe")
    (sandbox.project / "packed").write_bytes(gzip.compress(GRAPH.encode()))
    for name, cure in (("pipe", "as a file first"), ("packed", "unpack")):
        with pytest.raises(HoldoverError, match=cure):
            import_path(workspace, sandbox.project / name)


def test_a_note_that_cannot_be_parsed_costs_only_itself(sandbox, workspace):
    sandbox.write("memory/deep.md", f"---\nname: {'[' * 600}\n---\nLost")
    sandbox.write("memory/plain.md", "- Deploys go out on Thursdays")
    report = import_path(workspace, sandbox.project / "memory")
    assert (report.imported, [*report.skipped.values()]) == ({"memories": 1}, [["deep.md"]])


def test_a_file_in_utf_16_is_refused_as_such(sandbox, workspace):
    (sandbox.project / "x").write_text(GRAPH, encoding="utf-16")
    with pytest.raises(HoldoverError, match="save it as UTF-8"):
        import_path(workspace, sandbox.project / "x")


def test_a_graph_in_latin_1_is_refused_whole_by_name_and_line(sandbox, workspace):
    entity = '{"type": "entity", "name": "%s", "observations": ["opens at nine"]}\r\n'
    text, path = entity % "Shop" + entity % "Café", sandbox.project / "graph.jsonl"
    path.write_bytes(text.encode("latin-1"))
    with pytest.raises(HoldoverError, match=r"graph\.jsonl:2: it is not UTF-8"):
        import_path(workspace, path)
    assert not memories(workspace)
    path.write_bytes(text.encode("utf-8-sig"))
    import_path(workspace, path)
    assert set(memories(workspace)) == {"Shop: opens at nine", "Café: opens at nine"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("memory/cafe.md", "- We meet in the café"),
        ("decisions/cafe.json", '{"decision": "We meet in the café"}'),
        ("ledgers/cafe.md", "## Goal\nMeet in the café"),
    ],
)
def test_a_folders_file_in_latin_1_is_skipped_by_name(sandbox, workspace, name, text):
    sandbox.write(f"other/{name}", "").write_bytes(text.encode("latin-1"))
    report = import_path(workspace, sandbox.project / "other")
    [(reason, [where])] = report.skipped.items()
    assert (reason, report.imported) == ("it is not UTF-8 text", {})
    assert os.path.basename(name) in where


def test_a_single_decision_in_latin_1_is_refused_by_name(sandbox, workspace):
    path = sandbox.project / "cafe.json"
    path.write_bytes('{"decision": "We meet in the café"}'.encode("latin-1"))
    with pytest.raises(HoldoverError, match=r"cafe\.json:1: it is not UTF-8"):
        import_path(workspace, path)


def test_the_command_lists_stores_and_a_dry_run_creates_nothing(sandbox):
    folder = duro(sandbox)
    assert sandbox.json("import") == [{"source": "duro", "path": str(folder)}]
    printed = sandbox.run("import", folder, "--dry-run", "--scope", "user").stdout
    assert "Would import from duro: memories 2" in printed
    assert "Skipped 1: the decision was superseded (decision_2.json)" in printed
    assert not sandbox.data.exists()
    assert sandbox.json("import", folder)["imported"] == {"memories": 2, "skill_standing": 1}
