"""Other tools' handoffs in our fields. What has no exact equal is kept under `extra`."""

from __future__ import annotations

import re
from typing import Any

from holdover.continuity.artifacts.outline import Outline
from holdover.packing.items import clip

# Each of our fields, and where other tools keep it, the best place first.
_TEXTS = {
    "session_id": "session_id session.id session session_name agent",
    "timestamp": "timestamp date ts session.ended_at session.started_at created updated",
    "topic": "topic title",
    "task_summary": "goal task.description task summary",
    "branch": "branch git_branch git.branch context.git_branch",
    "commit": "commit git_commit git.commit context.git_commit",
}
_LISTS = {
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


def convert(source: dict[str, Any], body: str = "") -> dict[str, Any]:
    """Our fields for another tool's YAML keys and Markdown text."""
    outline = Outline(body)
    known = outline.labels | {key.lower(): value for key, value in source.items()}
    known |= {key.replace(" ", "_"): known[key] for key in known if " " in key}
    fields: dict[str, Any] = {name: _text(known, places) for name, places in _TEXTS.items()}
    keys = {key.lower(): value for key, value in source.items()}
    fields |= {name: _list(keys, places) for name, places in _LISTS.items()}
    fields["outcome"] = outcome_named(_text(known, "outcome"))
    fields["current_state"] = _state(_text(known, "status task.status"), fields["outcome"])
    _add_sections(fields, outline)
    now = _text(keys, "now")
    if now and not fields["next_steps"]:
        fields["next_steps"] = [now]
    fields["notes"] = body.strip("\n")
    carried = [value for value in fields.values() if value]
    fields["extra"] = {key: value for key, value in source.items() if not _is_in(value, carried)}
    return fields


def outcome_named(word: str) -> str:
    """One of our outcomes, for any tool's word."""
    return _OUTCOMES.get(re.sub(r"[ -]", "_", word.strip().upper()), "UNKNOWN")


def as_lines(value: Any) -> list[str]:
    """A list, a map or a single value as a list of texts."""
    if isinstance(value, dict):
        return [f"{key}: {line}" for key, entry in value.items() if (line := _line(entry))]
    return list(filter(None, map(_line, value if isinstance(value, list) else [value])))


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
