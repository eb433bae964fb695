"""Cursor's tools and their results, as host-neutral events."""

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.hosts.payloads import JsonObject, field, table
from holdover.hosts.transcript_files import parse_record
from holdover.journal import events
from holdover.journal.events import Event

_PATH = ("file_path", "path")
# Each tool's action, and the arguments that may say what it acts on.
_PLAIN = {
    "Shell": (events.SHELL, "command"),
    "Read": (events.READ, *_PATH),
    "Grep": (events.SEARCH, "pattern"),
    "WebFetch": (events.FETCH, "url"),
    "Task": (events.DELEGATE, "description"),
}
EDITORS = ("Write", "StrReplace", "Delete")


def call_event(payload: JsonObject) -> Event:
    """The tool call that a payload is about."""
    tool, given = field(payload, "tool_name"), _object(payload, "tool_input")
    if tool in _PLAIN:
        return calls.call_by_table(tool, given, _PLAIN[tool])
    if tool in EDITORS:
        old, new = first_text(given, "old_string"), first_text(given, "new_string", "content")
        return calls.edit_call(tool, [(first_text(given, *_PATH), old, new)])
    server = (field(payload, "mcp_server_name") or "mcp") if tool.startswith("MCP:") else ""
    return calls.other_call(tool.removeprefix("MCP:"), given, server)


def result_event(payload: JsonObject, key: str) -> Event:
    """How the call ended."""
    if "error_message" in payload:
        is_refused = payload.get("failure_type") == "permission_denied"
        status = events.REFUSED if is_refused else events.FAILED
        return Event(events.RESULT, field(payload, "error_message"), key=key, status=status)
    details = _object(payload, "tool_output")
    if "exitCode" not in details:
        return calls.result(key, field(payload, "tool_output"), failed=False)
    streams = (field(details, name) for name in ("output", "stdout", "stderr"))
    return calls.result(key, "\n".join(filter(None, streams)), failed=bool(details["exitCode"]))


def _object(payload: JsonObject, name: str) -> JsonObject:
    """An object that may come as the text of its JSON."""
    return table(payload, name) or parse_record(field(payload, name).encode()) or {}
