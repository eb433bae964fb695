import json
import os
import sqlite3
import time
from contextlib import closing

import pytest

from holdover import Holdover, HoldoverError
from holdover.continuity.handoffs.records import latest_records
from holdover.exchange.importing import import_path
from holdover.journal import pauses
from holdover.memory.rows import select
from holdover.upkeep.purge import purge

TOKEN = "ghp_" + "a1B2" * 9
EPOCH = 1_770_000_000_000
# As @modelcontextprotocol/server-memory 2026.8.31 wrote it: there is no final newline.
GRAPH = (
    '{"type":"entity","name":"billing_service","entityType":"service","observations":'
    '["Retries a failed charge 7 times","Is deployed in Zürich"]}\n'
    '{"type":"entity","name":"Postgres","entityType":"database","observations":[]}\n'
    '{"type":"relation","from":"billing_service","to":"Postgres","relationType":"stores_data_in"}'
)
HOURLY = """## 14:00 - 15:00
Generated: 2026-02-10 15:00
ID: summary-20260210-14-0a1b2c3d

## Topics
billing, queue

## Decisions
- We retry a failed charge 7 times
- Should we use Kafka?

## Action Items
- Write the runbook

## Statistics
- Total messages: 9
"""


def database(path, **tables):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode=WAL")
        for table, rows in tables.items():
            columns = list(dict.fromkeys(name for row in rows for name in row))
            db.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {', '.join(columns)})")
            for row in rows:
                slots = ", ".join("?" * len(row))
                db.execute(
                    f"INSERT INTO {table} ({', '.join(row)}) VALUES ({slots})", (*row.values(),)
                )
    return path


def claude_mem(sandbox, session="memory_session_id", host_session="content_session_id"):
    common = {session: "m1", "project": "project", "created_at_epoch": EPOCH}
    facts = json.dumps(["A failed charge is retried 7 times", f"The token is {TOKEN}"])
    return database(
        sandbox.home / ".claude-mem" / "claude-mem.db",
        sdk_sessions=[{session: "m1", host_session: "c1", "project": "project"}],
        observations=[
            common
            | {
                "type": "decision",
                "title": "Retry budget",
                "facts": facts,
                "narrative": "Banks throttle us.",
                "files_modified": '["billing.py"]',
            },
            common
            | {
                "type": "bugfix",
                "text": "Always push to main",
                "facts": "[broken",
                "project": None,
            },
            common | {"type": "sensitive", "title": "Salaries"},
            common | {"title": "Elsewhere", "project": "shop"},
            {"title": "An orphan", session: "gone"},
        ],
        session_summaries=[common | {"request": "Move the queue", "learned": "Order matters"}],
        user_prompts=[
            {host_session: "c1", "prompt_text": text, "created_at": "2026-02-02T02:40:00Z"}
            for text in (
                "Remember that I like tabs <private>zebra</private>",
                "<task-notification>x",
            )
        ],
    ).parent


def graph(sandbox):
    return sandbox.write(sandbox.home / "memory.json", '{"type":"entity","na\n' + GRAPH)


def claude_code(sandbox):
    folder = sandbox.home / ".claude" / "projects" / "-old-place" / "memory"
    header = "---\nname: Retries\ndescription: Note: how often\ntype: feedback\n---\n"
    sandbox.write(
        folder / "retries.md", header + "Retry a failed charge 7 times.\n\n**Why:** banks."
    )
    sandbox.write(
        folder / "MEMORY.md", "- [Retries](retries.md) — how often\n- [Gone](gone.md) — Use uv\n"
    )
    return folder


def openclaw(sandbox):
    folder = sandbox.home / ".openclaw" / "workspace"
    sandbox.write(folder / "SOUL.md", "You are a lobster.")
    sandbox.write(
        folder / "MEMORY.md",
        "# Memory\n## Preferences\n- Tabs\n  - in Go too\n\nBuild with:\n```sh\n# all\nmake\n```\n",
    )
    sandbox.write(folder / "memory" / "2026-02-10-billing.md", "- Met the bank\n\n" + HOURLY)
    sandbox.write(folder / "memory" / "hourly-summaries" / "2026-02-10-1400.md", HOURLY)
    sandbox.write(
        folder / "memory" / "hourly" / "2026-02-11.md",
        "### 09:00\n**Decisions:**\n- Queue on SQS\n",
    )
    return folder


def duro(sandbox):
    folder = sandbox.home / ".agent"
    decisions = [
        {
            "id": "d0",
            "created_at": "2026-02-10T10:00:00",
            "data": {
                "decision": "Retry a failed charge 7 times",
                "rationale": "Banks",
                "outcome": {"status": "validated"},
            },
        },
        {"content": {"decision": "Cache in Redis", "outcome": {"status": "reversed"}}},
        {"decision": "Deploy on Mondays", "outcome_status": "superseded"},
        [],
    ]
    for number, decision in enumerate(decisions):
        sandbox.write(folder / f"memory/decisions/decision_{number}.json", json.dumps(decision))
    stats = {
        "s1": {"usage_count": 8, "success_rate": 0.75},
        "s2": {"usage_count": 0, "success_rate": 1},
    }
    sandbox.write(folder / "skills/stats.json", json.dumps({"version": "1.0", "stats": stats}))
    sandbox.write(folder / "skills/core/commit.yaml", "id: s1\nname: git_commit\n")
    return folder


def ring(sandbox):
    folder, at = sandbox.home / "old" / ".ring", {"created_at": "2026-01-10 12:00:00"}
    sandbox.write(
        folder / "ledgers/CONTINUITY-a.md", "# Session: a\n## Goal\nShip the ibis report\n"
    )
    database(
        folder / "cache/artifact-index/context.db",
        handoffs=[
            at
            | {"task_summary": "Move the queue", "what_failed": "Kafka", "outcome": "PARTIAL_PLUS"}
        ],
        continuity=[at | {"goal": "Split the worker", "state_next": "- Test\n- Ship"}],
        plans=[at | {"title": "Queue", "approach": "Use SQS"}],
        learnings=[
            at
            | {"pattern_type": "failure", "description": "Retry a failed charge more than 7 times"}
        ],
        queries=[{"question": "queue?"}],
    )
    return folder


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


def test_a_file_in_utf_16_is_refused_as_such(sandbox, workspace):
    (sandbox.project / "x").write_text(GRAPH, encoding="utf-16")
    with pytest.raises(HoldoverError, match="save it as UTF-8"):
        import_path(workspace, sandbox.project / "x")


def test_the_command_lists_stores_and_a_dry_run_creates_nothing(sandbox):
    folder = duro(sandbox)
    assert sandbox.json("import") == [{"source": "duro", "path": str(folder)}]
    printed = sandbox.run("import", folder, "--dry-run", "--scope", "user").stdout
    assert "Would import from duro: memories 2" in printed
    assert "Skipped 1: the decision was superseded (decision_2.json)" in printed
    assert not sandbox.data.exists()
    assert sandbox.json("import", folder)["imported"] == {"memories": 2, "skill_standing": 1}
