"""The messages of OpenCode 2, in the shape that version 1 gives them."""

from holdover.hosts import calls
from holdover.hosts.payloads import JsonObject, field, table

REFUSAL = "The call was refused. "
_SUBAGENT_PREFACE = "You are a subagent spawned by another session.\n"


def as_version_1(kind: str, message: JsonObject) -> JsonObject:
    """A message as `info` and `parts`. What the host says has kinds of its own, and no parts."""
    info = {"role": "assistant", "time": table(message, "time")}
    parts: list[JsonObject] = []
    if kind == "user":
        info["role"] = "user"
        parts = [{"type": "text", "text": field(message, "text").removeprefix(_SUBAGENT_PREFACE)}]
    elif kind == "assistant":
        info["tokens"] = table(message, "tokens")
        parts = [_part(part) for part in calls.objects(message.get("content"))]
    elif kind == "compaction":
        is_done = message.get("status") == "completed"
        info |= {"summary": "yes", "finish": "stop" if is_done else ""}
        parts = [{"type": "text", "text": field(message, "summary")}]
    else:
        info["role"] = "host"
    return {"info": info, "parts": parts}


def _part(part: JsonObject) -> JsonObject:
    if part.get("type") != "tool":
        return part
    progress = table(part, "state")
    error = table(progress, "error")
    said = field(error, "message")
    # The message of a rejection is the user's or a rule's, and no field says which.
    is_refused = error.get("type") == "permission.rejected" or said.startswith("The user declined")
    state = progress | {
        "status": "pending" if progress.get("status") == "streaming" else progress.get("status"),
        "output": calls.text_of(progress.get("content")),
        "error": REFUSAL + said if is_refused else said,
    }
    return {"type": "tool", "tool": part.get("name"), "callID": part.get("id"), "state": state}
