"""The Responses API, for Codex."""

import json

from tests.rig.model import Call, server_events, strings

SUMMARY = "{}"


def kind(path, body):
    return "summary" if "CONTEXT CHECKPOINT" in "".join(strings(body["input"][-1])) else "step"


def reply(step, identifier, path):
    usage = {"input_tokens": step.tokens, "output_tokens": 10, "total_tokens": step.tokens + 10}
    return server_events(
        [
            {"type": "response.created", "response": {"id": identifier}},
            {"type": "response.output_item.done", "item": _item(step, identifier)},
            {"type": "response.completed", "response": {"id": identifier, "usage": usage}},
        ]
    )


def _item(step, identifier):
    if not isinstance(step, Call):
        content = [{"type": "output_text", "text": step.text}]
        return {
            "type": "message",
            "id": f"msg_{identifier}",
            "role": "assistant",
            "content": content,
        }
    namespace, _, name = step.tool.rpartition(".")
    call = {"call_id": f"call_{identifier}", "name": name, "namespace": namespace or None}
    if isinstance(step.arguments, str):
        return {"type": "custom_tool_call", **call, "input": step.arguments}
    return {"type": "function_call", **call, "arguments": json.dumps(step.arguments)}
