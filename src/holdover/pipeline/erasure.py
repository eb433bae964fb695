"""What the user is told after something was erased."""

from holdover.maintenance.purge import Erased
from holdover.store.workspace import Workspace
from holdover.sync.links import has_unsent_purge


def erasure_report(workspace: Workspace, erased: Erased, notes: list[str]) -> list[str]:
    """What went, and where the text still is."""
    lines = [f"Erased. Memories: {erased.memories}. Journal entries: {erased.events}.", *notes]
    if any(map(has_unsent_purge, workspace.databases())):
        lines.append("The sync server still holds the text, until you run `holdover sync`.")
    if erased.transcripts:
        lines.append("Your agent's own transcripts still hold the text:")
        lines += [f"  {path}" for path in erased.transcripts]
    return lines
