"""Host-neutral events for the kinds of tool that every host has."""

import json
from typing import Any

from holdover.journal import events
from holdover.journal.events import Event
from holdover.text.patches import openai_patch

_FOLDER = ("cwd", "workdir", "dir_path", "directory", "working_directory", "working_dir")


def first_text(arguments: dict[str, Any], *names: str) -> str:
    """The first of these arguments that is given. Tools rename theirs from version to version."""
    return next((str(arguments[name]) for name in names if arguments.get(name)), "")


def plain_call(tool: str, action: str, subject: str) -> Event:
    """A call that one text describes: a command, a path, a pattern or a name."""
    call = Event(events.CALL, subject, action=action, data={"tool": tool})
    if action == events.READ and subject:
        call.data["paths"] = [subject]
    return call


def call_by_table(tool: str, arguments: dict[str, Any], row: tuple[str, ...]) -> Event:
    """A plain call, from a row of its action and the arguments that may say what it acts on."""
    return with_folder(plain_call(tool, row[0], first_text(arguments, *row[1:])), arguments)


def with_folder(call: Event, arguments: dict[str, Any]) -> Event:
    """The call, with the working folder that its arguments give if it is a shell command."""
    if call.action == events.SHELL and (folder := first_text(arguments, *_FOLDER)):
        call.data["cwd"] = folder
    return call


def edit_call(tool: str, edits: list[tuple[str, str, str]]) -> Event:
    """A call that changes files, from the path, old text and new text of each change."""
    paths = list(dict.fromkeys(path for path, _, _ in edits if path))
    changes = [{"path": path, "old": old, "new": new} for path, old, new in edits]
    data = {"tool": tool, "paths": paths, "edits": changes}
    return Event(events.CALL, "\n".join(paths), action=events.EDIT, data=data)


def patch_call(tool: str, patch: str) -> Event:
    """A call that applies a patch in the format of OpenAI's models."""
    return edit_call(tool, openai_patch(patch))


def todo_call(tool: str, todos: object, text_field: str) -> Event:
    """A call that replaces the list of todos."""
    listed = [
        {"text": first_text(todo, text_field), "status": first_text(todo, "status")}
        for todo in objects(todos)
    ]
    return Event(events.CALL, action=events.TODO, data={"tool": tool, "todos": listed})


def other_call(tool: str, arguments: object, server: str = "") -> Event:
    """A call of an MCP server's tool or, without a server, of one that we do not know."""
    call = plain_call(tool, events.OTHER, json.dumps(arguments, ensure_ascii=False))
    if server:
        call.action, call.data["server"] = events.MCP, server
    return call


def result(key: str, output: str, *, failed: bool) -> Event:
    """How the call with this key ended."""
    return Event(events.RESULT, output, key=key, status=events.FAILED if failed else events.OK)


def objects(value: object) -> list[dict[str, Any]]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(content: object) -> str:
    """The text of a message, which is a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(str(part["text"]) for part in objects(content) if part.get("text"))
