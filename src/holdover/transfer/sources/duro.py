"""Duro's `~/.agent`: decisions, and how its skills have done."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from holdover.formats.errors import FormatError
from holdover.formats.files import read_text
from holdover.formats.json_reader import parse_json
from holdover.formats.yaml import parse_yaml
from holdover.memory import model
from holdover.skills.source import safe_name
from holdover.transfer.model import Find, SkillRecord, Skipped, Statement
from holdover.transfer.sources.sqlite import Fields

NAME = "duro"
_DECISIONS = ("memory/decisions/*.json", "decisions/*.json", "decision_*.json")
_PATTERNS = (*_DECISIONS, "skills/stats.json", "stats.json")
_LOAD_MODES = ("minimal", "compact", "full")
_COUNTS = ("usage_count", "times_used")


def files_in(folder: Path) -> list[Path]:
    """The decisions and statistics in Duro's folder, or in one of its own."""
    return [file for pattern in _PATTERNS for file in sorted(folder.glob(pattern))]


def is_file(path: Path) -> bool:
    """Whether a single file is a decision, or the skills' statistics."""
    try:
        record = _load(path)
    except FormatError:
        return False
    return bool(_flattened(record).text("decision")) or _is_statistics(record)


def read(path: Path) -> Iterator[Find]:
    """A statement for each decision, and a record for each skill that was used."""
    for file in files_in(path) if path.is_dir() else [path]:
        try:
            record = _load(file)
        except FormatError as error:
            yield Skipped(f"{file.name}:{error.fault.line}", error.fault.cause)
            continue
        yield from (
            _statistics(file, record) if _is_statistics(record) else [_decision(file, record)]
        )
    for kind in ("constitutions", "skills"):
        if any((path / kind).rglob("*.yaml")):
            yield Skipped(kind, f"{kind} are read as files; copy them to ~/.holdover/{kind}")


def _load(file: Path) -> dict[str, Any]:
    record = parse_json(read_text(file), file.name).data
    if not isinstance(record, dict):
        raise FormatError(file.name, 1, "it holds no JSON object", "check the file")
    return record


def _flattened(record: dict[str, Any]) -> Fields:
    """A decision's fields, which lie under `data`, under `content`, or at the top."""
    nested = (record.get(name) for name in ("data", "content"))
    fields = record | next((part for part in nested if isinstance(part, dict)), {})
    outcome = fields.get("outcome")
    status = outcome.get("status") if isinstance(outcome, dict) else outcome
    return Fields(
        fields | {"status": fields.get("outcome_status") or status or fields.get("status")}
    )


def _decision(file: Path, record: dict[str, Any]) -> Find:
    fields = _flattened(record)
    status, content = fields.text("status").lower(), fields.text("decision")
    if not content:
        return Skipped(file.name, "it holds no decision")
    if fields.text("sensitivity").lower() == "sensitive":
        return Skipped(file.name, "it is marked sensitive")
    if status == "superseded":
        return Skipped(file.name, "the decision was superseded")
    details = {"Why": fields.text("rationale"), "Not chosen": fields.text("alternatives")}
    lines = [("Reversed: " if status == "reversed" else "") + content]
    lines += [f"{label}: {text}" for label, text in details.items() if text]
    return Statement(
        file.name, "\n".join(lines),
        model.FAILED_APPROACH if status == "reversed" else model.ARCHITECTURAL_DECISION,
        context=fields.text("context"), tags=fields.lines("tags"), at=fields.time("created_at"),
        key=fields.text("id") or file.stem, was_checked=status == "validated",
    )  # fmt: skip


def _is_statistics(record: dict[str, Any]) -> bool:
    return any(entry.keys() & {*_COUNTS, "utility_score"} for entry in _entries(record).values())


def _entries(record: dict[str, Any]) -> dict[str, dict[str, Any]]:
    entries = record["stats"] if isinstance(record.get("stats"), dict) else record
    return {skill: entry for skill, entry in entries.items() if isinstance(entry, dict)}


def _statistics(file: Path, record: dict[str, Any]) -> Iterator[Find]:
    names = _names_by_id(file.parent)
    for skill, entry in _entries(record).items():
        where, uses = f"{file.name}: {skill}", _number(entry, *_COUNTS) or 0.0
        utility, rate = _number(entry, "utility_score"), _number(entry, "success_rate")
        if utility is None and uses > 0 and rate is not None:
            utility = (rate * uses + 1) / (uses + 2)  # one lucky use proves little
        if utility is None:
            yield Skipped(where, "the skill has no record of use")
        elif not 0 <= utility <= 1:
            yield Skipped(where, "its rate is not between 0 and 1")
        else:
            mode = str(entry.get("current_load_mode")).lower()
            name = safe_name(names.get(skill) or skill)
            yield SkillRecord(where, name, utility, mode if mode in _LOAD_MODES else "full")


def _number(entry: dict[str, Any], *names: str) -> float | None:
    texts = (str(entry.get(name)) for name in names)
    return next((float(text) for text in texts if re.fullmatch(r"-?\d+(\.\d+)?", text)), None)


def _names_by_id(folder: Path) -> dict[str, str]:
    """Duro counts by a skill's id, and Holdover by its name."""
    described: list[Any] = []
    for file in [folder / "index.json", *sorted(folder.glob("*/*.yaml"))]:
        try:
            if file.suffix == ".json":
                described += listed if isinstance(listed := _load(file).get("skills"), list) else []
            else:
                described.append(parse_yaml(read_text(file), file.name).data)
        except FormatError:  # that skill is then known by its id
            continue
    skills = [Fields(skill) for skill in described if isinstance(skill, dict)]
    return {skill.text("id"): skill.text("name") for skill in skills}
