"""`index`: catching up on everything that hooks leave for later."""

from collections import Counter
from collections.abc import Callable

from holdover.constitution import status as constitution
from holdover.feedback import hooks as feedback
from holdover.handoffs import file_index, refresh
from holdover.ingest import backfill, commits, reattribution, turns
from holdover.maintenance import backup, redact_again, retention
from holdover.memory import extraction, source_review
from holdover.pitfalls import detection as pitfalls
from holdover.promotion import hooks as promotion
from holdover.search import models
from holdover.skills import status as skills
from holdover.store.workspace import Workspace

Progress = Callable[[str], None]

INDEXERS: list[Callable[[Workspace, Progress], dict[str, int]]] = [
    redact_again.index,
    constitution.index,
    reattribution.index,
    backfill.index,
    commits.index,
    file_index.index,
    skills.index,
    source_review.index,
    extraction.index,
    pitfalls.index,
    refresh.index,
    turns.index,
    models.index,
    feedback.index,
    promotion.index,
    retention.index,
    backup.index,
]


def index_all(workspace: Workspace, progress: Progress = lambda line: None) -> dict[str, int]:
    """Run every indexer, and count what was new."""
    counts: Counter[str] = Counter()
    for indexer in INDEXERS:
        counts.update(indexer(workspace, progress))
    return dict(counts)
