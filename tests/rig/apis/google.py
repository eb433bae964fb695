"""The Gemini API, for Gemini CLI."""

import json

from tests.rig.model import Call, server_events, strings

SUMMARY = "<state_snapshot>{}</state_snapshot>"


def kind(path, body):
    if "state_snapshot" in "".join(strings(body.get("systemInstruction"))):
        return "summary"
    return "step" if "streamGenerateContent" in path else "side"


def reply(step, identifier, path):
    if "countTokens" in path:
        return "application/json", json.dumps({"totalTokens": step.tokens})
    if isinstance(step, Call):
        part = {"functionCall": {"name": step.tool, "args": step.arguments}}
    else:
        part = {"text": step.text}
    response = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 10},
    }
    if "streamGenerateContent" in path:
        return server_events([response])
    return "application/json", json.dumps(response)
