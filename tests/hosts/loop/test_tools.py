import pytest

from holdover.hosts.loop.messages import Call
from holdover.hosts.loop.tools import call_event
from holdover.journal.tool_calls import prepare_call


@pytest.mark.parametrize(
    ("tool", "arguments", "action", "text"),
    [
        ("run_command", {"cmd": "ls"}, "shell", "ls"),
        ("shell", {"command": ["bash", "-lc", "git push"]}, "outward", "git push"),
        ("readFile", {"path": "a.py"}, "read", "a.py"),
        ("str_replace_based_edit_tool", {"command": "view", "path": "a.py"}, "read", "a.py"),
        ("str_replace_editor", {"command": "create", "path": "a.py"}, "edit", "a.py"),
        ("apply_patch", "*** Begin Patch\n*** Add File: b.py\n+x", "edit", "b.py"),
        ("update_plan", {"plan": [{"step": "Test", "status": "pending"}]}, "todo", ""),
        ("web_search", {"query": "sqlite"}, "fetch", "sqlite"),
        ("send_email", {"to": "team"}, "outward", '{"to": "team"}'),
        ("get_weather", "{broken", "mcp", '{"input": "{broken"}'),
    ],
)
def test_a_tools_name_and_arguments_tell_what_it_does(tool, arguments, action, text):
    event = call_event(Call("1", tool, arguments))
    prepare_call(event)
    assert (event.action, event.text) == (action, text)
