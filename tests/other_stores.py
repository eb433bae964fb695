"""Small stores of other memory tools, with the irregularities that real ones have."""

import json
import sqlite3
from contextlib import closing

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
