"""OpenClaw's database, hooks and installer."""

import contextlib
import json
import sqlite3

import pytest

from holdover.hosts.openclaw.host import HOST
from holdover.hosts.openclaw.install import INSTALLER
from holdover.journal.threads import find_thread
from holdover.maintenance.host_changes import host_changes
from tests.hosts.records import calls, compressed, texts
from tests.known_failure import CURE, WRONG, learn_a_cure

SCHEMA = """
CREATE TABLE session_windows (session_id, session_key, spawned_by, created_at, updated_at);
CREATE TABLE transcript_events (session_id, seq, created_at, event_json, event_zstd);
CREATE TABLE transcript_event_identities (session_id, seq, created_at, event_type);
"""
RULE = "Never push without asking."
LAW = "laws:\n  - {id: a, rule: Keep it., strength: hard, check: {forbid_command: rm it}}\n"


class Agent:
    """The main agent's database, with a session `main`."""

    def __init__(self, db, path, folder):
        self.db, self.path, self.folder, self.count = db, path, folder, 0
        db.executescript(SCHEMA)
        self.begin("main")

    def begin(self, session, parent=None):
        row = (session, f"key:{session}", parent and f"key:{parent}", self.count, self.count)
        self.db.execute("INSERT INTO session_windows VALUES (?, ?, ?, ?, ?)", row)
        self.add({"type": "session", "id": session, "cwd": str(self.folder)}, session)

    def add(self, entry, session="main", pack=None):
        self.count += 1
        text = json.dumps({"id": f"e{self.count}", "timestamp": 1.8e9 + self.count} | entry)
        query = "SELECT count(*) FROM transcript_events WHERE session_id = ?"
        place = (session, *self.db.execute(query, [session]).fetchone(), self.count)
        stored = (None, pack(text.encode())) if pack else (text, None)
        self.db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)", place + stored)
        identity = (*place, entry["type"])
        self.db.execute("INSERT INTO transcript_event_identities VALUES (?, ?, ?, ?)", identity)

    def says(self, content, role="user", session="main", pack=None, **more):
        message = {"role": role, "content": content, **more}
        self.add({"type": "message", "message": message}, session, pack)


@pytest.fixture
def agent(sandbox):
    path = sandbox.write(sandbox.home / ".openclaw/agents/main/agent/openclaw-agent.sqlite", "")
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        yield Agent(db, path, sandbox.project)


def hook(sandbox, name, event, session="main", **context):
    payload = {"hook_event_name": name, "session_id": session, "pid": 4321, "event": event}
    payload["context"] = {"agentId": "main", "sessionKey": "agent:main:main"} | context
    done = sandbox.run("hook", "--host", "openclaw", stdin=json.dumps(payload))
    return json.loads(done.stdout or "{}")


def prompt(sandbox, text="Go on", **context):
    return hook(sandbox, "before_prompt_build", {"prompt": text}, **context).get("context", "")


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({}, "prompt"),
        ({"__openclaw": {"senderIsOwner": True}}, "prompt"),
        ({"provenance": {"kind": "external_user"}}, "prompt"),
        ({"__openclaw": {"senderIsOwner": False}}, "task"),
        ({"provenance": {"kind": "inter_session"}}, None),
        ({"provenance": {"kind": "internal_system"}}, None),
        ({"display": False}, None),
    ],
)
def test_a_records_fields_say_who_spoke(journal, agent, fields, kind):
    agent.says(RULE, **fields)
    thread = journal(agent.path)
    assert [one for one in ("prompt", "task") if texts(thread, one) == [RULE]] == [kind][
        : bool(kind)
    ]


def test_what_older_versions_write_in_the_users_name_is_left_out(journal):
    said = [
        "A new session was started via /new or /reset. Greet the user.",
        'Conversation info (untrusted metadata):\n```json\n{"sender": "1"}\n```\n\nBook the train',
    ]
    records = [{"type": "session", "id": "s"}, {"type": "custom", "customType": "model-snapshot"}]
    records += [{"id": text, "message": {"role": "user", "content": text}} for text in said]
    assert texts(journal(records), "prompt") == ["Book the train"]


def test_commands_to_openclaw_and_its_replies_to_them_are_left_out(journal, agent):
    for text in ("/compact keep it short", "/new", "/think high", "/think high Why is it slow?"):
        agent.says(text)
    agent.says([{"type": "text", "text": "Compacted"}], "assistant", model="gateway-injected")

    thread = journal(agent.path)
    assert texts(thread, "prompt") + texts(thread, "answer") == ["/think high Why is it slow?"]


def test_a_subagent_has_its_task_without_the_hosts_words_around_it(sandbox, agent, said):
    agent.begin("child", parent="main")
    task = "[Subagent Context] Do the [Subagent Task].\n\n[Subagent Task]\n\nCount\n\nBegin. Now."
    agent.says(task, session="child")
    sandbox.run("index")
    assert (said("task"), said("prompt")) == (["Count"], [])


def test_a_reset_ends_the_conversation_before_it(sandbox, agent, workspace):
    agent.says("Before")
    agent.add({"type": "reset"})
    hook(sandbox, "session_end", {"reason": "new", "nextSessionId": "main"})
    assert find_thread(workspace.db, "main").end_reason == "clear"


def test_sessions_that_are_kept_somewhere_new_are_a_fault(sandbox, agent, workspace):
    for text in ("Hello", "Go on"):
        prompt(sandbox, text, session="elsewhere", workspaceDir=str(sandbox.project))
    assert ["transcripts" in one.detail for one in host_changes(workspace, HOST)] == [True]


def test_with_a_damaged_database_laws_hold_and_the_user_is_told(sandbox, agent):
    sandbox.write(".holdover/constitution.yaml", LAW)
    agent.db.execute("DROP TABLE transcript_events")
    call = {"toolName": "exec", "params": {"command": "rm it"}}

    assert "Keep it." in hook(sandbox, "before_tool_call", call)["denial"]
    assert "doctor" in hook(sandbox, "before_prompt_build", {"prompt": "Hi"})["systemMessage"]


def test_compressed_entries_are_read_and_a_damaged_one_costs_only_itself(sandbox, agent, said):
    agent.says("Packed", pack=compressed)
    agent.says("Cut off", pack=lambda text: compressed(text)[:-9])
    agent.says("Garbled", pack=lambda text: b"no frame")
    agent.says("Plain")

    assert "Skipped, as unreadable, records: 2" in sandbox.run("index").stdout
    assert said("prompt") == ["Packed", "Plain"]


def test_a_reset_begins_a_new_conversation_and_subagents_belong_to_theirs(agent, journal):
    agent.says("Before")
    agent.begin("early", parent="main")
    agent.add({"type": "reset"})
    agent.says("After")
    agent.begin("late", parent="main")
    agent.begin("deep", parent="late")

    found = [(one.session, one.agent) for one in HOST.conversations(str(agent.path))]

    later = [("main+2", "late"), ("main+2", "deep")]
    assert found == [("main", ""), ("main+2", ""), ("main", "early"), *later]
    assert texts(journal(agent.path), "prompt") == ["After"]


def test_a_session_that_was_rewritten_is_read_again(agent, journal):
    agent.says("First")
    agent.says("Second")
    journal(agent.path)
    agent.db.execute("DELETE FROM transcript_events WHERE seq = 2")
    agent.says("Third")

    assert texts(journal(agent.path), "prompt")[-1] == "Third"


def test_a_call_made_through_the_dispatcher_counts_once_as_itself(agent, journal):
    outer = {"type": "toolCall", "id": "a", "name": "tool_call", "arguments": {"id": "exec"}}
    inner = {"toolCallId": "b", "toolName": "exec", "input": {"command": "ls"}}
    inner["result"] = {"content": [], "details": {"exitCode": 2}}
    agent.says([outer], "assistant")
    agent.says("", "custom", customType="openclaw.nested-tool.v1", details=inner)

    assert calls(journal(agent.path)) == [("shell", "ls", "failed")]


def test_the_state_comes_with_each_prompt_until_a_tools_result_has_carried_it(sandbox, agent):
    agent.says(RULE)
    agent.add({"type": "compaction", "summary": "Work."})
    result = {"toolName": "read", "result": {"content": []}}

    assert [RULE in prompt(sandbox) for _ in range(2)] == [True, True]
    [(use, text)] = hook(sandbox, "tool_result", result).items()
    assert (use, RULE in text) == ("stored", True)  # this turn has the prompt's copy
    assert RULE not in prompt(sandbox)


def test_a_failed_command_gets_its_cure_at_once_and_no_second_restore(sandbox, agent):
    learn_a_cure(sandbox)
    agent.says(RULE)
    agent.add({"type": "compaction", "summary": "Work."})
    assert RULE in prompt(sandbox)
    error = [{"type": "text", "text": sandbox.execute(WRONG, check=False).stderr}]
    result = {"content": error, "details": {"exitCode": 1}}
    failure = {"toolName": "exec", "args": {"command": WRONG}, "result": result}

    text = hook(sandbox, "tool_result", failure)["context"]

    assert (CURE in text, RULE in text) == (True, False)
    assert RULE in prompt(sandbox)


def test_a_compacted_subagent_gets_its_restore_with_the_next_result(sandbox, agent):
    agent.begin("child", parent="main")
    agent.says("Count the hens", session="child")
    agent.add({"type": "compaction", "summary": "Work."}, "child")
    result = {"toolName": "read", "result": {"content": []}}

    assert "Count the hens" in hook(sandbox, "tool_result", result, "child")["context"]


@pytest.mark.parametrize(
    "context",
    [
        {"sessionKey": "agent:main:telegram:group:7"},
        {"trigger": "heartbeat"},
        {"sessionKey": "agent:main:dashboard:incognito-1"},
    ],
)
def test_groups_heartbeats_and_unsaved_sessions_get_no_text_but_obey_laws(
    sandbox, agent, said, context
):
    sandbox.write(".holdover/constitution.yaml", LAW)
    call = {"toolName": "exec", "params": {"command": "rm it"}}

    assert prompt(sandbox, RULE, **context) == ""
    assert "Keep it." in hook(sandbox, "before_tool_call", call, **context)["denial"]
    assert "Keep it." in prompt(sandbox, RULE)
    assert said("prompt") == []  # only the transcript can say who sent a message


@pytest.mark.parametrize(("before", "after"), [([], []), (["x"], ["x", "holdover"])])
def test_the_plugin_joins_a_list_of_allowed_ones_but_starts_none(sandbox, before, after):
    def allowed():
        return json.loads(path.read_bytes())["plugins"]["allow"]

    path = sandbox.home / ".openclaw/openclaw.json"
    sandbox.write(path, json.dumps({"plugins": {"allow": before}}))
    sandbox.run("install", "--host", "openclaw")
    assert allowed() == after
    sandbox.write(path, path.read_text(encoding="utf-8") + "\n")  # the backup is now out of date
    sandbox.run("uninstall", "--host", "openclaw")
    assert allowed() == before


def test_json5_is_left_for_openclaw_to_edit_and_holds_up_no_other_host(sandbox):
    path = sandbox.write(sandbox.home / ".openclaw/openclaw.json", "{gateway: {port: 1}}")
    (sandbox.home / ".codex").mkdir()

    output = sandbox.run("install").stdout

    assert "Codex: installed" in output and "openclaw config set" in output
    assert path.read_text(encoding="utf-8") == "{gateway: {port: 1}}"
    assert ["openclaw config set" in one.cure for one in INSTALLER().examine()] == [True]


@pytest.mark.parametrize("plugins", [{"enabled": False}, {"deny": ["holdover"]}])
def test_a_plugin_that_is_switched_off_is_a_fault(sandbox, plugins):
    sandbox.write(sandbox.home / ".openclaw/openclaw.json", json.dumps({"plugins": plugins}))
    assert ["switched off" in one.detail for one in INSTALLER().examine()] == [True]
