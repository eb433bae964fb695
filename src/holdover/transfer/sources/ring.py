"""Ring's `.ring/`: its artifact index, and its ledgers."""

from collections.abc import Iterator
from pathlib import Path

from holdover.formats.errors import FormatError
from holdover.formats.files import read_text
from holdover.handoffs.read import outcome_named, read_handoff
from holdover.memory import model
from holdover.store.ids import stable_id
from holdover.transfer.model import Find, Skipped, Statement, Summary
from holdover.transfer.sources.sqlite import Fields, copy_of, rows_of

NAME = "ring"
TABLES = {"continuity", "plans", "learnings", "queries"}
_INDEX = "cache/artifact-index/context.db"
_TIME = ("created_at", "indexed_at", "updated_at")
_FAILURES = ("failure", "antipattern")


def folder_in(folder: Path) -> Path | None:
    """Ring's folder, given itself or the project that holds it."""
    candidates = (folder, folder / ".ring")
    return next((c for c in candidates if (c / _INDEX).is_file() or (c / "ledgers").is_dir()), None)


def read(path: Path, root: Path) -> Iterator[Find]:
    """Handoffs and snapshots as handoffs; plans and learnings as statements."""
    folder = folder_in(path) if path.is_dir() else None
    database = folder / _INDEX if folder else path
    if database.is_file():
        yield from _read_index(database)
    for file in sorted(folder.glob("ledgers/*.md")) if folder else ():
        yield _ledger(file, root)


def _read_index(path: Path) -> Iterator[Find]:
    readers = {
        "handoffs": _handoff,
        "continuity": _snapshot,
        "plans": _plan,
        "learnings": _learning,
    }
    with copy_of(path) as db:
        for table, reader in readers.items():
            for row in rows_of(db, table, path):
                yield reader(f"{table} {row.text('id')}", row)
        for row in rows_of(db, "queries", path):
            yield Skipped(f"queries {row.text('id')}", "it is a past search, not knowledge")


def _handoff(where: str, row: Fields) -> Find:
    outcome = outcome_named(row.text("outcome"))
    notes = _labelled(
        row, what_worked="What worked", what_failed="What failed", outcome_notes="Outcome"
    )
    fields = {"outcome": outcome, "notes": notes, "files": row.lines("files_modified")}
    state = "complete" if outcome == "SUCCEEDED" else "implementing"
    return _summary(where, row, row.text("task_summary"), fields | {"current_state": state})


def _snapshot(where: str, row: Fields) -> Find:
    fields: dict[str, object] = {
        "current_state": "implementing",
        "done": row.lines("state_done"),
        "next_steps": row.lines("state_now") + row.lines("state_next"),
        "notes": _labelled(row, key_learnings="Learned"),
    }
    return _summary(where, row, row.text("goal"), fields)


def _summary(where: str, row: Fields, task: str, fields: dict[str, object]) -> Find:
    topic = row.text("session_name")
    if not (task or fields["notes"]):
        return Skipped(where, "it is empty")
    fields |= {"task_summary": task or topic or where, "topic": topic}
    fields["key_decisions"] = row.lines("key_decisions")
    return Summary(where, f"{where} {topic} {row.text('file_path')}", row.time(*_TIME), fields)


def _plan(where: str, row: Fields) -> Find:
    content = _labelled(
        row, title="Plan", overview="Goal", approach="Approach", constraints="Constraints"
    )
    phases, key = "\n".join(row.lines("phases")), f"{where} {row.text('file_path')}"
    return Statement(
        where, content, model.ARCHITECTURAL_DECISION, phases, at=row.time(*_TIME), key=key
    )


def _learning(where: str, row: Fields) -> Find:
    is_failure = row.text("pattern_type").lower() in _FAILURES
    content = f"{row.text('description')}\n{_labelled(row, recommendation='Recommendation')}"
    kind = model.FAILED_APPROACH if is_failure else model.WORKING_SOLUTION
    return Statement(where, content, kind, row.text("context"), at=row.time(*_TIME, "first_seen"))


def _ledger(file: Path, root: Path) -> Find:
    where = f"ledgers/{file.name}"
    if file.parents[1].resolve() in (root / ".ring", (Path.home() / ".ring").resolve()):
        return Skipped(where, "Holdover reads this ledger where it is")
    try:
        text = read_text(file, within=file.parent)
        fields = read_handoff(str(file), text).handoff.fields()
    except FormatError as error:
        return Skipped(where, error.fault.cause)
    return Summary(where, f"{where} {stable_id(text)}", file.stat().st_mtime, fields)


def _labelled(row: Fields, **labels: str) -> str:
    return "\n".join(
        f"{label}: {row.text(name)}" for name, label in labels.items() if row.text(name)
    )
