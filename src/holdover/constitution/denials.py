"""The count of the calls that each law has stopped. A log, since a denial opens no database."""

from collections import Counter

from holdover.constitution.model import Entry
from holdover.store import logs
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

_LOG = "denials.log"
_MOST_BYTES = 10_000_000


def record_denial(workspace: Workspace, law: Entry) -> None:
    """Note that a law denied a call, or had the user asked about one."""
    logs.append(workspace.home, _LOG, stable_id(workspace.project_id, law.id))


def count_denials(workspace: Workspace, laws: list[Entry]) -> dict[Entry, int]:
    """How many calls each law has stopped in this project."""
    counts = Counter(entry[-1] for entry in logs.recent_entries(workspace.home, _LOG, _MOST_BYTES))
    return {law: counts[stable_id(workspace.project_id, law.id)] for law in laws}
