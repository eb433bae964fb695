import json
import os
import re
from contextlib import suppress

import pytest
from hypothesis import given

from holdover import Holdover, HoldoverError
from holdover.hook.main import parse_payload
from holdover.hosts.install import apply_install, changes, load_installer
from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import load_host
from tests import chat_messages
from tests.robustness.hooks import assert_no_crash, respond
from tests.robustness.mutations import CHANCES, examples, garbled, mutated
from tests.robustness.transcripts import LAST_WORDS, SAMPLES, restored, write_transcript

PROMPT = "Never push without asking. Remember that the retry budget is 7."
EDIT = {"file_path": "a.py", "old_string": "a", "new_string": "b", "edits": [{"new_string": "c"}]}
SUBAGENT = {"agent_id": "a1", "agent_type": "general", "agent_transcript_path": "agent.jsonl"}
EXITED = "bad\n<shellId: 0 completed with exit code 1>"
SUMMARY = {"role": "user", "content": "<state_snapshot>Worked.</state_snapshot>"}
NESTED_EVENTS = [
    ("SessionStart", {"source": "startup"}),
    ("SessionStart", {"source": "compact", "context_window": {"context_window_size": 200_000}}),
    ("UserPromptSubmit", {"prompt": PROMPT}),
    ("PreToolUse", {"tool_name": "Bash", "tool_input": {"command": "ls > a"}, "tool_use_id": "1"}),
    ("PreToolUse", {"tool_name": "Edit", "tool_input": EDIT}),
    ("PreToolUse", {"tool_name": "mcp__holdover__recall", "tool_input": {"query": "retry"}}),
    ("Stop", {"last_assistant_message": "I decided to use a queue."}),
    ("SubagentStart", SUBAGENT),
    ("SubagentStop", SUBAGENT | {"last_assistant_message": "✓ Tests pass."}),
    ("SessionEnd", {"reason": "clear"}),
]
EVENTS = {
    "claude-code": NESTED_EVENTS,
    "codex": [*NESTED_EVENTS, ("PostCompact", SUBAGENT), ("PostToolUse", SUBAGENT)],
    "gemini": [
        ("BeforeAgent", {"prompt": PROMPT}),
        ("BeforeModel", {"llm_request": {"messages": [SUMMARY]}}),
        ("BeforeTool", {"tool_name": "replace", "tool_input": EDIT, "mcp_context": {}}),
        ("AfterTool", {"tool_name": "run_shell_command"}),
        ("AfterAgent", {"prompt_response": "Done."}),
    ],
    "copilot": [
        *NESTED_EVENTS,
        ("PreToolUse", {"tool_name": "Edit", "tool_input": "*** Add File: a\n+b"}),
        ("PostToolUse", {"tool_name": "Bash", "tool_result": {"text_result_for_llm": EXITED}}),
        ("PreCompact", {"agent_id": "one", "parent_agent_id": "two"}),
    ],
    "cursor": [
        ("beforeSubmitPrompt", {"prompt": PROMPT, "workspace_roots": ["."]}),
        ("preToolUse", {"tool_name": "Write", "tool_input": EDIT}),
        ("postToolUse", {"tool_name": "Shell", "tool_output": '{"exitCode": 1, "stdout": "a"}'}),
        ("postToolUseFailure", {"tool_name": "MCP:a", "tool_input": "{}", "error_message": "a"}),
        ("afterAgentResponse", {"text": "Done."}),
        ("preCompact", {"context_tokens": 9}),
    ],
    "openclaw": [
        ("before_prompt_build", {"event": {"prompt": PROMPT}, "context": {"agentId": "main"}}),
        ("before_tool_call", {"event": {"toolName": "edit", "params": EDIT}}),
        ("tool_result", {"event": {"toolName": "exec", "result": {"details": {"exitCode": 1}}}}),
        ("session_end", {"event": {"reason": "new", "nextSessionId": "one"}}),
    ],
    "pi": [
        ("before_agent_start", {"prompt": PROMPT, "source": "rpc", "pid": 1}),
        ("tool_call", {"toolName": "edit", "input": EDIT}),
        ("tool_result", {"toolName": "bash", "input": {}, "content": [{"text": "bad"}]}),
        ("session_compact", {"continues": True}),
    ],
    "opencode": [
        ("chat.message", SAMPLES["opencode"][-1] | {"pid": 1}),
        ("chat.request", {}),
        ("tool.execute.before", {"tool": "edit", "args": {"filePath": "a", "newString": "b"}}),
        ("session.idle", {"pid": 1}),
    ],
}
OTHERS_SETTINGS = {
    "hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "say done"}]}]},
    "permissions": {"allow": ["Read"]},
    "mcpServers": {"other": {"command": "other"}},
    "enabledPlugins": {"other@market": True},
}
OTHERS_TOML = 'model = "m"\nfeatures = {hooks = true}\nhooks = {}\nmcp_servers = {a = {b = "c"}}\n'


@pytest.mark.parametrize("host", SAMPLES)
@examples(8)
@given(chance=CHANCES)
def test_misshapen_records_never_cost_the_one_that_follows(sandbox, host, chance):
    first, *records, before_last, last = SAMPLES[host]
    records = [mutated(chance, record) if chance.randrange(2) else record for record in records]
    lines = [json.dumps(record) for record in (first, *records, before_last, last)]
    assert LAST_WORDS in restored(write_transcript(sandbox.root / "chat.jsonl", host, lines), host)


@pytest.mark.parametrize(
    ("host", "field", "value"),
    [
        ("codex", "call_id", "1"),
        ("codex", "call_id", '{"a": 1}'),
        ("claude-code", "input_tokens", str(2**63)),
        ("claude-code", "gitBranch", '"\\ud83d"'),
    ],
)
def test_a_value_that_sqlite_refuses_holds_up_no_transcript(sandbox, host, field, value):
    lines = [json.dumps(record) for record in SAMPLES[host]]
    odd = [re.sub(f'(?<="{field}": )[^,}}]+', lambda _: value, line) for line in lines]
    assert odd != lines
    assert LAST_WORDS in restored(write_transcript(sandbox.root / "chat.jsonl", host, odd), host)


def test_half_an_emoji_in_a_payload_is_replaced_and_a_whole_one_kept():
    assert parse_payload(rb'{"a": ["\ud83d", "\uD83D\uDE00"]}') == {"a": ["?", "😀"]}


@pytest.mark.parametrize("name", EVENTS)
@examples(20)
@given(chance=CHANCES)
def test_a_misshapen_payload_is_served_or_refused_for_what_it_lacks(sandbox, name, chance):
    host, (event, fields) = load_host(name), chance.choice(EVENTS[name])
    common = {"hook_event_name": event, "session_id": "one", "cwd": ".", "transcript_path": "a"}
    raw = json.dumps(mutated(chance, common | fields)).encode()
    try:
        hook_event = host.parse(parse_payload(raw), os.environ)
    except ValueError as error:
        assert str(error).startswith("the payload ")
        return
    if hook_event:
        respond(host, hook_event)
    assert_no_crash(sandbox)


@pytest.mark.parametrize("style", ["openai", "anthropic", "responses"])
@examples(10)
@given(chance=CHANCES)
def test_a_misshapen_message_list_is_restored_or_refused(sandbox, style, chance):
    first, *rest = chat_messages.history(getattr(chat_messages, style))
    rest = [
        mutated(chance, m | {"timestamp": 1.7e9}) if chance.randrange(4) == 0 else m for m in rest
    ]
    session = str(chance.random())
    with Holdover() as memory, suppress(HoldoverError):
        memory.record(session + "r", rest)
        memory.guard(session, [first, *rest])
        after_loss = memory.guard(session, [chat_messages.user("Go on.")], compacted=True)
        assert "Never push without showing me the diff first" in str(after_loss)


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini"])
@examples(12)
@given(chance=CHANCES)
def test_misshapen_settings_are_installed_into_once_or_refused_by_name(sandbox, name, chance):
    installer, launcher = load_installer(name), Launcher(str(sandbox.data))
    paths = [edit.path for edit in installer.install(launcher, allow_tools=True)]
    for path in paths:
        text = json.dumps(mutated(chance, OTHERS_SETTINGS), indent=1)
        if path.suffix == ".toml":
            text = garbled(chance, OTHERS_TOML)
        sandbox.write(path, garbled(chance, text) if chance.randrange(4) == 0 else text)
    try:
        installer.has_plugin(), installer.examine(), installer.uninstall()
        for edit in changes(installer.install(launcher, allow_tools=True)):
            apply_install(str(sandbox.data), edit)
    except HoldoverError as error:
        assert any(str(path) in str(error) for path in paths)
    else:
        assert not changes(installer.install(launcher, allow_tools=True))
    finally:
        for path in paths:
            path.unlink(missing_ok=True)


@pytest.mark.parametrize("value", ["9" * 5_000, "[" * 200_000], ids=["number", "depth"])
def test_settings_with_a_value_too_large_to_read_are_refused_by_name(sandbox, value):
    sandbox.write(sandbox.home / ".claude" / "settings.json", f'{{"a": {value}}}')
    with pytest.raises(HoldoverError, match=r"settings\.json"):
        load_installer("claude-code").uninstall()
