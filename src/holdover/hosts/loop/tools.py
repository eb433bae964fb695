"""A program's own tools, as host-neutral calls. Their names and arguments tell what they do."""

import re
import shlex
from typing import Any

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.hosts.loop.messages import Call
from holdover.journal import events
from holdover.journal.events import Event

_SHELLS = {
    "bash",
    "shell",
    "sh",
    "powershell",
    "terminal",
    "command",
    "cmd",
    "exec",
    "execute",
    "run",
}
_WRITERS = {"edit", "write", "create", "replace", "insert", "append", "patch", "save"}
_READERS = {"read", "view", "open", "cat"}
_SEARCHERS = {"grep", "glob", "find", "search"}
_PATH = ("file_path", "path", "filePath", "filepath", "filename", "file", "target_file")
_OLD = ("old_string", "old_str", "old_text", "oldText", "old")
_NEW = ("new_string", "new_str", "new_text", "newText", "new", "content", "file_text", "text")


def call_event(call: Call) -> Event:
    """The event for one use of a tool."""
    tool = call.tool
    given = call.arguments if isinstance(call.arguments, dict) else {"input": call.arguments}
    if tool.startswith("mcp__"):
        server, _, name = tool[5:].partition("__")
        return calls.other_call(name, given, server)
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", tool).lower()))
    return _on_files(tool, words, given) or _plain(tool, words, given) or _other(tool, given)


def _on_files(tool: str, words: set[str], given: dict[str, Any]) -> Event | None:
    if "*** Begin Patch" in (patch := first_text(given, "patch", "input")):
        return calls.patch_call(tool, patch)
    path = first_text(given, *_PATH)
    if path and (words & _READERS or given.get("command") == "view"):
        return calls.plain_call(tool, events.READ, path)
    if path and words & (_WRITERS | {"editor"}):
        parts = calls.objects(given.get("edits")) or [given]
        edits = [(path, first_text(p, *_OLD), first_text(p, *_NEW)) for p in parts]
        return calls.edit_call(tool, edits)
    return None


def _plain(tool: str, words: set[str], given: dict[str, Any]) -> Event | None:
    if words & _SHELLS and (command := _command(given)):
        return calls.with_folder(calls.plain_call(tool, events.SHELL, command), given)
    todos = calls.objects(given.get("todos") or given.get("plan"))
    if todos and (field := next((f for f in ("content", "step", "text") if f in todos[0]), "")):
        return calls.todo_call(tool, todos, field)
    if words & {"web", "fetch", "browse"} and (target := first_text(given, "url", "query")):
        return calls.plain_call(tool, events.FETCH, target)
    if words & _SEARCHERS and (pattern := first_text(given, "pattern", "query")):
        return calls.plain_call(tool, events.SEARCH, pattern)
    return None


def _other(tool: str, given: dict[str, Any]) -> Event:
    # With a server's name, the journal keeps a call such as `send_email` as an outward action.
    return calls.other_call(tool, given, "tool")


def _command(given: dict[str, Any]) -> str:
    command = given.get("command") or given.get("cmd") or ""
    if not isinstance(command, list):
        return str(command)
    words = [str(word) for word in command]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)
