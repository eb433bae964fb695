"""Reading a handoff file: ours, another tool's YAML, or Markdown with or without front matter."""

from __future__ import annotations

import os
import re
from typing import Any, NamedTuple

from holdover.continuity.handoffs.dialects import as_lines, convert
from holdover.continuity.handoffs.schema import Handoff, is_time
from holdover.formats.allowance import UNLIMITED, Allowance
from holdover.formats.document import Document
from holdover.formats.faults import WARNING, Fault, FormatError
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.loose_yaml import parse_yaml
from holdover.formats.validation import validate
from holdover.store.ids import stable_id

_LISTS = {name for name, field in Handoff.model_fields.items() if field.annotation == list[str]}
_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T_](\d\d)-(\d\d))?")


class Reading(NamedTuple):
    """What could be read. `is_ours` is false for a format that `migrate` converts."""

    handoff: Handoff
    faults: list[Fault]
    is_ours: bool


def read_handoff(path: str, text: str, allowance: Allowance = UNLIMITED) -> Reading:
    """The handoff in a file. Raises FormatError if nothing of one is there."""
    if path.lower().endswith((".yaml", ".yml")):
        document, body = parse_yaml(text, path, allowance=allowance), ""
    else:
        document, body, _ = parse_front_matter(text, path, allowance)
    if not isinstance(document.data, dict) or not (document.data or body.strip()):
        raise FormatError(path, 1, "it holds no handoff", "start with a `task_summary:` line")
    for fault in document.faults:  # the rest of a damaged handoff is still worth having
        fault.severity = WARNING
    is_ours = not {"task_summary", "current_state"}.isdisjoint(map(str.lower, document.data))
    fields = _own_fields(document, body) if is_ours else convert(document.data, body)
    name = os.path.splitext(os.path.basename(path))[0]
    if not is_ours:
        _make_do(fields, document, name)
    handoff = _validated(fields, document, name)
    handoff.timestamp = handoff.timestamp or _time_in(name)
    folder = os.path.basename(os.path.dirname(os.path.abspath(path)))
    handoff.id = handoff.id or stable_id("handoff", folder, name, handoff.session_id)
    return Reading(handoff, sorted(document.faults, key=lambda fault: fault.line), is_ours)


def _own_fields(document: Document, body: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    unknown = {}
    for key, value in document.data.items():
        if key.lower() not in Handoff.model_fields:
            document.warn(
                (key,), f"`{key}` is not a known key", "correct it, or move it to `extra`"
            )
            unknown[key] = value
        elif value is not None:
            fields[key.lower()] = _loosened(key.lower(), value)
    if unknown and isinstance(fields.setdefault("extra", {}), dict):
        fields["extra"] |= unknown
    if body.strip():
        fields["notes"] = "\n\n".join(
            filter(None, [str(fields.get("notes", "")), body.strip("\n")])
        )
    return fields


def _make_do(fields: dict[str, Any], document: Document, name: str) -> None:
    """Another tool's file is not held to our schema."""
    if not fields["task_summary"]:
        document.warn((), "it does not say what the task is", "add a goal or a task summary")
        fields["task_summary"] = name
    if (written := fields["timestamp"]) and not is_time(written):
        place = tuple(key for key, value in document.data.items() if value == written)[:1]
        document.warn(place, f"the date {written!r} is not understood", "write it as 2026-01-31")
        fields["extra"] |= dict.fromkeys(place, written)
        fields["timestamp"] = ""


def _loosened(name: str, value: Any) -> Any:
    """A value as people type it: a hash of digits, a step with a colon, one item for a list."""
    if name in _LISTS:
        is_clean = isinstance(value, list) and all(isinstance(entry, str) for entry in value)
        return value if is_clean else as_lines(value)
    if isinstance(value, dict | list):
        return value
    if name == "current_state":
        return str(value).strip().lower()
    return str(value).strip().upper() if name == "outcome" else str(value)


def _validated(fields: dict[str, Any], document: Document, name: str) -> Handoff:
    """The handoff, less any field that the schema rejects, which is reported as an error."""
    if handoff := validate(Handoff, fields, document):
        return handoff
    kept: dict[str, Any] = {"task_summary": name, "current_state": "implementing"}
    for key, value in fields.items():
        if validate(Handoff, kept | {key: value}, Document(document.file)):
            kept[key] = value
    return Handoff(**kept)


def _time_in(name: str) -> str:
    found = _DATED_NAME.search(name)
    written = found[1] + (f"T{found[2]}:{found[3]}" if found[2] else "") if found else ""
    return written if is_time(written) else ""
