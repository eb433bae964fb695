"""Copilot CLI's tools, as host-neutral calls. Its hooks know some by Claude Code's names."""

import re

from holdover.hosts import calls
from holdover.hosts.calls import first_text
from holdover.journal import events
from holdover.journal.events import Event

# Each tool's action, and the argument that says what it acts on.
_PLAIN = {
    "bash": (events.SHELL, "command"),
    "powershell": (events.SHELL, "command"),
    "view": (events.READ, "path"),
    "grep": (events.SEARCH, "pattern"),
    "rg": (events.SEARCH, "pattern"),
    "glob": (events.SEARCH, "pattern"),
    "web_fetch": (events.FETCH, "url"),
    "web_search": (events.FETCH, "query"),
    "skill": (events.SKILL, "skill"),
    "task": (events.DELEGATE, "description"),
}
_EDITORS = ("create", "write", "edit", "str_replace_editor", "apply_patch")
_SHELL_NOTE = r"<[^<>\n]*shellId: ([^\s>]+)(?: completed with exit code (-?\d+))?[^\n]*>\s*\Z"


def call_event(tool: str, arguments: object, server: str = "") -> Event:
    """The event for one use of a tool."""
    name, given = tool.lower(), arguments if isinstance(arguments, dict) else {"input": arguments}
    if server:
        return calls.other_call(tool.removeprefix(f"{server}-"), given, server)
    if name in _EDITORS and given.get("command") == "view":
        name = "view"
    if name in _PLAIN:
        return calls.call_by_table(tool, given, _PLAIN[name])
    if name not in _EDITORS:
        return calls.other_call(tool, given)
    if path := first_text(given, "path"):
        old, new = first_text(given, "old_str"), first_text(given, "new_str", "file_text")
        return calls.edit_call(tool, [(path, old, new)])
    return calls.patch_call(tool, first_text(given, "input"))


def split_shell_output(text: str) -> tuple[str, str, str]:
    """A command's own output, its shell's id, and its exit code: '' while it is running."""
    start = text.rstrip().rfind("\n") + 1
    note = re.search(_SHELL_NOTE, text[start:]) if "shellId: " in text[start:] else None
    return (text[: start + note.start()], note[1], note[2] or "") if note else (text, "", "")
