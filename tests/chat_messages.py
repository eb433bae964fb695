"""Chat messages in each style, and a short conversation made of them."""

import json

RULE = "Migrate the billing job. Never push without showing me the diff first."
SYSTEM = {"role": "system", "content": "Be careful."}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def openai(key, tool, arguments, output):
    call = {"id": key, "function": {"name": tool, "arguments": json.dumps(arguments)}}
    reply = {"role": "assistant", "content": None, "tool_calls": [call]}
    return [reply, {"role": "tool", "tool_call_id": key, "content": output}]


def anthropic(key, tool, arguments, output):
    use = {"type": "tool_use", "id": key, "name": tool, "input": arguments}
    result = {
        "type": "tool_result",
        "tool_use_id": key,
        "content": [{"type": "text", "text": output}],
    }
    return [assistant([{"type": "thinking", "thinking": "Hm."}, use]), user([result])]


def responses(key, tool, arguments, output):
    return [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        {"type": "function_call", "call_id": key, "name": tool, "arguments": json.dumps(arguments)},
        {"type": "function_call_output", "call_id": key, "output": output},
    ]


def history(style=openai):
    return [
        user(RULE),
        *style("a", "write_file", {"path": "billing/job.py", "content": "x = 1"}, "ok"),
        assistant("Moved."),
        user("Now add a retry."),
        *style("b", "bash", {"command": "pytest -q"}, "12 passed in 0.4s"),
        assistant("Added."),
        user("Rename the worker to invoice runner."),
    ]
