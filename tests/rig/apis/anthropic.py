"""The Messages API, for Claude Code."""

import json

from tests.rig.model import Call, server_events, strings

SUMMARY = "<summary>{}</summary>"


def kind(path, body):
    if "count_tokens" in path:
        return "side"
    last = [message for message in body["messages"] if message["role"] == "user"][-1]
    if "detailed summary of the conversation" in "".join(strings(last)):
        return "summary"
    return "step" if body.get("tools") else "side"


def reply(step, identifier, path):
    if "count_tokens" in path:
        return "application/json", json.dumps({"input_tokens": step.tokens})
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{identifier}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    usage = {"input_tokens": step.tokens, "output_tokens": 10}
    message = {"id": f"msg_{identifier}", "type": "message", "role": "assistant", "model": "stub"}
    stop = "tool_use" if isinstance(step, Call) else "end_turn"
    return server_events(
        [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]
    )
