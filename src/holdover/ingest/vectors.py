"""Giving every document its vector, where a sentence model has been downloaded."""

from __future__ import annotations

from collections.abc import Callable

from holdover.search.models import has_extra, load_model
from holdover.search.settings import MODEL
from holdover.store.errors import HoldoverError
from holdover.store.findings import Finding
from holdover.store.workspace import Workspace

_BATCH = 64


def at_index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Run the model on what it has not seen, the newest first. Progress is saved as it goes."""
    model = load_model(workspace.config)
    if not model:
        return {}
    from holdover.search.vectors import add_vectors, without_vectors

    count = 0
    for db in workspace.databases():
        numbers = without_vectors(db, model)
        for start in range(0, len(numbers), _BATCH):
            progress(f"Computing vectors: {start:,} of {len(numbers):,}")
            add_vectors(db, model, numbers[start : start + _BATCH])
        count += len(numbers)
    return {"vectors": count}


def at_doctor(workspace: Workspace) -> list[Finding]:
    """Say whether searches use a model. Having none is not a fault."""
    subject, name = "Semantic search", MODEL.of(workspace.config)
    try:
        if load_model(workspace.config):
            return [Finding(subject, f"on, with {name}")]
    except HoldoverError as error:
        cause, _, cure = str(error).rpartition("; ")
        return [Finding(subject, cause, cure)]
    missing = "`holdover model download`" if has_extra() else "the `semantic` extra"
    return [Finding(subject, f"off; it needs {missing}" if name else "off")]
