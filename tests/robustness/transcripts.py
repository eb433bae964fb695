"""A sample of each host's transcript, and the way from a file to the text that is restored."""

import json
from pathlib import Path

from holdover.hosts.registry import all_hosts, load_host
from holdover.ingest.transcripts import read_transcript
from holdover.ingest.turns import index_journal
from holdover.memory.extraction import extract_from_prompts
from holdover.pipeline.preview import preview_restore
from holdover.store.logs import EVENTS, recent_entries
from holdover.store.workspace import Workspace

FIXTURES = Path(__file__).parents[1] / "fixtures"
LAST_WORDS = "Now mend the zebra gate."


def _lines(name):
    return [json.loads(line) for line in (FIXTURES / name).read_bytes().splitlines()]


def _pi(key, role, content, **more):
    message = {"role": role, "content": content, **more}
    return {"type": "message", "id": key, "parentId": key + "0", "message": message}


def _claude(key, role, block, **more):
    return {"type": role, "uuid": key, "message": {"role": role, "content": [block]}, **more}


def _claude_call(key, tool, arguments, output, **details):
    call = {"type": "tool_use", "id": key, "name": tool, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": key, "content": output, "is_error": not details}
    return [
        _claude(key, "assistant", call),
        _claude(key + "r", "user", result, toolUseResult=details),
    ]


_CALL = {"type": "toolCall", "id": "c", "name": "exec", "arguments": {"command": "pytest"}}
_EXPORT = json.loads((FIXTURES / "opencode" / "export.json").read_bytes())
_CLAUDE = _lines("claude_code/refusal-answers-plans-command.jsonl")
# Each host's records. The first says whose file it is, and the last is the user's LAST_WORDS.
SAMPLES = {
    "claude-code": [
        next(record for record in _CLAUDE if record["type"] == "user"),
        *(record for record in _CLAUDE if "message" in record),
        *(r for r in _lines("claude_code/rewind-compact.jsonl") if r["type"] == "system"),
        *_claude_call("a", "Bash", {"command": "pytest -q | tail"}, "FAILED a.py::b"),
        *_claude_call("b", "Edit", {"file_path": "a.py", "new_string": "b = 1"}, "ok", done=1),
        *_claude_call("c", "Bash", {"command": "git commit -m B"}, "[main 1a2b3c4] B", done=1),
        *_claude_call(
            "d", "TodoWrite", {"todos": [{"content": "Go", "status": "pending"}]}, "", a=1
        ),
        *_claude_call("e", "TaskCreate", {"subject": "Go"}, "", task={"id": 1, "subject": "Go"}),
        *_claude_call("f", "mcp__github__create_issue", {"title": "Go"}, '{"number": 7}', done=1),
        _claude("last", "user", {"type": "text", "text": LAST_WORDS}),
    ],
    "codex": [
        *_lines("codex/three-compactions.jsonl"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": LAST_WORDS}},
    ],
    "gemini": [
        *_lines("gemini/two-compressions.jsonl"),
        {"$set": {"lastUpdated": "2026-12-25T12:00:00Z"}},  # which ends any run of copies
        {"id": "last", "type": "user", "content": [{"text": LAST_WORDS}]},
    ],
    "opencode": [
        _EXPORT["info"],
        *_EXPORT["messages"],
        {
            "info": {"id": "msg_z", "role": "user", "time": {"created": 1_900_000_000_000}},
            "parts": [{"id": "prt_z", "type": "text", "text": LAST_WORDS}],
        },
    ],
    "copilot": [
        *_lines("copilot/session.jsonl"),
        {"type": "user.message", "id": "last", "data": {"content": LAST_WORDS}},
    ],
    "pi": [
        {"type": "session", "version": 3, "id": "session", "cwd": "/home/dev/shop"},
        _pi("1", "user", "Never push without asking.", timestamp=1_790_000_000),
        _pi("2", "assistant", [{"type": "text", "text": "Yes."}, _CALL], usage={"input": 9}),
        _pi("3", "toolResult", "1 failed", toolCallId="c", details={"exitCode": 1}),
        {"type": "compaction", "id": "4", "summary": "Tested.", "tokensBefore": 9},
        _pi("5", "user", LAST_WORDS),
    ],
}
_SNAPSHOT = {"type": "custom", "customType": "model-snapshot"}
SAMPLES["openclaw"] = [
    SAMPLES["pi"][0],
    _SNAPSHOT,
    *SAMPLES["pi"][1:-1],
    _SNAPSHOT,
    SAMPLES["pi"][-1],
]


def write_transcript(path, host, lines):
    """Write a host's sample, or what has become of it, from the JSON text of each record."""
    if host == "opencode":
        lines = [f'{{"info": {lines[0]}, "messages": [{", ".join(lines[1:])}]}}']
    path.write_bytes("".join(line + "\n" for line in lines).encode(errors="surrogateescape"))
    return path


def restored(path, host):
    """The text that a transcript restores, after all that a hook would do with its events."""
    with Workspace() as workspace:
        workspace.use_scratch_journal()
        claims = {other.name: other.describe(str(path)) for other in all_hosts()}
        thread = read_transcript(workspace, load_host(host), claims[host])
        assert all(entry[1] != "error" for entry in recent_entries(workspace.home, EVENTS))
        extract_from_prompts(workspace)
        index_journal(workspace.db)
        return preview_restore(workspace, thread).text
