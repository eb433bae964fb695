"""Parsing a handoff file: ours, or another tool's YAML or Markdown. Unknown keys go to `extra`."""

import os
import re
from typing import Any, NamedTuple

from holdover.formats.document import Document
from holdover.formats.errors import WARNING, Fault, FormatError
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.formats.validation import validate
from holdover.formats.yaml import parse_yaml
from holdover.handoffs.outline import Outline, part_named
from holdover.handoffs.schema import Handoff, is_time
from holdover.packing.items import clip
from holdover.store.ids import stable_id

_LISTS = {name for name, field in Handoff.model_fields.items() if field.annotation == list[str]}
_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T_](\d\d)-(\d\d))?")

# Each of our fields, and where other tools keep it, the best place first.
_TEXTS = {
    "session_id": "session_id session.id session session_name agent",
    "timestamp": "timestamp date ts session.ended_at session.started_at created updated",
    "topic": "topic title",
    "task_summary": "goal task.description task summary task_summary",
    "branch": "branch git_branch git.branch context.git_branch",
    "commit": "commit git_commit git.commit context.git_commit",
}
_FOREIGN_LISTS = {
    "tags": "tags",
    "key_decisions": "key_decisions decisions final_decisions",
    "done": "done done_this_session",
    "blockers": "blockers",
    "open_questions": "open_questions questions",
    "next_steps": "next_steps next resume.next_steps",
    "files": "files files.created files.modified context.key_files artifacts.created"
    " artifacts.modified",
}
_SECTIONS = {
    "key_decisions": "decisions",
    "done": "done",
    "blockers": "blockers",
    "open_questions": "questions",
    "next_steps": "next",
}
_STATES = {
    "complete": "complete completed done finished succeeded success",
    "blocked": "blocked failed stuck",
    "planning": "planning planned ready draft",
    "testing": "testing review",
}
_OUTCOMES = {
    **{name: name for name in ("SUCCEEDED", "PARTIAL_PLUS", "PARTIAL_MINUS", "FAILED")},
    "SUCCESS": "SUCCEEDED",
    "FAILURE": "FAILED",
    "PARTIAL": "PARTIAL_MINUS",
}
_LONGEST_SUMMARY = 500
_DEEPEST_KEY = 3


class Reading(NamedTuple):
    """What could be read. `is_ours` is false for a format that `migrate` converts."""

    handoff: Handoff
    faults: list[Fault]
    is_ours: bool


def read_handoff(path: str, text: str, allowance: TimeLimit = UNLIMITED) -> Reading:
    """The handoff in a file. Raises FormatError if nothing of one is there."""
    if path.lower().endswith((".yaml", ".yml")):
        document, body = parse_yaml(text, path, allowance=allowance), ""
    else:
        document, body, _ = parse_front_matter(text, path, allowance)
    if not isinstance(document.data, dict) or not (document.data or body.strip()):
        raise FormatError(path, 1, "it holds no handoff", "start with a `task_summary:` line")
    for fault in document.faults:  # the rest of a damaged handoff is still worth having
        fault.severity = WARNING
    is_ours = _is_ours({key.lower(): value for key, value in document.data.items()})
    fields = _own_fields(document, body) if is_ours else _foreign_fields(document.data, body)
    name = os.path.splitext(os.path.basename(path))[0]
    if not is_ours:
        _make_do(fields, document, name)
    handoff = _validated(fields, document, name)
    handoff.timestamp = handoff.timestamp or _time_in(name)
    folder = os.path.basename(os.path.dirname(os.path.abspath(path)))
    handoff.id = handoff.id or stable_id("handoff", folder, name, handoff.session_id)
    return Reading(handoff, sorted(document.faults, key=lambda fault: fault.line), is_ours)


def outcome_named(word: str) -> str:
    """One of our outcomes, for any tool's word."""
    return _OUTCOMES.get(re.sub(r"[ -]", "_", word.strip().upper()), "UNKNOWN")


def as_lines(value: Any) -> list[str]:
    """A list, a map or a single value as a list of texts."""
    if isinstance(value, dict):
        return [f"{key}: {line}" for key, entry in value.items() if (line := _line(entry))]
    return list(filter(None, map(_line, value if isinstance(value, list) else [value])))


def _is_ours(keys: dict[str, Any]) -> bool:
    """A slip in our format is reported. Our keys among many others, or in other shapes, are not."""
    marks = [keys[key] for key in ("task_summary", "current_state") if key in keys]
    unknown = keys.keys() - Handoff.model_fields.keys()
    is_reworded = "task_summary" not in keys and any(_part(key) == "goal" for key in unknown)
    is_plain = not any(isinstance(value, dict | list) for value in marks)
    is_prose = " " in str(keys.get("current_state", "")).strip()
    is_other = is_reworded or len(unknown) > len(keys) / 2 or (is_prose and bool(unknown))
    return bool(marks) and is_plain and not is_other


def _part(key: str) -> str:
    return part_named(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", key))


def _parts_in(source: dict[str, Any]) -> dict[str, list[str]]:
    """What stands under the names that a ledger's headings would have, also in nested maps."""
    parts: dict[str, list[str]] = {}
    level = [source]
    for _ in range(_DEEPEST_KEY):
        entries = [(_part(key), value) for table in level for key, value in table.items()]
        level = [value for _, value in entries if isinstance(value, dict)]
        for part, value in entries:
            is_parent = isinstance(value, dict) and any(map(_part, value))
            if part and not is_parent and not parts.get(part):
                parts[part] = as_lines(value)
    return parts


def _foreign_fields(source: dict[str, Any], body: str = "") -> dict[str, Any]:
    """Our fields for another tool's YAML keys and Markdown text."""
    outline = Outline(body)
    keys = {key.lower(): value for key, value in source.items()}
    for wrapper in ("handoff", "metadata", "meta"):
        if isinstance(inner := keys.get(wrapper), dict):
            keys = {key.lower(): value for key, value in inner.items()} | keys
    known = outline.labels | keys
    known |= {key.replace(" ", "_"): known[key] for key in known if " " in key}
    fields: dict[str, Any] = {name: _text(known, places) for name, places in _TEXTS.items()}
    fields |= {name: _list(keys, places) for name, places in _FOREIGN_LISTS.items()}
    fields["outcome"] = outcome_named(_text(known, "outcome"))
    fields["current_state"] = _state(
        _text(known, "status task.status current_state current_state.status"), fields["outcome"]
    )
    _add_sections(fields, outline)
    now = _text(keys, "now")
    if now and not fields["next_steps"]:
        fields["next_steps"] = [now]
    parts = _parts_in(source)
    for name, part in (_SECTIONS | {"files": "files"}).items():
        fields[name] = fields[name] or parts.get(part, [])
    fields["next_steps"] = fields["next_steps"] or parts.get("now", [])
    fields["task_summary"] = fields["task_summary"] or " ".join(parts.get("goal", ()))
    fields["notes"] = body.strip("\n")
    carried = [value for value in fields.values() if value]
    fields["extra"] = {key: value for key, value in source.items() if not _is_in(value, carried)}
    return fields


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


def _line(value: Any) -> str:
    if isinstance(value, dict) and (main := value.get("task") or value.get("decision")):
        return ": ".join(filter(None, [_line(main), _line(value.get("rationale"))]))
    if isinstance(value, dict | list):
        return "; ".join(as_lines(value))
    return "" if value is None else str(value).strip()


def _at(source: dict[str, Any], place: str) -> Any:
    key, _, inner = place.partition(".")
    value = source.get(key)
    return value if not inner else value.get(inner) if isinstance(value, dict) else None


def _text(source: dict[str, Any], places: str) -> str:
    values = (_at(source, place) for place in places.split())
    return next(filter(None, (_line(value) for value in values if not isinstance(value, dict))), "")


def _list(source: dict[str, Any], places: str) -> list[str]:
    values = {place: _at(source, place) for place in places.split()}
    if isinstance(values.get("files"), dict):
        del values["files"]
    return list(dict.fromkeys(line for value in values.values() for line in as_lines(value)))


def _state(status: str, outcome: str) -> str:
    words = re.findall(r"[a-z]+", (status or outcome).lower())
    named = (state for state, names in _STATES.items() if words[:1] and words[0] in names.split())
    return next(named, "implementing")


def _add_sections(fields: dict[str, Any], outline: Outline) -> None:
    for name, part in _SECTIONS.items():
        fields[name] = fields[name] or outline.entries(part)
    fields["next_steps"] = outline.entries("now") + fields["next_steps"]
    fields["files"] = fields["files"] or _paths(outline.entries("files"))
    title = re.sub(r"(?i)^(session )?hand-?off\W*", "", outline.title)
    fields["topic"] = fields["topic"] or title
    prose = [entry for entry in outline.entries("goal") if not entry.startswith("|")]
    summary = clip(" ".join(prose), _LONGEST_SUMMARY)
    is_table = outline.entries("goal")[:1] != prose[:1]
    fields["task_summary"] = fields["task_summary"] or (not is_table and summary) or fields["topic"]


def _paths(entries: list[str]) -> list[str]:
    found = (re.search(r"[\w~.@-]*[/.][\w./@-]*\w", entry[:300]) for entry in entries)
    return list(dict.fromkeys(path[0] for path in found if path))


def _is_in(value: Any, carried: list[Any]) -> bool:
    return any(type(value) is type(other) and value == other for other in carried)
