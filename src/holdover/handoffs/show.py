"""Handoffs in `show` and `status`."""

from holdover.handoffs.model import StoredHandoff, with_prefix
from holdover.handoffs.write import as_yaml
from holdover.store.workspace import Workspace


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The handoffs whose ids start with the prefix."""
    return [_entry(record) for record in with_prefix(workspace.db, prefix)]


def status(workspace: Workspace) -> dict[str, object]:
    """How many handoffs and files there are."""
    query = "SELECT (SELECT count(*) FROM handoffs), (SELECT count(*) FROM artifacts)"
    return dict(zip(("handoffs", "artifacts"), workspace.db.execute(query).fetchone(), strict=True))


def _entry(record: StoredHandoff) -> dict[str, object]:
    return {
        "id": record.id, "kind": "handoff", "by": record.author, "at": record.at,
        "text": as_yaml(record.fields),
    }  # fmt: skip
