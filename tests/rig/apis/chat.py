"""The Chat Completions API."""

import json

from tests.rig.model import Call, server_events, strings

SUMMARY = "{}"


def kind(path, body):
    first, last = ("".join(strings(body["messages"][place])) for place in (0, -1))
    can_call = body.get("tools") and body.get("tool_choice") != "none"
    if can_call and "You MUST summarize the conversation" not in last:
        return "step"
    return "side" if "title generator" in first or "You name conversations" in first else "summary"


def reply(step, identifier, path):
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": f"call_{identifier}", "type": "function", "function": function}
        delta, finish = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, finish = {"content": step.text}, "stop"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": finish}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 10}
    return server_events([{"id": identifier, "choices": [choice], "usage": usage}])
